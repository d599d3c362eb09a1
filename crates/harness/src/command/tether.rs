//! Makes the kernel kill a process group when this process dies, even if it dies from `kill -9`.
//!
//! With `O_ASYNC`, one end of a pipe sends a chosen signal to a process group when the other end is closed.
//! This process holds both ends, and configures both to send SIGKILL. Whichever end is closed first when the
//! process dies, the other end sends the signal.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsRawFd;

/// An `fcntl` command that the libc crate does not define.
const F_SETSIG: libc::c_int = 10;

/// A pipe that kills a process group when this process dies, or when the `Tether` is dropped.
pub struct Tether {
    _ends: (PipeReader, PipeWriter),
}

impl Tether {
    pub fn new(group: u32) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let settings = [
            (libc::F_SETOWN, -(group as libc::c_int)),
            (F_SETSIG, libc::SIGKILL),
            (libc::F_SETFL, libc::O_ASYNC),
        ];
        for end in [reader.as_raw_fd(), writer.as_raw_fd()] {
            for (command, value) in settings {
                // SAFETY: the descriptor is open, and each of these commands takes an integer.
                if unsafe { libc::fcntl(end, command, value) } == -1 {
                    return Err(io::Error::last_os_error());
                }
            }
        }
        Ok(Self { _ends: (reader, writer) })
    }
}
