use std::io::Read;

use std::fs;
use std::path::Path;

use super::*;

const PATIENT: RunLimits =
    RunLimits { time: Duration::from_secs(60), output_bytes: 1 << 20, discards_output: false };

fn run_script(text: &str, dataset: &Path, limits: RunLimits) -> Finished {
    run(text.parse::<Script>().unwrap().on(dataset).unwrap(), limits).unwrap()
}

fn run_alone(text: &str, limits: RunLimits) -> Finished {
    run_script(text, Path::new("/dev/null"), limits)
}

#[test]
fn any_file_name_stays_one_word_in_any_quoting() {
    let folder = tempfile::tempdir().unwrap();
    let dataset = folder.path().join("a  b'c\"d $(echo e) `f`;*\\\n{}");
    fs::write(&dataset, "boards").unwrap();
    for script in [
        "cat",
        "cat {}",
        "cat '{}'",
        "cat \"{}\"",
        "cat < {}",
        "printf %s \"$(cat {})\"",
        "printf %s \"$(cat '{}')\"",
        "printf %s \"`cat {}`\"",
        ": \"it's (\" \\' '\\'; (cat {})",
    ] {
        let finished = run_script(script, &dataset, PATIENT);
        assert_eq!(finished.complaint(), None, "{script}");
        assert_eq!(io::read_to_string(finished.output).unwrap(), "boards", "{script}");
    }
}

#[test]
fn a_crash_is_told_from_an_exit_status() {
    assert_eq!(run_alone("exit 3", PATIENT).ending, Ending::Exited(3));
    assert_eq!(run_alone("kill -9 $$", PATIENT).ending, Ending::Crashed(9));
    assert_eq!(run_alone("sh -c 'kill -9 $$'; exit $?", PATIENT).ending, Ending::Crashed(9));
}

#[test]
fn the_complaint_quotes_the_last_line_of_errors_as_plain_text() {
    let finished = run_alone("printf 'first\\nno\\033[2J luck\\n\\n' >&2; exit 1", PATIENT);
    assert_eq!(finished.complaint().unwrap(), "exited with status 1: no [2J luck");
}

/// Runs `script` and returns whether any of its processes is still alive afterwards.
fn leaves_a_process(script: &str, limits: RunLimits) -> bool {
    // Every process of the script inherits the pipe's write end, so the reader sees EOF only once all have
    // died.
    let (mut reader, writer) = io::pipe().unwrap();
    let mut process = Command::new("sh");
    process.args(["-c", &format!("exec 3<&0; {script}")]).stdin(writer);
    run(process, limits).unwrap();
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(reader.read(&mut [0]).unwrap()));
    receiver.recv_timeout(Duration::from_secs(30)) != Ok(0)
}

#[test]
fn a_time_out_kills_the_grandchildren_too() {
    let time = Duration::from_millis(100);
    assert_eq!(run_alone("sleep 60", RunLimits { time, ..PATIENT }).ending, Ending::TimedOut(time));
    assert!(!leaves_a_process("sleep 60 & sleep 60", RunLimits { time, ..PATIENT }));
}

#[test]
#[cfg(target_os = "linux")]
fn descendants_in_other_groups_and_sessions_are_killed() {
    let hasty = RunLimits { time: Duration::from_millis(200), ..PATIENT };
    for script in
        ["timeout 70 sleep 60; :", "setsid sh -c 'setsid sleep 60 & sleep 60'; :", "setsid -f sleep 60"]
    {
        assert!(!leaves_a_process(script, hasty), "{script}");
    }
}

#[test]
fn discarded_output_goes_to_a_file_that_does_not_keep_growing() {
    let limits = RunLimits { discards_output: true, ..PATIENT };
    let script =
        "test -f /dev/stdout && head -c 68000000 /dev/zero && while test -s /dev/stdout; do sleep 0.01; done";
    assert_eq!(run_alone(script, limits).complaint(), None);
}

#[test]
fn without_a_shell_the_words_are_the_arguments() {
    let script =
        "printf '%s|' 'a b' $HOME {{}} x={} ;".parse::<Script>().unwrap().in_shell(Shell::None).unwrap();
    let finished = run(script.on(Path::new("/no such")).unwrap(), PATIENT).unwrap();
    assert_eq!(io::read_to_string(finished.output).unwrap(), "a b|$HOME|{}|x=/no such|;|");
    assert!("echo 'a".parse::<Script>().unwrap().in_shell(Shell::None).is_err());
}

#[test]
fn endless_output_is_stopped() {
    assert_eq!(run_alone("while :; do echo 1234567890; done", PATIENT).ending, Ending::Flooded);
}

#[test]
fn an_empty_command_is_refused() {
    assert!(" ".parse::<Script>().is_err());
}
