//! Has the kernel kill a process group when this process dies, even by `kill -9`.
//!
//! A pipe can signal a group when its other end closes, and the signal can be chosen. Both ends stay here and
//! both are armed, so whichever the dying process closes first sets the other off.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsRawFd;

/// The libc crate lacks this command of `fcntl`.
const F_SETSIG: libc::c_int = 10;

/// Dropping it kills the group too.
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
