//! A child and all that it starts, which live and die as one.
#![allow(unsafe_code)]

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use wait_timeout::ChildExt;

/// A process group, killed when dropped.
pub struct Group {
    leader: Child,
}

impl Group {
    pub fn spawn(mut process: Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut process, 0);
        Ok(Self { leader: process.spawn()? })
    }

    /// The leader's status, if it ends within `patience`.
    pub fn wait(&mut self, patience: Duration) -> io::Result<Option<ExitStatus>> {
        self.leader.wait_timeout(patience)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        // SAFETY: `killpg` takes no pointer, and the group is the one that `spawn` made.
        unsafe {
            libc::killpg(self.leader.id() as libc::pid_t, libc::SIGKILL);
        }
        #[cfg(windows)]
        if matches!(self.leader.try_wait(), Ok(None)) {
            let _ =
                Command::new("taskkill").args(["/F", "/T", "/PID", &self.leader.id().to_string()]).output();
        }
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}
