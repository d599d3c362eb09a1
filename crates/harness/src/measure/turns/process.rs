//! A running program that can be paused and resumed, and that reports its resource usage when it ends.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::OwnedFd;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, Signal, kill_process_group, pidfd_open};

use super::tree::Tree;
use super::{Survey, Watched, Writes};
use crate::command::{Ending, RunLimits, Running};

/// How long `await_pause` sleeps between checks. Sleeping frees the core for the threads that have yet to
/// stop.
const STOPPING: Duration = Duration::from_micros(20);

pub struct Process {
    running: Running,
    leader: Pid,
    /// Becomes readable when the leader (the program's first process) exits.
    pidfd: OwnedFd,
    pub tree: Tree,
    /// The wall-clock time for which the program has run, excluding pauses.
    pub wall: Duration,
}

impl Process {
    pub fn start(command: Command, limits: RunLimits) -> io::Result<Self> {
        let running = Running::start(command, limits)?;
        let leader = Pid::from_raw(running.id() as i32).ok_or(Errno::SRCH)?;
        let pidfd = pidfd_open(leader, PidfdFlags::empty())?;
        let tree = Tree::new(running.id());
        Ok(Self { running, leader, pidfd, tree, wall: Duration::ZERO })
    }

    pub fn resume(&self) -> io::Result<()> {
        Ok(kill_process_group(self.leader, Signal::CONT)?)
    }

    pub fn pause(&self) -> io::Result<()> {
        Ok(kill_process_group(self.leader, Signal::STOP)?)
    }

    /// Waits up to `timeout` for all threads to stop after `pause`. A thread that is running in the kernel
    /// stops only when it has finished its work there.
    pub fn await_pause(&self, timeout: Duration) {
        let began = Instant::now();
        while self.tree.is_running() && began.elapsed() < timeout {
            std::thread::sleep(STOPPING);
        }
    }

    /// Waits until the program's first process exits or `deadline` passes. Returns whether the process has
    /// exited.
    pub fn ends_by(&self, deadline: Instant) -> io::Result<bool> {
        loop {
            let left = Timespec::try_from(deadline.saturating_duration_since(Instant::now()));
            match poll(&mut [PollFd::new(&self.pidfd, PollFlags::IN)], left.ok().as_ref()) {
                Err(Errno::INTR) => {}
                ready => return Ok(ready? > 0),
            }
        }
    }

    /// Returns `TimedOut` or `Flooded` if the program has exceeded its time limit or its output limit.
    pub fn breach(&self) -> io::Result<Option<Ending>> {
        self.running.breach(self.wall)
    }

    /// Reaps the program and returns its results. If `breach` is `Some`, the program has exceeded a limit and
    /// is killed. Otherwise it must already have exited.
    pub fn finish(mut self, breach: Option<Ending>) -> io::Result<Watched> {
        let (cpu, peak_bytes) = if breach.is_some() { (Duration::ZERO, 0) } else { self.usage()? };
        let ending = match breach {
            Some(breach) => breach,
            None => self.running.wait(Duration::ZERO)?.ok_or(Errno::CHILD)?,
        };
        let survey = Survey {
            wall: self.wall,
            cpu,
            seen_cpu: self.tree.seen_cpu(),
            side_cpu: self.tree.side_cpu(cpu),
            peak_bytes,
            anonymous_bytes: self.tree.anonymous_bytes,
            activity: self.tree.activity,
            writes: Writes::default(),
        };
        Ok(Watched { finished: self.running.finish(ending)?, survey })
    }

    /// Returns the CPU time and peak memory (in bytes) of the exited leader, including the children that it
    /// waited for.
    fn usage(&self) -> io::Result<(Duration, u64)> {
        // Use the raw `waitid` system call. Unlike the libc wrapper, it has a fifth argument that returns the
        // resource usage, and `WNOWAIT` leaves the process to be reaped later.
        // SAFETY: all zeros is valid for both structures, and the call only writes to them.
        let (result, used) = unsafe {
            let (mut info, mut used): (libc::siginfo_t, libc::rusage) = std::mem::zeroed();
            let leader = self.running.id();
            let flags = libc::WEXITED | libc::WNOWAIT;
            (libc::syscall(libc::SYS_waitid, libc::P_PID, leader, &raw mut info, flags, &raw mut used), used)
        };
        if result == -1 {
            return Err(io::Error::last_os_error());
        }
        let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        Ok((time(used.ru_utime) + time(used.ru_stime), used.ru_maxrss as u64 * 1024))
    }
}
