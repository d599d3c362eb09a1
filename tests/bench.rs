//! `gridrush bench` with real processes. Nothing here depends on how long they take.
#![cfg(feature = "cli")]

use std::fs;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

/// Two queen boards, whose answers are 1 and -1.
const BOARDS: &str = "1 3\nS.F\n1 3\nSXF\n";

/// A folder that holds `boards.txt`, and gets the run in `run/`.
struct Lab(tempfile::TempDir);

impl Lab {
    fn new() -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        lab.write("boards.txt", BOARDS);
        lab
    }

    fn write(&self, file: &str, text: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn command(&self, flags: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_gridrush"));
        command.current_dir(&self.0).args(["bench", "--out", "run"]).args(shlex::split(flags).unwrap());
        command
    }

    fn bench(&self, flags: &str) -> Assert {
        Command::from_std(self.command(flags)).assert()
    }

    fn lines(&self) -> Vec<Value> {
        self.read("run/samples.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn entries(&self, kind: &str, variant: &str) -> Vec<Value> {
        self.lines().into_iter().filter(|line| line["type"] == kind && line["variant"] == variant).collect()
    }
}

#[test]
fn every_variant_is_sampled_profiled_and_reported() {
    let lab = Lab::new();
    lab.bench(
        "boards.txt --engine auto,textbook --layout packed,nested --allocator system,mimalloc --rounds 2",
    )
    .success()
    .stdout(contains("textbook/nested/mimalloc").and(contains("Allocator")))
    .stderr(contains("skipping the layouts for auto"));
    for variant in ["auto/system", "auto/mimalloc", "textbook/packed/system", "textbook/nested/mimalloc"] {
        assert_eq!(lab.entries("sample", variant).len(), 2);
        assert!(lab.entries("profile", variant)[0]["allocations"].as_u64().unwrap() > 0);
    }
    assert_eq!([lab.entries("sample", "control").len(), lab.entries("sample", "read limit").len()], [2, 2]);
    assert_eq!(
        (&lab.lines()[0]["datasets"][0]["cases"], &lab.lines()[0]["datasets"][0]["cells"]),
        (&2.into(), &6.into())
    );
    assert!(lab.read("run/index.html").contains("Allocator × layout"));
}

#[test]
fn fresh_buffers_allocate_for_every_case() {
    let lab = Lab::new();
    lab.write("many.txt", BOARDS.repeat(500));
    lab.bench("many.txt --engine textbook --buffers reuse,fresh --threads 1 --rounds 1").success();
    let allocations = |variant| lab.entries("profile", variant)[0]["allocations"].as_u64().unwrap();
    assert!(allocations("textbook/reuse") < 500 && allocations("textbook/fresh") >= 1000);
}

#[test]
fn without_a_file_the_standard_suite_runs() {
    let lab = Lab::new();
    lab.bench("--engine auto --scale 0.001 --rounds 1").success();
    let datasets = lab.lines()[0]["datasets"].to_string();
    assert!(datasets.contains("queen-") && datasets.contains("maze-"));
}

#[test]
fn nothing_is_overwritten() {
    let lab = Lab::new();
    lab.bench("boards.txt --engine auto --rounds 1").success();
    let samples = lab.read("run/samples.jsonl");
    lab.bench("boards.txt --engine auto --rounds 1").code(2).stderr(contains("holds a run already"));
    assert_eq!(lab.read("run/samples.jsonl"), samples);

    fs::remove_file(lab.0.path().join("run/samples.jsonl")).unwrap();
    lab.bench("boards.txt --engine auto --rounds 1").code(2).stderr(contains("is not empty"));
}

#[test]
fn a_torn_run_is_resumed_only_if_nothing_has_changed() {
    const FLAGS: &str = "boards.txt --engine auto --rounds 3 --resume";
    let lab = Lab::new();
    lab.bench(FLAGS).success();
    let whole = lab.read("run/samples.jsonl");
    let torn = &whole[..whole.find("\"round\":2").unwrap()];

    let hash = lab.lines()[0]["build"]["hash"].as_str().unwrap().to_owned();
    lab.write("run/samples.jsonl", torn.replace(&hash, "0"));
    lab.bench(FLAGS).code(2).stderr(contains("the gridrush binary has changed"));
    lab.write("run/samples.jsonl", torn);
    lab.bench(&FLAGS.replace("auto", "textbook")).code(2).stderr(contains("the arguments differ"));
    lab.write("boards.txt", BOARDS.replace('X', "."));
    lab.bench(FLAGS).code(2).stderr(contains("the dataset boards.txt has changed"));

    lab.write("boards.txt", BOARDS);
    lab.bench(FLAGS).success();
    assert!(lab.read("run/samples.jsonl").starts_with(&torn[..torn.rfind('\n').unwrap()]));
    assert_eq!(lab.lines().len(), whole.lines().count());
}

#[test]
fn bad_requests_fail_before_a_folder_is_made() {
    let lab = Lab::new();
    lab.write("broken.txt", "1 3\nS?F\n");
    for (flags, complaint) in [
        ("broken.txt", "broken.txt:2"),
        ("missing.txt", "cannot read missing.txt"),
        (".", "is not a file"),
        ("boards.txt --against ./solver", "expected NAME=COMMAND"),
        ("boards.txt --against control=cat", "the name `control` is taken"),
        ("boards.txt --against a=cat --against a=cat", "the name `a` is taken"),
        ("boards.txt --allocator hoard", "no allocator is called"),
        ("boards.txt --threads 0", "--threads"),
        ("boards.txt --threads 100000", "--threads"),
        ("boards.txt --rounds 0", "--rounds"),
    ] {
        lab.bench(flags).code(2).stderr(contains(complaint));
        assert!(!lab.0.path().join("run").exists(), "{flags}");
    }
}

#[test]
fn mapping_is_skipped_for_a_compressed_dataset() {
    let lab = Lab::new();
    lab.write("boards.zst", zstd::encode_all(BOARDS.as_bytes(), 1).unwrap());
    lab.bench("boards.txt boards.zst --io mmap,read --rounds 1")
        .success()
        .stderr(contains("skipping --io mmap on boards.zst"));
    assert_eq!([lab.entries("sample", "auto/mmap").len(), lab.entries("sample", "auto/read").len()], [1, 2]);
}

#[test]
fn an_engine_runs_only_on_the_datasets_that_it_takes() {
    let lab = Lab::new();
    lab.write("maze.txt", "1 3\n0.1\n");
    lab.bench("boards.txt maze.txt --engine rays,walk").code(2).stderr(contains("none can be the baseline"));
    lab.bench("boards.txt maze.txt --engine rays,auto --rounds 1")
        .success()
        .stderr(contains("skipping --engine rays on maze.txt"));
    assert_eq!(lab.lines()[0]["variants"][0]["name"], "auto");
    assert_eq!([lab.entries("sample", "rays").len(), lab.entries("sample", "auto").len()], [1, 2]);
}

#[cfg(unix)]
mod contenders {
    use std::io::Read;
    use std::process::Stdio;

    use super::*;

    const RIGHT: &str = "echo 1 -1";

    #[test]
    fn one_that_fails_gets_no_rank_and_the_run_exits_with_1() {
        let lab = Lab::new();
        let flags = "--against 'wrong=echo 1 7' --against 'short=echo 1' --against 'crash=kill -9 $$' \
                     --against 'quits=echo 1 -1; exit 3'";
        lab.bench(&format!("boards.txt --rounds 2 --against 'right={RIGHT}' {flags}")).code(1);
        for (name, reason) in [
            ("wrong", "answered \"7\" to case 2, not -1"),
            ("short", "gave no answer to case 2"),
            ("crash", "crashed with signal 9"),
            ("quits", "exited with status 3"),
        ] {
            assert!(
                lab.entries("failure", name)[0]["reason"].as_str().unwrap().starts_with(reason),
                "{name}"
            );
            assert!(lab.read("run/summary.csv").contains(&format!("boards.txt,{name},,,,,,,failed,,,")));
        }
        assert_eq!(lab.entries("sample", "right").len(), 2);
    }

    #[test]
    fn one_that_hangs_times_out() {
        let lab = Lab::new();
        lab.bench("boards.txt --rounds 1 --timeout 1s --against 'hangs=sleep 600'").code(1);
        assert_eq!(lab.entries("failure", "hangs")[0]["reason"], "timed out after 1s");
    }

    #[test]
    fn the_environment_is_controlled_and_no_path_is_recorded() {
        let lab = Lab::new();
        let home = lab.0.path().to_str().unwrap();
        lab.write("spy.sh", format!("env > seen; {RIGHT}"));
        let mut command =
            lab.command(&format!("'{home}/boards.txt' --rounds 1 --against 'spy=sh \"{home}/spy.sh\"'"));
        command.env("MIMALLOC_ALLOW_THP", "0");
        Command::from_std(command).assert().success().stderr(contains("without your MIMALLOC_ALLOW_THP"));
        assert!(!lab.read("seen").contains("ALLOC") && lab.read("seen").contains("LC_ALL=C"));
        assert!(!lab.read("run/samples.jsonl").contains(home));
    }

    #[test]
    fn a_changed_script_is_not_resumed() {
        const FLAGS: &str = "boards.txt --rounds 1 --against 'mine=sh mine.sh' --resume";
        let lab = Lab::new();
        lab.write("mine.sh", RIGHT);
        lab.bench(FLAGS).success();
        lab.write("mine.sh", format!("{RIGHT} # faster"));
        lab.bench(FLAGS)
            .code(2)
            .stderr(contains("the command of mine, or a file that it names, has changed"));
    }

    #[test]
    fn the_gate_fails_when_a_contender_is_faster_by_more_than_the_allowance() {
        const FLAGS: &str = "boards.txt --rounds 3 --against 'old=echo 1 -1' --resume";
        let lab = Lab::new();
        lab.bench(FLAGS).success();
        let mut lines = lab.lines();
        for sample in lines.iter_mut().filter(|line| line["type"] == "sample") {
            sample["wall_ns"] = if sample["variant"] == "old" { 100_000_000 } else { 110_000_000 }.into();
        }
        lab.write("run/samples.jsonl", lines.iter().map(|line| format!("{line}\n")).collect::<String>());
        lab.bench(&format!("{FLAGS} --fail-above 15%")).success();
        lab.bench(&format!("{FLAGS} --fail-above 5%"))
            .code(1)
            .stdout(contains("Regression on boards.txt: old is faster (1.10×"));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn peak_memory_is_the_contenders_own() {
        let lab = Lab::new();
        let big = format!("--against 'big=dd if=/dev/zero of=/dev/null bs=40M count=1; {RIGHT}'");
        lab.bench(&format!("boards.txt --rounds 1 --against 'small={RIGHT}' {big}")).success();
        let peak = |name| lab.entries("sample", name)[0]["peak_bytes"].as_u64().unwrap();
        assert!(peak("small") < 5 << 20 && peak("big") > 40 << 20, "{} and {}", peak("small"), peak("big"));
    }

    #[test]
    fn an_interrupt_leaves_no_process_no_scratch_and_no_false_failure() {
        let lab = Lab::new();
        let (pipe, scratch) = (lab.0.path().join("pipe"), tempfile::tempdir().unwrap());
        Command::new("mkfifo").arg(&pipe).assert().success();
        let mut command = lab.command("boards.txt --against 'hangs=exec 3>pipe; sleep 600 & sleep 600'");
        let mut bench = command.env("TMPDIR", scratch.path()).stderr(Stdio::null()).spawn().unwrap();

        // Opening waits for the contender, and reading waits until all of its processes have died.
        let mut pipe = fs::File::open(pipe).unwrap();
        Command::new("sh").args(["-c", &format!("kill {}", bench.id())]).assert().success();
        assert_eq!(pipe.read(&mut [0]).unwrap(), 0);
        assert!(!bench.wait().unwrap().success());
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
        assert!(lab.entries("failure", "hangs").is_empty());
    }
}
