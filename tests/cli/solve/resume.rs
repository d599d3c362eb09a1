//! `solve --resume`: a run that is killed at any moment ends with the bytes of an unbroken one.

use std::time::{Duration, Instant, SystemTime};

use gridrush_engines::family::CaseRng;
use serde_json::Value;

use super::{CLEAN, Workbench, gzip, seekable};

/// The cases that the progress file counts as done.
fn saved_cases(bench: &Workbench, out: &str) -> Option<u64> {
    let progress: Value =
        serde_json::from_slice(&std::fs::read(bench.path(&format!("{out}.progress"))).ok()?).ok()?;
    progress["position"]["count"]["cases"].as_u64()
}

/// Kills the run at seeded moments, most of them soon after it has saved some more, until it ends by itself. Gives the
/// number of kills, and the last exit status.
fn run_with_kills(bench: &Workbench, arguments: &str, out: &str) -> (u32, i32) {
    let mut rng = CaseRng::new(7, arguments.len() as u64);
    for kills in 0.. {
        let before = saved_cases(bench, out).unwrap_or(0);
        let mut run = bench
            .process(&format!("solve {arguments} --resume -o {out}"))
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        let (waits_for_progress, mut deadline) = (rng.below(4) > 0, None);
        while deadline.is_none_or(|deadline| Instant::now() < deadline) && run.try_wait().unwrap().is_none() {
            if deadline.is_none() && (!waits_for_progress || saved_cases(bench, out) > Some(before)) {
                // Later runs live longer, so that a slow machine does not take many more kills.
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
        assert!(!bench.files().iter().any(|name| name.ends_with(".partial") || name.ends_with(".progress")));
        all_kills += kills;
    }
    assert!(all_kills > 0);
}

/// A workbench in which a run has stopped at a broken case.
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

    let held = std::fs::File::open(bench.path("out.partial")).unwrap();
    held.lock().unwrap();
    bench.refuses("solve data --resume -o out", "another run is writing out");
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
    // The first answer is not the true one, which shows that it is kept and not solved again.
    bench.write("out.partial", "7\nhalf a li");
    assert!(bench.run("solve data --resume -o out").err.contains("going on after case 1"));
    assert_eq!(
        (bench.read("out").as_str(), bench.files()),
        ("7\n2\n", vec!["data".to_owned(), "out".to_owned()])
    );
}
