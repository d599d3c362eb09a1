//! `gridrush race` with real processes. Nothing here depends on how long they take.
#![cfg(unix)]

use serde_json::Value;

use crate::workbench::Workbench;

impl Workbench {
    /// The entries of this type in the run in `run/`.
    fn race_entries(&self, kind: &str) -> Vec<Value> {
        self.lines().into_iter().filter(|line| line["type"] == kind).collect()
    }
}

#[test]
fn each_command_gets_a_sentence_and_nothing_is_left_behind() {
    let bench = Workbench::new();
    let out = bench.output("race 'echo a' 'echo a' 'echo  a' --name first --rounds 2");
    let starts: Vec<_> = out.lines().take(3).map(|line| line.split_inclusive("' ").next().unwrap()).collect();
    assert_eq!(starts, ["'first' ", "'echo a' ", "'echo  a' "]);
    assert_eq!(bench.files(), [""; 0]);
}

#[test]
fn outputs_must_be_equal_unless_they_are_ignored() {
    let bench = Workbench::new();
    for (commands, complaint) in [
        ("'seq 3' 'seq 2'", "seq 2 is out: it printed output that differs from that of seq 3 in line 3"),
        ("'echo $$' 'true'", "differs from that of echo $$ in line 1"),
        ("'cat n; echo >>n' 'true'", "differs from that of its own first run"),
    ] {
        bench.write("n", "");
        let ran = bench.run(&format!("race {commands} --rounds 2"));
        assert!(ran.status == 1 && ran.err.contains(complaint), "{}", ran.err);
        bench.output(&format!("race {commands} --rounds 2 --ignore-output"));
    }
}

#[test]
fn a_failing_command_gets_its_status_and_the_end_of_its_errors() {
    for commands in ["true 'seq 30 >&2; exit 7'", "'seq 30 >&2; exit 7' true"] {
        let ran = Workbench::new().run(&format!("race {commands} --time 1h"));
        assert_eq!(ran.status, 1);
        assert!(
            ran.err.contains("exited with status 7: 30\n  | 1\n") && ran.err.ends_with("| 30\n"),
            "{}",
            ran.err
        );
    }
}

#[test]
fn the_input_is_the_braces_or_standard_input() {
    let bench = Workbench::with("a b", "text\n");
    bench.output("race 'echo text' cat 'cat {}' --input 'a b' --rounds 1 --timing turns");
    bench.output(r#"race 'echo {}' 'printf "\173\175\n"; cat' --rounds 1"#);
    bench.write("empty", "");
    bench.output("race true cat --input empty --rounds 1 --out run");
}

#[test]
fn the_users_environment_is_passed_on() {
    let script = r#"MINE=1 GRIDRUSH_ALLOCATOR=mimalloc LC_ALL=POSIX "$0" race --rounds 2 --timing turns \
                    'echo 1 mimalloc POSIX' 'echo $MINE $GRIDRUSH_ALLOCATOR $LC_ALL'"#;
    Workbench::new().shell(script).good();
}

#[test]
fn the_report_has_the_columns_of_bench_and_is_made_again_alike() {
    let bench = Workbench::with("boards.txt", "1 2\nSF\n");
    bench.output("bench boards.txt --engine auto --rounds 1 --out other");
    bench.output("race true true --rounds 3 --fail-above 1000000% --out run");
    let (csv, page) = (bench.read("run/summary.csv"), bench.read("run/index.html"));
    assert_eq!(csv.lines().next(), bench.read("other/summary.csv").lines().next());
    assert!(csv.contains("\n(none),true (2),") && csv.trim_end().ends_with(",pass"), "{csv}");
    assert!(page.contains("Gate: pass") && bench.read("run/README.md").contains("Gate: pass"));
    assert!(!page.contains("MB/s") && !page.contains(">NaN"));
    bench.output("report run --github-benchmark export.json");
    assert_eq!(bench.read("run/index.html"), page);
    assert!(bench.read("export.json").contains("runs/s"));
    bench.output("compare run run");
}

#[test]
fn resuming_may_add_rounds_or_time() {
    const RACE: &str = "race true : --timing whole --resume --out run";
    let bench = Workbench::new();
    let samples_after = |flags| {
        bench.output(&format!("{RACE} {flags}"));
        bench.race_entries("sample").len()
    };
    assert_eq!([samples_after("--rounds 1"), samples_after("--rounds 2")], [2, 4]);
    assert_eq!([samples_after("--time 1ns"), samples_after("--time 1ns")], [6, 6]);
    assert_eq!(samples_after("--time 1h --precision 1000000%"), 20);
    bench.refuses(&format!("{RACE} --rounds 9"), "the run has 10 rounds already");
    bench.refuses(&format!("{RACE} --seed 2"), "the arguments differ");
}

#[test]
fn bad_requests_say_why() {
    for (arguments, reason) in [
        ("true", "2 values required"),
        ("true ' '", "the command is empty"),
        ("true true --name a --name b --name c", "more names than commands"),
        ("true true --input absent", "cannot read absent"),
        ("true true --input -", "- is not a file"),
        ("true true --precision 0", "above 0"),
        ("true true --time 0s", "expected a time"),
        ("true true --resume", "--out"),
    ] {
        Workbench::new().refuses(&format!("race {arguments}"), reason);
    }
}

#[cfg(target_os = "linux")]
mod turns {
    use std::process::{Child, Command, Stdio};
    use std::time::{Duration, Instant};
    use std::{fs, thread};

    use super::*;

    /// Keeps a core busy in a child of the shell.
    const WORK: &str = "awk \"BEGIN { for (i = 0; i < 2000000; i++); }\"";

    /// The last way of timing that a race of `WORK` against `command` came to.
    fn method(command: &str) -> Value {
        let bench = Workbench::new();
        bench.output(&format!("race '{WORK}' '{command}' --timing turns --rounds 2 --out run"));
        bench.race_entries("pairing").pop().unwrap()
    }

    #[test]
    fn a_program_that_waits_or_leaves_its_group_is_timed_whole() {
        for (command, reason) in [
            (format!("sleep 0.3; {WORK}"), "sleeps or waits"),
            (format!("setsid -w {WORK}"), "outside its group"),
        ] {
            assert!(method(&command)["whole"].as_str().unwrap().contains(reason), "{command}");
        }
    }

    #[test]
    fn parallel_work_is_judged_by_the_clock() {
        assert_eq!(method(&format!("{WORK} & {WORK}; wait"))["turns"], "all");
    }

    #[test]
    fn programs_that_clash_are_timed_whole() {
        let (bench, command) = (Workbench::new(), format!("set -C; true >lock && {WORK} && rm lock"));
        // The loser removes the lock too, so that whole runs work afterwards.
        let out = bench.output(&format!("race '{command}' '{command}' --timing turns --rounds 2"));
        assert!(out.contains("failed beside the other"), "{out}");
    }

    /// A race whose commands never end once they run in turns, and the numbers of their processes.
    fn stuck_in_turns(bench: &Workbench, flags: &str) -> (Child, Vec<String>) {
        // Whole runs come one after the other, so only in turns does a command find the other's mark.
        bench.write(
            "spin.sh",
            format!(
                "true >mark$1; {WORK}; if [ -e mark$2 ] && [ ! -e calm ]; then\n\
                 sh -c 'echo $$ $PPID >>pids; while :; do :; done'; fi; rm mark$1"
            ),
        );
        bench.write("pids", "");
        let mut process =
            bench.process(&format!("race 'sh spin.sh a b' 'sh spin.sh b a' --timing turns {flags}"));
        process.stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own it is not orphaned, which would make it deaf to Ctrl-Z.
        let harness = std::os::unix::process::CommandExt::process_group(&mut process, 0).spawn().unwrap();
        wait_until(|| bench.read("pids").lines().count() == 2);
        (harness, bench.read("pids").split_whitespace().map(String::from).collect())
    }

    #[track_caller]
    fn wait_until(holds: impl Fn() -> bool) {
        let began = Instant::now();
        while !holds() {
            assert!(began.elapsed() < Duration::from_secs(60), "it never came about");
            thread::sleep(Duration::from_millis(5));
        }
    }

    fn state(pid: &str) -> Option<char> {
        fs::read_to_string(format!("/proc/{pid}/stat")).ok()?.rsplit_once(") ")?.1.chars().next()
    }

    fn are_gone(pids: &[String]) -> bool {
        pids.iter().all(|pid| matches!(state(pid), None | Some('Z')))
    }

    fn signal(harness: &Child, name: &str) {
        let script = format!("kill -{name} {}", harness.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    #[test]
    fn no_process_outlives_an_interrupt_or_a_kill() {
        // A shell's background job ignores interrupts, and so do all its children.
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let ignored = status
            .lines()
            .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
        for name in ["INT", "TERM", "KILL"].into_iter().skip(usize::from(ignored.unwrap() & 2 != 0)) {
            let bench = Workbench::new();
            let (mut harness, pids) = stuck_in_turns(&bench, "--rounds 2");
            signal(&harness, name);
            assert!(!harness.wait().unwrap().success());
            wait_until(|| are_gone(&pids));
        }
    }

    #[test]
    fn no_process_outlives_a_time_out() {
        let bench = Workbench::new();
        let (mut harness, pids) = stuck_in_turns(&bench, "--rounds 2 --timeout 2s");
        bench.write("calm", "");
        harness.wait().unwrap();
        wait_until(|| are_gone(&pids));
    }

    #[test]
    fn a_suspended_harness_leaves_nothing_paused_and_takes_the_round_again() {
        let bench = Workbench::new();
        let (mut harness, pids) = stuck_in_turns(&bench, "--rounds 2 --out run");
        signal(&harness, "TSTP");
        wait_until(|| state(&harness.id().to_string()) == Some('T') && are_gone(&pids));
        bench.write("calm", "");
        signal(&harness, "CONT");
        assert!(harness.wait().unwrap().success());
        assert_eq!(bench.race_entries("sample").len(), 4);
    }
}
