//! What Linux tells about a child: times, faults, memory and hardware events.
#![allow(unsafe_code)]

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::counters::Hardware;
use crate::measure::Resident;
use crate::record::Usage;

/// The kernel keeps no peak of anonymous memory, so it is looked at: soon, and then ever more rarely.
const FIRST_LOOK: Duration = Duration::from_millis(2);
const RAREST_LOOK: Duration = Duration::from_millis(50);

/// Runs `process`, which must be the only child that this process ever has.
pub fn measure(mut process: Command) -> io::Result<(ExitStatus, Usage)> {
    // With a hook, std uses `fork`. After its usual `vfork`, our own code's pages would count as the child's.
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

    // SAFETY: `rusage` may be all zeros, and the call only fills it in.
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

/// The most that was seen before `ended` hung up.
fn watch_anonymous_memory(pid: u32, ended: &Receiver<()>) -> Option<u64> {
    let mut most = None;
    let mut pause = FIRST_LOOK;
    while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        most = most.max(anonymous_memory(pid));
        pause = (pause * 3 / 2).min(RAREST_LOOK);
    }
    most
}

/// The anonymous memory of the largest process in the tree, as with the peak: the root may be only a shell.
fn anonymous_memory(pid: u32) -> Option<u64> {
    let own = Resident::parse(&fs::read_to_string(format!("/proc/{pid}/status")).ok()?)?.anonymous;
    let children = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
    children.split_whitespace().filter_map(|child| anonymous_memory(child.parse().ok()?)).chain([own]).max()
}
