//! A child and all that it starts, which live and die as one.
#![allow(unsafe_code)]

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::interrupt::{self, Guard};

/// A process group, killed when dropped. Ctrl-C does not reach it from the terminal, so an interrupt kills it too.
pub struct Group {
    leader: Child,
    _on_interrupt: Guard,
    /// A sandbox may not allow it, and then only `kill -9` leaves the group behind.
    #[cfg(target_os = "linux")]
    _tether: Option<super::tether::Tether>,
}

impl Group {
    pub fn spawn(mut process: Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut process, 0);
        let undo = |leader: &Child| {
            let id = leader.id();
            move || kill_all(id)
        };
        let (leader, _on_interrupt) = interrupt::guard(|| process.spawn(), undo)?;
        Ok(Self {
            #[cfg(target_os = "linux")]
            _tether: super::tether::Tether::new(leader.id()).ok(),
            leader,
            _on_interrupt,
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
