//! A child and all that it starts, which live and die as one.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use wait_timeout::ChildExt;

/// The leaders of all groups that exist.
static RUNNING: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// Kills every program that the harness has started. Ctrl-C does not reach them from the terminal, so whoever handles the
/// process's signals must call this. While the result is held, no new program starts.
pub fn kill_running() -> impl Sized {
    let running = running();
    running.iter().copied().for_each(kill_all);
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

fn running() -> MutexGuard<'static, BTreeSet<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A process group, killed when dropped.
pub struct Group {
    leader: Child,
    /// A sandbox may not allow it, and then only `kill -9` leaves the group behind.
    #[cfg(target_os = "linux")]
    _tether: Option<super::tether::Tether>,
}

impl Group {
    pub fn spawn(mut process: Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut process, 0);
        // The lock comes first, so that `kill_running` cannot miss a program that has just started.
        let mut running = running();
        let leader = process.spawn()?;
        running.insert(leader.id());
        drop(running);
        Ok(Self {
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
}

impl Drop for Group {
    fn drop(&mut self) {
        // Windows finds the others only through a living leader.
        if cfg!(unix) || matches!(self.leader.try_wait(), Ok(None)) {
            kill_all(self.leader.id());
        }
        let _ = self.leader.kill();
        running().remove(&self.leader.id());
        let _ = self.leader.wait();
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
