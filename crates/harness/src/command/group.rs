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

/// The process ID of the leader of every live `Group`.
static RUNNING: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// Kills every program that the harness has started. No new program can start until the returned guard is
/// dropped.
///
/// The code that handles this process's signals must call this function, because the terminal does not
/// deliver Ctrl-C to those programs.
pub fn kill_running() -> impl Sized {
    let running = running();
    running.iter().copied().for_each(kill_all);
    #[cfg(target_os = "linux")]
    orphans::kill(|_| true);
    running
}

/// Returns whether `signal` is ignored, as SIGHUP is when `nohup` starts the process. The caller must not
/// install a handler for such a signal.
#[cfg(unix)]
pub fn is_signal_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`. The new action is null, so the call only writes to `action`.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Restores the default action for SIGCHLD if this process inherited it as ignored. While SIGCHLD is ignored,
/// the kernel discards the exit status of every child.
#[cfg(unix)]
pub fn keep_exit_statuses() {
    if is_signal_ignored(libc::SIGCHLD) {
        // SAFETY: restoring the default action installs no handler, so none of our code runs on the signal.
        unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    }
}

fn running() -> MutexGuard<'static, BTreeSet<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A running program and its descendants, all of which are killed on drop. On Unix, the program's first
/// process (the leader) gets its own session and process group.
pub struct Group {
    leader: Child,
    /// The IDs of the children that the harness already had when the program started. These cannot be the
    /// program's descendants.
    #[cfg(target_os = "linux")]
    older: Vec<u32>,
    /// Kills the group if the harness dies. `None` if that could not be set up, as in some sandboxes. The
    /// group then survives the harness only if the harness is killed with `kill -9`.
    #[cfg(target_os = "linux")]
    _tether: Option<super::tether::Tether>,
}

impl Group {
    pub fn spawn(mut process: Command) -> io::Result<Self> {
        // Start the program in a new session, which has no controlling terminal. As a background process
        // group in the harness's session, the program would be stopped if it accessed the terminal.
        #[cfg(unix)]
        // SAFETY: the hook makes one system call, and neither allocates nor locks.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut process, || {
                Ok(rustix::process::setsid().map(drop)?)
            })
        };
        // Take the lock before spawning, so that `kill_running` cannot miss a program that has just started.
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

    /// Waits up to `timeout` for the leader to exit. Returns its status, or `None` if it is still running.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<ExitStatus>> {
        self.leader.wait_timeout(timeout)
    }

    /// Waits for the leader to exit, without reaping it. Its process ID therefore cannot be reused until the
    /// group is dropped.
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

    /// Returns the name of a descendant that is still running after the leader has exited. Always returns
    /// `None` on systems other than Linux.
    #[cfg(target_os = "linux")]
    pub fn leftover(&self) -> Option<String> {
        /// How long to wait before checking again. The delay lets a helper process notice that its parent has
        /// exited, and lets a newly forked process get its own name.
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

    /// Returns whether `child`, a child of the harness, is a descendant of this program. If `child` has
    /// started its own session, its origin is unknown. It then counts as a descendant if it appeared while
    /// the program was running.
    #[cfg(target_os = "linux")]
    fn owns(&self, child: &orphans::Child, running: &BTreeSet<u32>) -> bool {
        child.session == self.id() || !(running.contains(&child.session) || self.older.contains(&child.id))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // On Windows, descendants can be found only while the leader is alive.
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
