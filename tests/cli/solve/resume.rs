//! Tests `solve --resume`: a run that is killed at any moment and resumed must produce the same bytes as an
//! uninterrupted run.

use std::io::Read;
use std::time::{Duration, Instant, SystemTime};

use gridrush_engines::family::CaseRng;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::{CLEAN, Ran, Workbench, gzip, seekable};

/// Returns the number of cases that the progress file records as done.
fn saved_cases(bench: &Workbench, out: &str) -> Option<u64> {
    let progress: Value =
        serde_json::from_slice(&std::fs::read(bench.path(&format!("{out}.progress"))).ok()?).ok()?;
    progress["position"]["count"]["cases"].as_u64()
}

/// Repeatedly starts the run and kills it at a seeded random time, usually soon after it has saved new
/// progress, until it finishes by itself. Returns the number of kills and the final exit status.
fn run_with_kills(bench: &Workbench, arguments: &str, out: &str) -> (u32, i32) {
    let mut rng = CaseRng::new(7, arguments.len() as u64);
    for kills in 0.. {
        let before = saved_cases(bench, out).unwrap_or(0);
        let mut run = bench
            .process(&format!("solve {arguments} --resume -o {out}"))
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        let waits_for_progress = rng.below(4) > 0;
        let mut deadline = None;
        while deadline.is_none_or(|deadline| Instant::now() < deadline) && run.try_wait().unwrap().is_none() {
            if deadline.is_none() && (!waits_for_progress || saved_cases(bench, out) > Some(before)) {
                // Give each later attempt more time, so that a slow machine does not need many more kills.
                let life = rng.below(40 * (kills as usize + 1));
                deadline = Some(Instant::now() + Duration::from_millis(life as u64));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        _ = run.kill();
        if let Some(status) = run.wait().unwrap().code() {
            return (kills, status);
        }
    }
    unreachable!()
}

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_again_and_again_ends_with_the_bytes_of_an_unbroken_one() {
    let text = format!("{}1 1\n?\n9\n", CLEAN.replace('\n', "\r\n").repeat(1000)).repeat(10);
    let bench = Workbench::with("data/1", &text);
    bench.write("data/2.zst", seekable(text.as_bytes(), 100_003));
    bench.write("data/3.gz", gzip(text.as_bytes()));
    bench.write("data/4.scen", format!("version 1\n{}", "0 m.map 3 1 0 0 2 0 2\n".repeat(25_000)));
    bench.write("data/m.map", "height 1\nwidth 3\nmap\n...\n");
    let mut all_kills = 0;
    for (arguments, out) in
        [("data --format csv --with file,error", "out"), ("data/1 --io read --paths", "out.zst")]
    {
        let arguments = format!("{arguments} --keep-going --threads 2");
        let whole = bench.run(&format!("solve {arguments} -o whole-{out}"));
        let (kills, status) = run_with_kills(&bench, &arguments, out);
        let bytes = |name: &str| std::fs::read(bench.path(name)).unwrap();
        assert!(
            status == whole.status && bytes(out) == bytes(&format!("whole-{out}")),
            "{arguments}, after {kills} kills"
        );
        let is_litter = |name: &String| {
            name.ends_with(".partial") || name.ends_with(".progress") || name.starts_with('.')
        };
        assert!(!bench.files().iter().any(is_litter), "{:?}", bench.files());
        all_kills += kills;
    }
    assert!(all_kills > 0);
}

/// Returns a workbench in which a `--resume` run has stopped at an invalid case.
fn stopped() -> Workbench {
    let bench = Workbench::with("data", format!("{CLEAN}1 1\n?\n"));
    bench.run("solve data --resume -o out").refused("stray");
    assert_eq!(bench.files(), ["data", "out.partial", "out.progress"]);
    bench
}

#[test]
fn other_options_or_a_changed_input_are_refused() {
    let bench = stopped();
    for options in ["--keep-going", "--format csv", "--problem queen"] {
        bench.refuses(&format!("solve data --resume -o out {options}"), "the options have changed");
    }
    bench.refuses("solve data data --resume -o out", "the input has changed");
    bench.run("solve data --resume -o out --threads 3 --engine textbook").refused("stray");
    std::fs::File::options()
        .write(true)
        .open(bench.path("data"))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    bench.refuses(
        "solve data --resume -o out",
        "the input has changed since the earlier run; to start again, remove out.progress",
    );
}

#[test]
fn progress_that_cannot_be_trusted_is_refused() {
    let bench = stopped();
    let progress = bench.read("out.progress");
    for (edited, message) in [
        (progress.replace(r#""version":1"#, r#""version":2"#), "needs a newer gridrush"),
        (progress[..40].to_owned(), "out.progress is damaged"),
        (
            progress.replace(r#""output_bytes":"#, r#""output_bytes":9999,"was":"#),
            "has lost some of its answers",
        ),
    ] {
        bench.write("out.progress", edited);
        bench.refuses("solve data --resume -o out", message);
    }
    bench.write("mine.partial", "precious");
    bench.refuses("solve data --resume -o mine", "cannot resume");
    assert_eq!(bench.read("mine.partial"), "precious");
    bench.pipe("solve --resume -o new", CLEAN.as_bytes()).refused("save it as a file");
    bench.refuses("solve data --resume", "--output");
}

#[test]
fn a_second_run_is_locked_out_by_a_file_that_holds_no_answers() {
    // The first run prints so many errors that it blocks until they are read, which keeps it holding the
    // lock.
    let bench = Workbench::with("data", "1 1\n?\n".repeat(5000));
    let arguments = "solve data --keep-going --resume -o out";
    let mut first = bench.spawn(arguments);
    first.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    for _ in 0..2 {
        bench.refuses(arguments, "another run is writing out");
    }
    std::fs::File::open(bench.path("out.partial")).unwrap().try_lock().unwrap();
    Ran::from(first.wait_with_output().unwrap()).refused("case 5000");
    assert_eq!((bench.read("out"), bench.files().len()), ("error\n".repeat(5000), 2));
}

#[test]
fn a_run_removes_the_temporary_files_of_its_own_killed_attempts_and_no_others() {
    let bench = Workbench::with("data", CLEAN);
    let [own, other] =
        ["out.gz", "other.gz"].map(|out| format!(".gridrush-{:016x}-a1B2c3", xxh3_64(out.as_bytes())));
    for name in [&own, &other, ".gridrush-a1B2c3", "out.gz.lock.progress", "out.gz.next.progress"] {
        bench.write(name, "left behind");
    }
    bench.output("solve data --resume -o out.gz");
    let mut kept = [&other, ".gridrush-a1B2c3", "data", "out.gz"];
    kept.sort();
    assert_eq!(bench.files(), kept);
}

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_while_it_compresses_leaves_nothing_in_the_end() {
    let bench = Workbench::with("data", format!("1 50000\n0{}1\n", ".".repeat(49_998)).repeat(8));
    let arguments = "solve data --paths --resume -o out.gz";
    let is_compressing = || {
        let has_bytes = |name: &String| bench.path(name).metadata().is_ok_and(|file| file.len() > 0);
        bench.files().iter().any(|name| name.starts_with(".gridrush-") && has_bytes(name))
    };
    // Try up to 20 times, because a run may finish before the kill arrives.
    let was_caught = (0..20).any(|_| {
        let mut run = bench.spawn(arguments);
        while !is_compressing() && run.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        _ = run.kill();
        run.wait().unwrap();
        is_compressing()
    });
    assert!(was_caught);
    bench.output(arguments);
    assert_eq!(bench.files(), ["data", "out.gz"]);
}

#[test]
fn progress_of_version_1_still_resumes() {
    let bench = Workbench::with("data", "2\n1 2\nSF\n1 3\n0.1\n");
    std::fs::File::options()
        .write(true)
        .open(bench.path("data"))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    bench.write("out.progress", include_str!("../../fixtures/progress-v1.json"));
    // The saved first answer is wrong on purpose, which shows that it is kept and not computed again.
    bench.write("out.partial", "7\nhalf a li");
    assert!(bench.run("solve data --resume -o out").err.contains("going on after case 1"));
    assert_eq!(
        (bench.read("out").as_str(), bench.files()),
        ("7\n2\n", vec!["data".to_owned(), "out".to_owned()])
    );
}
