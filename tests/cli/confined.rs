//! Tests the binary in restricted environments: as another user, unable to start threads, in a PID namespace,
//! or on a full disk. Setting these up requires root, so the tests are skipped for other users.
#![cfg(target_os = "linux")]

use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::solve::CLEAN;
use crate::workbench::{BINARY, Ran, Workbench};

const USER: u32 = 54_321;

fn skipped<T>(why: &str) -> Option<T> {
    // Write to standard error directly, because the test runner captures `eprintln!`.
    std::io::stderr().write_all(format!("skipped: {why}\n").as_bytes()).unwrap();
    None
}

/// Returns a workbench with the permissions `mode`, so that other users can write to it, and with a copy of
/// the binary as `./gridrush`.
fn shared(mode: u32) -> Option<Workbench> {
    let bench = Workbench::with("data", CLEAN);
    if bench.path("data").metadata().unwrap().uid() != 0 {
        return skipped("acting as another user takes root");
    }
    // Copy the binary in a separate process. If this process opened the copy for writing, a concurrently
    // started child could inherit the descriptor, and a file that is open for writing cannot be executed.
    bench.shell(r#"cp "$0" gridrush"#).good();
    fs::set_permissions(bench.path(""), Permissions::from_mode(mode)).unwrap();
    Some(bench)
}

/// Starts a command as a non-root user, with its standard input, output and error piped.
fn as_user(bench: &Workbench, command: &str) -> Child {
    let words = shlex::split(command).unwrap();
    let mut process = Command::new(&words[0]);
    process.args(&words[1..]).current_dir(bench.path("")).uid(USER).gid(USER);
    process.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn without_threads(bench: &Workbench, arguments: &str) -> Child {
    // Reset the signals, because the tests may have inherited SIGHUP as ignored, as under `nohup`.
    as_user(bench, &format!("env --default-signal prlimit --nproc=1 ./gridrush {arguments}"))
}

fn finished(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

#[test]
fn the_verbs_work_where_no_thread_can_be_started() {
    let Some(bench) = shared(0o777) else { return };
    finished(without_threads(&bench, "generate maze-small --cases 500 -o made")).good();
    assert_eq!(bench.read("made"), bench.output("generate maze-small --cases 500"));
    for arguments in ["solve made", "verify made", "show made --case 500"] {
        assert_eq!(finished(without_threads(&bench, arguments)).good(), bench.output(arguments));
    }
    finished(without_threads(&bench, "solve made --threads 2")).refused("cannot start the worker threads");
}

#[test]
fn a_signal_still_ends_the_run_and_leaves_no_litter() {
    let Some(bench) = shared(0o777) else { return };
    for (name, signal) in [("TERM", 15), ("HUP", 1)] {
        // Reading from a named pipe that has no writer blocks, which keeps `solve` running until it is
        // signalled.
        bench.shell("rm -f pipe; mkfifo -m 666 pipe").good();
        let mut child = without_threads(&bench, "solve pipe -o out");
        while !bench.files().iter().any(|name| name.starts_with(".gridrush-")) {
            assert!(child.try_wait().unwrap().is_none());
        }
        // The temporary file is created while a lock is held, so wait until the process is asleep on the pipe
        // before sending the signal.
        while !fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap().contains(") S ") {}
        bench.shell(&format!("kill -{name} {}", child.id())).good();
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(bench.files(), ["data", "gridrush", "pipe"]);
    }
}

#[test]
fn a_truncation_is_still_reported() {
    let Some(bench) = shared(0o777) else { return };
    bench.write("data", "1 2\nSF\n".repeat(300_000));
    let mut child = without_threads(&bench, "solve data --format jsonl");
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 2]).unwrap();
    File::options().write(true).open(bench.path("data")).unwrap().set_len(700).unwrap();
    finished(child).refused("truncated while it was being read");
}

#[test]
fn anothers_file_keeps_its_owner_and_in_a_sticky_folder_is_refused_before_the_work() {
    for (mode, is_sticky) in [(0o777, false), (0o1777, true)] {
        let Some(bench) = shared(mode) else { return };
        bench.write("out", "old");
        chown(bench.path("out"), Some(USER + 1), None).unwrap();
        fs::set_permissions(bench.path("out"), Permissions::from_mode(0o666)).unwrap();
        bench.write("data", if is_sticky { "1 1\n?\n" } else { "1 2\nSF\n" });
        let ran = finished(as_user(&bench, "./gridrush solve data -o out"));
        _ = if is_sticky { ran.refused("cannot write out") } else { ran.good() };
        assert_eq!(bench.read("out"), if is_sticky { "old" } else { "1\n" });
        assert_eq!((bench.path("out").metadata().unwrap().uid(), bench.files().len()), (USER + 1, 3));
    }
}

/// Runs a shell script in a new PID namespace with its own `/proc`, as in a container. The session leader is
/// outside the namespace, so the script's session ID and process group ID are both 0.
fn in_container(bench: &Workbench, script: &str) -> Option<Ran> {
    let run = |script: &str| {
        assert_cmd::Command::new("unshare")
            .args(["--pid", "--kill-child", "--mount-proc", "sh", "-c", script, BINARY])
            .current_dir(bench.path(""))
            .timeout(Duration::from_secs(120))
            .output()
    };
    if !run("true").is_ok_and(|output| output.status.success()) {
        return skipped("making a PID namespace takes root");
    }
    Some(run(script).unwrap().into())
}

#[test]
fn programs_are_measured_and_ended_where_the_session_id_is_0() {
    let script = r#"cut -d' ' -f6 /proc/self/stat; "$0" race 'setsid sleep 600 &' --rounds 2 >report 2>&1
                    cat /proc/[0-9]*/comm"#;
    let bench = Workbench::new();
    let Some(ran) = in_container(&bench, script) else { return };
    assert_eq!(ran.good(), "0\nsh\n");
    assert!(bench.read("report").contains("left the process"), "{}", bench.read("report"));
}

#[test]
fn a_signal_ends_the_run_where_the_session_id_is_0() {
    let script = r#"mkfifo pipe; "$0" solve pipe -o out &
                    until ls -A | grep -q gridrush; do sleep 0.01; done; kill $!; wait $!; echo $?"#;
    let bench = Workbench::new();
    let Some(ran) = in_container(&bench, script) else { return };
    assert_eq!(ran.good(), "143\n");
    assert_eq!(bench.files(), ["pipe"]);
}

/// Runs a shell script in which the folder `small` is a 256 KiB file system, and the command `fill` uses up
/// its free space.
fn with_small_disk(script: &str) -> Option<Ran> {
    let bench = Workbench::with("data", CLEAN);
    let mount = "mkdir -p small && mount -t tmpfs -o size=256k none small";
    let run = |script: &str| {
        Command::new("unshare")
            .args(["--mount", "sh", "-c", script, BINARY])
            .current_dir(bench.path(""))
            .output()
    };
    if !run(mount).is_ok_and(|output| output.status.success()) {
        return skipped("mounting a small disk takes root");
    }
    Some(
        run(&format!("{mount}; fill() {{ cat /dev/zero >small/filler 2>/dev/null; }}; {script}"))
            .unwrap()
            .into(),
    )
}

#[test]
fn a_run_that_found_its_disk_full_can_be_started_again_or_resumed() {
    const BENCH: &str = r#""$0" bench data --engine auto --rounds 1 --out small/run"#;
    for again in ["", "--resume"] {
        let Some(ran) = with_small_disk(&format!("fill; {BENCH}; rm small/filler; {BENCH} {again}")) else {
            return;
        };
        assert!(ran.err.contains("No space left"), "{}", ran.err);
        ran.good();
    }
}

#[test]
fn a_full_temporary_folder_is_named_and_no_variant_is_blamed() {
    const BENCH: &str = r#"TMPDIR="$PWD/small" "$0" bench data --engine auto --rounds 1 --out run --resume"#;
    let Some(ran) = with_small_disk(&format!("fill; {BENCH}; rm small/filler; {BENCH}")) else { return };
    assert!(ran.err.contains("/small: No space left") && !ran.err.contains(" is out"), "{}", ran.err);
    ran.good();
}

#[test]
fn a_linked_file_that_there_is_no_room_to_copy_into_loses_nothing() {
    let script = r#"echo old >small/out; ln small/out small/twin; "$0" generate queen-10 --rows 400 --cols 400 -o small/out
                    cat small/twin; cat small/.gridrush-* | wc -l"#;
    let Some(ran) = with_small_disk(script) else { return };
    assert!(ran.err.contains("the whole output is in"), "{}", ran.err);
    assert_eq!(ran.good(), "old\n402\n");
}
