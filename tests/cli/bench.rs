//! Tests `gridrush bench` with real processes. No test depends on how long the processes take.

use std::fs;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::workbench::Workbench;

/// Two queen boards, whose answers are 1 and -1.
const BOARDS: &str = "1 3\nS.F\n1 3\nSXF\n";

/// A workbench that holds `boards.txt`.
fn with_boards() -> Workbench {
    Workbench::with("boards.txt", BOARDS)
}

/// Helpers that run `bench` with the output folder `run/`, and read the results from that folder.
impl Workbench {
    fn measuring(&self, flags: &str) -> std::process::Command {
        self.process(&format!("bench --out run {flags}"))
    }

    fn measure(&self, flags: &str) -> Assert {
        Command::from_std(self.measuring(flags)).assert()
    }

    pub fn lines(&self) -> Vec<Value> {
        self.read("run/samples.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn entries(&self, kind: &str, variant: &str) -> Vec<Value> {
        self.lines().into_iter().filter(|line| line["type"] == kind && line["variant"] == variant).collect()
    }
}

#[test]
fn every_variant_is_sampled_profiled_and_reported() {
    let bench = with_boards();
    bench
        .measure(
            "boards.txt --engine auto,textbook --layout packed,nested --allocator system,mimalloc --rounds 2",
        )
        .success()
        .stdout(contains("textbook/nested/mimalloc").and(contains("Allocator")))
        .stderr(contains("skipping the layouts for auto"));
    for variant in ["auto/system", "auto/mimalloc", "textbook/packed/system", "textbook/nested/mimalloc"] {
        assert_eq!(bench.entries("sample", variant).len(), 2);
        assert!(bench.entries("profile", variant)[0]["allocations"].as_u64().unwrap() > 0);
    }
    assert_eq!(
        [bench.entries("sample", "control").len(), bench.entries("sample", "read limit").len()],
        [2, 2]
    );
    assert_eq!(
        (&bench.lines()[0]["datasets"][0]["cases"], &bench.lines()[0]["datasets"][0]["cells"]),
        (&2.into(), &6.into())
    );
    assert!(
        bench.read("run/index.html").contains("This run compares 2 choices of engine, 2 of layout and 2 of")
    );
}

#[test]
fn block_layouts_are_measured_on_queen_boards_only() {
    let bench = with_boards();
    bench.write("mazes.txt", "1 2\n01\n");
    bench
        .measure("boards.txt mazes.txt --layout 16x64,8x64 --threads 1 --rounds 1")
        .success()
        .stderr(contains("skipping auto/8x64 on mazes.txt"));
    assert_eq!(bench.entries("sample", "auto/16x64").len(), 2);
    assert_eq!(bench.entries("sample", "auto/8x64").len(), 1);
    assert!(bench.read("run/README.md").contains("auto/8x64 solves only some of the datasets"));
}

#[test]
fn fresh_buffers_allocate_for_every_case() {
    let bench = with_boards();
    bench.write("many.txt", BOARDS.repeat(500));
    bench.measure("many.txt --engine textbook --buffers reuse,fresh --threads 1 --rounds 1").success();
    let allocations = |variant| bench.entries("profile", variant)[0]["allocations"].as_u64().unwrap();
    assert!(allocations("textbook/reuse") < 500 && allocations("textbook/fresh") >= 1000);
}

#[test]
fn without_a_file_the_standard_suite_runs() {
    let bench = with_boards();
    bench.measure("--engine auto --scale 0.001 --rounds 1").success();
    let datasets = bench.lines()[0]["datasets"].to_string();
    assert!(datasets.contains("queen-") && datasets.contains("maze-"));
}

#[test]
fn nothing_is_overwritten() {
    let bench = with_boards();
    bench.measure("boards.txt --engine auto --rounds 1").success();
    let samples = bench.read("run/samples.jsonl");
    bench.measure("boards.txt --engine auto --rounds 1").code(2).stderr(contains("holds a run already"));
    assert_eq!(bench.read("run/samples.jsonl"), samples);

    fs::remove_file(bench.path("run/samples.jsonl")).unwrap();
    bench.measure("boards.txt --engine auto --rounds 1").code(2).stderr(contains("is not empty"));
}

#[test]
fn a_torn_run_is_resumed_only_if_nothing_has_changed() {
    const FLAGS: &str = "boards.txt --engine auto --rounds 3 --timing whole --resume";
    let bench = with_boards();
    bench.measure(FLAGS).success();
    let whole = bench.read("run/samples.jsonl");
    let torn = &whole[..whole.find("\"round\":2").unwrap()];

    let hash = bench.lines()[0]["build"]["hash"].as_str().unwrap().to_owned();
    bench.write("run/samples.jsonl", torn.replace(&hash, "0"));
    bench.measure(FLAGS).code(2).stderr(contains("the gridrush binary has changed"));
    bench.write("run/samples.jsonl", torn);
    bench.measure(&FLAGS.replace("auto", "textbook")).code(2).stderr(contains("the arguments differ"));
    bench.write("boards.txt", BOARDS.replace('X', "."));
    bench.measure(FLAGS).code(2).stderr(contains("the dataset boards.txt has changed"));

    bench.write("boards.txt", BOARDS);
    bench.measure(FLAGS).success();
    assert!(bench.read("run/samples.jsonl").starts_with(&torn[..torn.rfind('\n').unwrap()]));
    assert_eq!(bench.lines().len(), whole.lines().count());
}

#[test]
fn bad_requests_fail_before_a_folder_is_made() {
    let bench = with_boards();
    bench.write("broken.txt", "1 3\nS?F\n");
    for (flags, complaint) in [
        ("broken.txt", "broken.txt:2"),
        ("missing.txt", "cannot read missing.txt"),
        (".", "is not a file"),
        ("boards.txt --against ./solver", "expected NAME=COMMAND"),
        ("boards.txt --against 'prog --threads=1'", "NAME=COMMAND"),
        ("boards.txt --baseline nobody", "nobody"),
        ("boards.txt --against control=cat", "the name `control` is taken"),
        ("boards.txt --against a=cat --against a=cat", "the name `a` is taken"),
        ("boards.txt --allocator hoard", "no allocator is called"),
        ("boards.txt --threads 0", "--threads"),
        ("boards.txt --threads 100000", "--threads"),
        ("boards.txt --rounds 0", "--rounds"),
    ] {
        bench.measure(flags).code(2).stderr(contains(complaint));
        assert!(!bench.path("run").exists(), "{flags}");
    }
}

#[test]
fn mapping_is_skipped_for_a_compressed_dataset() {
    let bench = with_boards();
    bench.write("boards.zst", zstd::encode_all(BOARDS.as_bytes(), 1).unwrap());
    bench
        .measure("boards.txt boards.zst --io mmap,read --rounds 1")
        .success()
        .stderr(contains("skipping --io mmap on boards.zst"));
    assert_eq!(
        [bench.entries("sample", "auto/mmap").len(), bench.entries("sample", "auto/read").len()],
        [1, 2]
    );
}

#[test]
fn an_engine_runs_only_on_the_datasets_that_it_takes() {
    let bench = with_boards();
    bench.write("maze.txt", "1 3\n0.1\n");
    bench
        .measure("boards.txt maze.txt --engine rays,walk")
        .code(2)
        .stderr(contains("none can be the baseline"));
    bench
        .measure("boards.txt maze.txt --engine rays,auto --rounds 1")
        .success()
        .stderr(contains("skipping --engine rays on maze.txt"));
    assert_eq!(bench.lines()[0]["variants"][0]["name"], "auto");
    assert_eq!([bench.entries("sample", "rays").len(), bench.entries("sample", "auto").len()], [1, 2]);
}

#[cfg(unix)]
mod contenders {
    use std::io::Read;
    use std::process::Stdio;

    use super::*;

    const RIGHT: &str = "echo 1 -1";

    #[test]
    fn one_that_fails_gets_no_rank_and_the_run_exits_with_1() {
        let bench = with_boards();
        let flags = "--against 'wrong=echo 1 7' --against 'short=echo 1' --against 'crash=kill -9 $$' \
                     --against 'quits=echo 1 -1; exit 3'";
        bench.measure(&format!("boards.txt --rounds 2 --against 'right={RIGHT}' {flags}")).code(1);
        for (name, reason) in [
            ("wrong", "answered \"7\" to case 2, not -1"),
            ("short", "gave no answer to case 2"),
            ("crash", "crashed with signal 9"),
            ("quits", "exited with status 3"),
        ] {
            assert!(
                bench.entries("failure", name)[0]["reason"].as_str().unwrap().starts_with(reason),
                "{name}"
            );
            assert!(bench.read("run/summary.csv").contains(&format!("boards.txt,{name},,,,,,,failed,,,")));
        }
        assert_eq!(bench.entries("sample", "right").len(), 2);
    }

    #[test]
    fn a_byte_order_mark_is_no_mistake_here_as_in_verify() {
        let bench = with_boards();
        bench.write("marked", "\u{feff}1\r\n-1\r\n");
        bench.measure("boards.txt --rounds 1 --against 'marked=cat marked'").success();
        bench.output("verify boards.txt --against 'cat marked'");
    }

    #[test]
    fn one_that_hangs_times_out() {
        let bench = with_boards();
        bench.measure("boards.txt --rounds 1 --timeout 1s --against 'hangs=sleep 600'").code(1);
        assert_eq!(bench.entries("failure", "hangs")[0]["reason"], "timed out after 1s");
    }

    #[test]
    fn the_environment_is_controlled_and_no_path_is_recorded() {
        let bench = with_boards();
        let home = bench.path("").to_str().unwrap().trim_end_matches('/').to_owned();
        bench.write("spy.sh", format!("env > seen; {RIGHT}"));
        let mut command =
            bench.measuring(&format!("'{home}/boards.txt' --rounds 1 --against 'spy=sh \"{home}/spy.sh\"'"));
        command.env("MIMALLOC_ALLOW_THP", "0");
        Command::from_std(command).assert().success().stderr(contains("without your MIMALLOC_ALLOW_THP"));
        assert!(!bench.read("seen").contains("ALLOC") && bench.read("seen").contains("LC_ALL=C"));
        assert!(!bench.read("run/samples.jsonl").contains(&home));
    }

    #[test]
    fn a_changed_script_is_not_resumed() {
        const FLAGS: &str = "boards.txt --rounds 1 --against 'mine=sh mine.sh' --resume";
        let bench = with_boards();
        bench.write("mine.sh", RIGHT);
        bench.measure(FLAGS).success();
        bench.write("mine.sh", format!("{RIGHT} # faster"));
        bench
            .measure(FLAGS)
            .code(2)
            .stderr(contains("the command of mine, or a file that it names, has changed"));
    }

    #[test]
    fn the_gate_fails_when_a_contender_is_faster_by_more_than_the_allowance() {
        const FLAGS: &str = "boards.txt --rounds 3 --timing whole --against 'old=echo 1 -1' --resume";
        let bench = with_boards();
        bench.measure(FLAGS).success();
        let mut lines = bench.lines();
        for sample in lines.iter_mut().filter(|line| line["type"] == "sample") {
            sample["wall_ns"] = if sample["variant"] == "old" { 100_000_000 } else { 110_000_000 }.into();
        }
        bench.write("run/samples.jsonl", lines.iter().map(|line| format!("{line}\n")).collect::<String>());
        bench.measure(&format!("{FLAGS} --fail-above 15%")).success().stdout(contains("Gate: pass"));
        bench
            .measure(&format!("{FLAGS} --fail-above 5%"))
            .code(1)
            .stdout(contains("Regression on boards.txt: old is faster (1.10×").and(contains("Gate: fail")));
    }

    #[test]
    fn a_gate_that_noise_leaves_undecided_says_so_everywhere() {
        const FLAGS: &str = "boards.txt --rounds 3 --timing whole --against 'old=echo 1 -1' --resume";
        let bench = with_boards();
        bench.measure(FLAGS).success();
        let mut lines = bench.lines();
        for sample in lines.iter_mut().filter(|line| line["type"] == "sample") {
            let own = [80, 110, 150][sample["round"].as_u64().unwrap() as usize - 1];
            sample["wall_ns"] = (1_000_000 * if sample["variant"] == "old" { 100 } else { own }).into();
        }
        bench.write("run/samples.jsonl", lines.iter().map(|line| format!("{line}\n")).collect::<String>());
        bench.measure(&format!("{FLAGS} --fail-above 15%")).success().stderr(contains("undecided"));
        bench.measure(&format!("{FLAGS} --fail-above 5%")).code(3).stdout(contains("Gate: undecided"));
        for report in ["index.html", "README.md", "summary.csv"] {
            assert!(bench.read(&format!("run/{report}")).contains("undecided"), "{report}");
        }
    }

    #[test]
    fn one_may_be_the_baseline() {
        let bench = with_boards();
        bench.measure(&format!("boards.txt --rounds 2 --against 'mine={RIGHT}' --baseline mine")).success();
        assert!(bench.read("run/summary.csv").contains("\nboards.txt,mine,,,,,,,baseline,"));
    }

    #[test]
    fn what_one_says_on_standard_error_is_shown() {
        let flags = format!("boards.txt --rounds 1 --against 'mine=echo slow path >&2; {RIGHT}'");
        with_boards().measure(&flags).success().stdout(contains("mine wrote to standard error: slow path"));
    }

    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[test]
    fn one_whose_library_was_not_preloaded_fails() {
        let bench = with_boards();
        bench.measure("boards.txt --rounds 1 --against 'mine=LD_PRELOAD=absent.so /bin/echo 1 -1'").code(1);
        assert!(bench.entries("failure", "mine")[0]["reason"].to_string().contains("without its library"));
    }

    #[test]
    fn a_failure_comes_with_hints_at_what_the_harness_did() {
        let bench = Workbench::with("boards.zst", zstd::encode_all(BOARDS.as_bytes(), 1).unwrap());
        let mut command = bench.measuring("boards.zst --rounds 1 --against mine=false");
        command.env("PYTHONPATH", "lib").env("_RJEM_MALLOC_CONF", "narenas:1");
        let hints = contains("without your PYTHONPATH").and(contains("a copy of boards.zst as plain text"));
        Command::from_std(command).assert().code(1).stderr(hints.and(contains("_RJEM_MALLOC_CONF")));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn peak_memory_is_the_contenders_own() {
        let bench = with_boards();
        let big = format!("--against 'big=dd if=/dev/zero of=/dev/null bs=40M count=1; {RIGHT}'");
        bench.measure(&format!("boards.txt --rounds 1 --against 'small={RIGHT}' {big}")).success();
        let peak = |name| bench.entries("sample", name)[0]["peak_bytes"].as_u64().unwrap();
        assert!(peak("small") < 5 << 20 && peak("big") > 40 << 20, "{} and {}", peak("small"), peak("big"));
    }

    #[test]
    fn an_interrupt_leaves_no_process_no_scratch_and_no_false_failure() {
        let bench = with_boards();
        let pipe = bench.path("pipe");
        let scratch = tempfile::tempdir().unwrap();
        Command::new("mkfifo").arg(&pipe).assert().success();
        let mut command = bench.measuring("boards.txt --against 'hangs=exec 3>pipe; sleep 600 & sleep 600'");
        let mut harness = command.env("TMPDIR", scratch.path()).stderr(Stdio::null()).spawn().unwrap();

        // Opening the named pipe blocks until the contender has opened it too. Reading then blocks until all
        // of the contender's processes have exited.
        let mut pipe = fs::File::open(pipe).unwrap();
        Command::new("sh").args(["-c", &format!("kill {}", harness.id())]).assert().success();
        assert_eq!(pipe.read(&mut [0]).unwrap(), 0);
        assert!(!harness.wait().unwrap().success());
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
        assert!(bench.entries("failure", "hangs").is_empty());
    }
}
