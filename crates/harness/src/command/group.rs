//! A child process and all its descendants, which are killed together.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use wait_timeout::ChildExt;

#[cfg(target_os = "linux")]
use super::orphans;

/// The leaders of all groups that exist.
static RUNNING: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// Kills every program that the harness has started. Ctrl-C does not reach them from the terminal, so whoever handles the
/// process's signals must call this. While the result is held, no new program starts.
pub fn kill_running() -> impl Sized {
    let running = running();
    running.iter().copied().for_each(kill_all);
    #[cfg(target_os = "linux")]
    orphans::kill(|_| true);
    running
}

/// Whether the process was started with this signal ignored, as `nohup` does. It must then get no handler.
#[cfg(unix)]
pub fn is_signal_ignored(signal: libc::c_int) -> bool {
    // SAFETY: `sigaction` may be all zeros, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Undoes an ignored SIGCHLD, which a process inherits from its parent. With it, the kernel discards every child's exit status.
#[cfg(unix)]
pub fn keep_exit_statuses() {
    if is_signal_ignored(libc::SIGCHLD) {
        // SAFETY: the default action involves no code of ours.
        unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    }
}

fn running() -> MutexGuard<'static, BTreeSet<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A program, which on Unix leads a session and a process group of its own. Dropping it kills all its descendants.
pub struct Group {
    leader: Child,
    /// The harness's children from before the program started. None of them descends from it.
    #[cfg(target_os = "linux")]
    older: Vec<u32>,
    /// A sandbox may not allow it, and then only `kill -9` leaves the group behind.
    #[cfg(target_os = "linux")]
    _tether: Option<super::tether::Tether>,
}

impl Group {
    pub fn spawn(mut process: Command) -> io::Result<Self> {
        // A new session has no terminal. In a background group of ours, a program that touched the terminal would be stopped.
        #[cfg(unix)]
        // SAFETY: the hook makes one system call, and neither allocates nor locks.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut process, || {
                Ok(rustix::process::setsid().map(drop)?)
            })
        };
        // The lock comes first, so that `kill_running` cannot miss a program that has just started.
        let mut running = running();
        #[cfg(target_os = "linux")]
        let older = {
            orphans::adopt();
            orphans::children().iter().map(|child| child.id).collect()
        };
        let leader = process.spawn()?;
        running.insert(leader.id());
        drop(running);
        Ok(Self {
            #[cfg(target_os = "linux")]
            older,
            #[cfg(target_os = "linux")]
            _tether: super::tether::Tether::new(leader.id()).ok(),
            leader,
        })
    }

    pub fn id(&self) -> u32 {
        self.leader.id()
    }

    /// The leader's status, if it ends within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<ExitStatus>> {
        self.leader.wait_timeout(timeout)
    }

    /// Waits for the leader's end without reaping it. No other process can get its number until the group is dropped.
    #[cfg(unix)]
    pub fn wait_unreaped(&mut self) -> io::Result<ExitStatus> {
        use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
        let ended = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let status = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(Pid::from_child(&self.leader)), ended))?;
        let raw = status.and_then(|it| it.terminating_signal().or(it.exit_status().map(|code| code << 8)));
        Ok(std::os::unix::process::ExitStatusExt::from_raw(raw.ok_or(io::ErrorKind::InvalidData)?))
    }

    #[cfg(not(unix))]
    pub fn wait_unreaped(&mut self) -> io::Result<ExitStatus> {
        self.leader.wait()
    }

    /// The name of a descendant that still runs although the leader has ended. Only Linux can tell.
    #[cfg(target_os = "linux")]
    pub fn leftover(&self) -> Option<String> {
        /// A helper gets this long to notice that its parent has ended, and a new process to take its own name.
        const GRACE: Duration = Duration::from_millis(5);
        let find = || {
            let running = running();
            orphans::children().into_iter().find(|child| !child.is_ending && self.owns(child, &running))
        };
        find()?;
        std::thread::sleep(GRACE);
        Some(find()?.name)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn leftover(&self) -> Option<String> {
        None
    }

    /// Whether a child of the harness descends from this program. One that has made a session of its own does not show where
    /// it came from, and is taken to if it appeared while the program ran.
    #[cfg(target_os = "linux")]
    fn owns(&self, child: &orphans::Child, running: &BTreeSet<u32>) -> bool {
        child.session == self.id() || !(running.contains(&child.session) || self.older.contains(&child.id))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Windows finds the others only through a living leader.
        if cfg!(unix) || matches!(self.leader.try_wait(), Ok(None)) {
            kill_all(self.leader.id());
        }
        let _ = self.leader.kill();
        let mut running = running();
        let _ = self.leader.wait();
        running.remove(&self.leader.id());
        #[cfg(target_os = "linux")]
        orphans::reap(orphans::kill(|child| self.owns(child, &running)));
    }
}

#[cfg(unix)]
fn kill_all(leader: u32) {
    // SAFETY: `killpg` takes no pointer, and the group is the one that `spawn` made.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}

#[cfg(windows)]
fn kill_all(leader: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).output();
}
