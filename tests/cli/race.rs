//! Tests `gridrush race` with real processes. No test depends on how long the processes take.
#![cfg(unix)]

use serde_json::Value;

use crate::workbench::Workbench;

impl Workbench {
    /// Returns the entries of type `kind` from the samples file in `run/`.
    fn race_entries(&self, kind: &str) -> Vec<Value> {
        self.lines().into_iter().filter(|line| line["type"] == kind).collect()
    }
}

#[test]
fn each_command_gets_a_sentence_and_nothing_is_left_behind() {
    let bench = Workbench::new();
    let out = bench.output("race 'echo a' 'echo a' 'echo  a' --name first --rounds 2");
    let out = out.split_once('\n').unwrap().1;
    let starts: Vec<_> = out.lines().take(5).map(|line| line.split_inclusive("' ").next().unwrap()).collect();
    assert_eq!(starts, ["'first' ", "'echo a' ", "'echo  a' ", "'echo a' ", "'echo  a' "]);
    assert!(out.lines().take(3).all(|line| line.contains("' takes ") && line.contains("Spread ±")), "{out}");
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
        assert!(
            ran.status == 1 && ran.err.contains("$ seq 30 >&2; exit 7\n") && !ran.out.contains('±'),
            "{}",
            ran.out
        );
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
    let csv = bench.read("run/summary.csv");
    let page = bench.read("run/index.html");
    assert_eq!(csv.lines().next(), bench.read("other/summary.csv").lines().next());
    assert!(csv.contains("\n(none),true (2),") && csv.trim_end().ends_with(",pass"), "{csv}");
    assert!(page.contains("Gate: pass") && bench.read("run/README.md").contains("Gate: pass"));
    for foreign in ["MB/s", ">NaN", "malloc", "llocat", "ngine", "Commit"] {
        assert!(!page.contains(foreign), "{foreign}");
    }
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
    assert_eq!([samples_after("--time 1ns"), samples_after("--time 1ns")], [4, 4]);
    assert_eq!(samples_after("--time 1h --precision 1000000%"), 60);
    bench.refuses(&format!("{RACE} --rounds 9"), "the run has 30 rounds already");
    bench.refuses(&format!("{RACE} --seed 2"), "the arguments differ");
}

#[test]
fn bad_requests_say_why() {
    for (arguments, reason) in [
        ("true --fail-above 1%", "needs a second command"),
        ("true true true --prepare : --prepare :", "once for each command"),
        ("true --setup 'echo no >&2; exit 3'", "the --setup command exited with status 3\n  | no"),
        ("true --prepare false", "the --prepare command exited with status 1"),
        ("true --allocator mimalloc", "NAME=LIBRARY.so"),
        ("'echo \"' --shell none", "cannot split"),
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

#[test]
fn the_page_of_a_failed_race_says_so_and_has_no_empty_parts() {
    let bench = Workbench::new();
    assert_eq!(bench.run("race true false --out run").status, 1);
    let page = bench.read("run/index.html");
    assert!(
        page.contains("<h1>No result: false failed</h1>")
            && !page.contains("(none)")
            && !page.contains("<table")
    );
}

#[test]
fn one_command_is_timed_alone() {
    let out = Workbench::new().output("race true --rounds 3 --out run");
    assert!(out.starts_with("'true' takes ") && out.contains("in 3 runs") && !out.contains("turns"), "{out}");
}

#[test]
fn setup_prepare_and_cleanup_run_around_the_commands() {
    let bench = Workbench::new();
    let log = |word: &str| format!("'printf {word} >>log'");
    let [a, b, setup, before_a, before_b, cleanup] = ["a", "b", "S", "1", "2", "C"].map(log);
    bench.output(&format!("race {a} {b} --setup {setup} --prepare {before_a} --prepare {before_b} --cleanup {cleanup} --rounds 2"));
    let log = bench.read("log");
    assert_eq!(log.replace("1a", "").replace("2b", ""), "SC");
    assert!(log.starts_with("S1a2b") && log.ends_with('C') && log.len() == 14, "{log}");

    assert_eq!(bench.run("race false --cleanup 'rm log'").status, 1);
    assert_eq!(bench.files(), [""; 0]);
}

#[test]
fn a_server_from_the_setup_serves_all_runs_and_its_input_may_be_made_there() {
    let setup = "echo >{}; sleep 60 & echo $! >pid";
    let bench = Workbench::new();
    let out = bench.output(&format!("race 'kill -0 $(cat pid)' --setup '{setup}' --input made --rounds 2"));
    assert!(!out.contains("left the process"), "{out}");
    assert!(cfg!(not(target_os = "linux")) || bench.shell("kill -0 $(cat pid)").status != 0);
}

#[test]
fn an_ignored_failure_is_timed_and_mentioned() {
    let bench = Workbench::new();
    let out = bench.output("race true 'exit 4' --ignore-failure --rounds 2");
    assert!(out.contains("exit 4 exited with status 4, which --ignore-failure allows"), "{out}");
    let ran = bench.run("race ./absent --shell none --ignore-failure");
    assert!(ran.status == 1 && ran.err.contains("cannot start ./absent"), "{}", ran.err);
}

#[test]
fn the_shell_can_be_chosen() {
    let bench = Workbench::with("a b", "text\n");
    bench.output("race 'echo 1' 'echo $CHOSEN' --shell 'env CHOSEN=1 sh' --rounds 1");
    bench.output("race 'echo text' 'cat {}' cat --input 'a b' --shell none --rounds 1");
}

#[test]
fn a_failure_shows_where_the_braces_were_replaced() {
    let ran = Workbench::with("in", "x").run("race 'test {} = {{}}' --input in");
    assert!(ran.err.contains("/in = {}\n") && ran.err.contains("write {{}}"), "{}", ran.err);
}

#[test]
fn unused_standard_input_draws_a_warning() {
    let bench = Workbench::with("in", "text");
    assert!(bench.shell(r#""$0" race cat --rounds 1 <in"#).good().contains("use --input FILE"));
    assert!(!bench.output("race cat --rounds 1").contains("--input"));
}

#[test]
fn the_command_that_repeats_a_run_can_be_pasted() {
    let bench = Workbench::new();
    bench.output("race 'echo \"a\\\\\"\necho $0' --prepare 'true;\n:' --timeout 90s --rounds 1 --out run");
    let plan = |folder| {
        serde_json::from_str::<Value>(bench.read(&format!("{folder}/samples.jsonl")).lines().next().unwrap())
            .unwrap()
    };
    let command = plan("run")["command"].as_str().unwrap().replacen("gridrush", "\"$0\"", 1);
    bench.shell(&command).good();
    assert_eq!(plan("DIR")["variants"], plan("run")["variants"]);
    assert_eq!(plan("DIR")["command"], plan("run")["command"]);
}

#[test]
fn a_run_is_labelled_by_the_user_or_by_their_commit() {
    let bench = Workbench::new();
    let git = "git init -q && git -c user.name=n -c user.email=e commit -q --allow-empty -m m && git rev-parse --short=12 HEAD";
    let commit = bench.shell(git).good();
    bench.output("race true --rounds 1 --out run");
    assert!(bench.read("run/index.html").contains(commit.trim()));
    bench.output("race true --rounds 1 --label 'v<2>' --out named");
    assert!(bench.read("named/index.html").contains("v&#60;2&#62;"));
}

#[cfg(target_os = "linux")]
mod processes {
    use super::*;

    #[test]
    fn work_that_is_left_running_is_named_is_not_faster_and_fails_a_gate() {
        let bench = Workbench::new();
        for commands in ["'sleep 0.05' 'sleep 60 &'", "'setsid -f sleep 60' 'sleep 0.05'"] {
            let out = bench.output(&format!("race {commands} --rounds 3"));
            assert!(out.contains("left the process `") && out.contains("cannot be compared"), "{out}");
            assert!(!out.contains("faster") && !out.contains("slower"), "{out}");
            let gated = bench.run(&format!("race {commands} --rounds 3 --fail-above 1000000%"));
            assert!(gated.status == 1 && gated.out.contains("Gate: fail"), "{}", gated.out);
        }
        assert!(!bench.output("race 'sleep 60 & kill -9 $!' --rounds 3").contains("left the process"));
    }

    #[test]
    fn a_command_has_no_terminal_to_be_stopped_by() {
        // The sixth field of `/proc/PID/stat` is the session ID. The command must run in a new session, led
        // by the launcher or by the command itself.
        let own = std::fs::read_to_string("/proc/self/stat").unwrap();
        let session = own.rsplit_once(") ").unwrap().1.split(' ').nth(3).unwrap();
        Workbench::new()
            .output(&format!("race 'test $(cut -d \" \" -f 6 /proc/$$/stat) != {session}' --rounds 1"));
    }

    #[test]
    fn an_ignored_sigchld_is_undone() {
        Workbench::new()
            .shell(r#"env --ignore-signal=CHLD "$0" race true : --rounds 2 --timing turns"#)
            .good();
    }

    #[test]
    fn an_allocator_is_preloaded_only_where_it_is_proven_to_take() {
        let bench = Workbench::with("empty.c", "int nothing;");
        bench.write(
            "own.c",
            "void *__libc_malloc(unsigned long); void *malloc(unsigned long n) { return __libc_malloc(n); }",
        );
        bench.write("main.c", "int main(void) { return 0; }");
        let build = "cc -shared -fPIC empty.c -o empty.so && cc -shared -fPIC own.c -o own.so && cc main.c -o plain && \
                     cc -static main.c -o static && cc -rdynamic main.c own.c -o proud";
        bench.shell(build).good();
        let out = bench.output("race ./plain --allocator system,mimalloc=own.so --rounds 2 --out run");
        assert!(
            out.contains("'./plain with system' takes") && out.contains("'./plain with mimalloc' takes"),
            "{out}"
        );
        assert!(bench.read("run/README.md").contains("--allocator system,mimalloc=./own.so"));
        bench.refuses("race ./plain --allocator x=empty.so", "has no malloc");
        bench.refuses("race ./proud --allocator x=own.so", "that of ./proud comes from ./proud");
        bench.refuses("race ./static --allocator x=own.so", "no program that is dynamically linked");
    }
}

#[cfg(target_os = "linux")]
mod turns {
    use std::process::{Child, Command, Stdio};
    use std::time::{Duration, Instant};
    use std::{fs, thread};

    use super::*;

    /// A command that keeps one core busy in a child process of the shell.
    const WORK: &str = "awk \"BEGIN { for (i = 0; i < 2000000; i++); }\"";

    /// Races `WORK` against `command`, and returns the last `pairing` entry, which records the timing method
    /// that was finally used.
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
    fn programs_that_write_the_same_file_never_run_at_once() {
        for lock in [
            "set -C; true >lock || echo clash >>log; WORK; rm -f lock",
            "mkdir lock || echo clash >>log; WORK; rmdir lock",
        ] {
            let bench = Workbench::new();
            let command = lock.replace("WORK", WORK);
            let out =
                bench.output(&format!("race '{command}' 'cd . && {command}' --timing turns --rounds 2"));
            assert!(out.contains("both write the file lock") && bench.files().is_empty(), "{out}");
        }
    }

    #[test]
    fn a_program_that_writes_any_file_takes_turns_only_on_request() {
        let race = format!("race '{WORK} >/dev/null' '{WORK} >mine' --rounds 1");
        assert!(Workbench::new().output(&race).contains("writes the file mine"));
        assert!(Workbench::new().output(&format!("{race} --timing turns")).contains("Timed in turns"));
    }

    #[test]
    fn a_program_that_counts_the_cpus_is_told_of() {
        let out = Workbench::new().output(&format!("race '{WORK}' '{WORK}' --timing turns --rounds 1"));
        let cores = thread::available_parallelism().unwrap().get();
        assert_eq!(out.contains(&format!("sees 1 CPU, and in whole runs {cores}")), cores > 1, "{out}");
    }

    #[test]
    fn a_whole_run_and_its_own_groups_end_with_ctrl_z_and_with_a_termination() {
        for name in ["TSTP", "TERM"] {
            let bench = Workbench::with("pids", "");
            let mut process = bench.process("race 'timeout 70 sh -c \"echo \\$$ >pids; exec sleep 60\"; :'");
            let mut harness =
                std::os::unix::process::CommandExt::process_group(&mut process, 0).spawn().unwrap();
            wait_until(|| bench.read("pids").ends_with('\n'));
            let pids = [bench.read("pids").trim().to_owned()];
            signal(&harness, name);
            wait_until(|| are_gone(&pids));
            harness.kill().unwrap();
            harness.wait().unwrap();
        }
    }

    /// Starts a race whose commands loop forever once they are run in turns (alternating time slices).
    /// Returns the harness process and the commands' process IDs.
    fn stuck_in_turns(bench: &Workbench, flags: &str) -> (Child, Vec<String>) {
        // Each command creates a marker file while it runs. Whole runs do not overlap, so a command sees the
        // other's marker only when the two run in turns.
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
        // Give the harness its own process group, so that its group is not orphaned. An orphaned process
        // group ignores Ctrl-Z (SIGTSTP).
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
        // Skip SIGINT if this process ignores it, as a shell's background job does, because its children
        // would ignore it too.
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
