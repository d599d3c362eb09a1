//! Measures a child process on Linux: times, page faults, memory and hardware events.
#![allow(unsafe_code)]

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::counters::Hardware;
use crate::measure::Resident;
use crate::record::Usage;

/// The kernel does not track the peak of anonymous memory, so a thread polls it. The first poll comes after
/// `FIRST_LOOK`, and the interval then grows up to `RAREST_LOOK`.
const FIRST_LOOK: Duration = Duration::from_millis(2);
const RAREST_LOOK: Duration = Duration::from_millis(50);

/// Runs `process` and returns its exit status and resource usage. It must be the only child that this process
/// ever has, because `getrusage` combines the figures of all children.
pub fn measure(mut process: Command) -> io::Result<(ExitStatus, Usage)> {
    // Install an empty hook to make std use `fork`. With its usual `vfork`, this process's code pages would
    // count towards the child's peak memory.
    // SAFETY: the hook does nothing.
    unsafe { process.pre_exec(|| Ok(())) };
    let hardware = Hardware::open();

    let began = Instant::now();
    let mut child = process.spawn()?;
    let pid = child.id();
    let (running, ended) = mpsc::channel();
    let watcher = thread::spawn(move || watch_anonymous_memory(pid, &ended));
    let status = child.wait()?;
    let wall = began.elapsed();
    drop(running);

    // SAFETY: all zeros is a valid `rusage`, and the call only writes to it.
    let used = unsafe {
        let mut used: libc::rusage = std::mem::zeroed();
        (libc::getrusage(libc::RUSAGE_CHILDREN, &mut used) == 0).then_some(used)
    };
    let nanoseconds = |time: libc::timeval| time.tv_sec as u64 * 1_000_000_000 + time.tv_usec as u64 * 1000;
    let usage = Usage {
        wall_ns: wall.as_nanos() as u64,
        user_ns: used.map(|used| nanoseconds(used.ru_utime)),
        system_ns: used.map(|used| nanoseconds(used.ru_stime)),
        peak_bytes: used.map(|used| used.ru_maxrss as u64 * 1024),
        anonymous_bytes: watcher.join().ok().flatten(),
        minor_faults: used.map(|used| used.ru_minflt as u64),
        major_faults: used.map(|used| used.ru_majflt as u64),
        counters: hardware.and_then(Hardware::read),
    };
    Ok((status, usage))
}

/// Polls the anonymous memory of `pid` until the sender of `ended` is dropped. Returns the largest value
/// seen.
fn watch_anonymous_memory(pid: u32, ended: &Receiver<()>) -> Option<u64> {
    let mut most = None;
    let mut pause = FIRST_LOOK;
    while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        most = most.max(anonymous_memory(pid));
        pause = (pause * 3 / 2).min(RAREST_LOOK);
    }
    most
}

/// Returns the anonymous memory of the largest process among `pid` and its descendants, since `pid` itself
/// may be only a shell. The kernel's figure for peak memory also refers to the largest process.
fn anonymous_memory(pid: u32) -> Option<u64> {
    let own = Resident::parse(&fs::read_to_string(format!("/proc/{pid}/status")).ok()?)?.anonymous;
    let children = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
    children.split_whitespace().filter_map(|child| anonymous_memory(child.parse().ok()?)).chain([own]).max()
}
