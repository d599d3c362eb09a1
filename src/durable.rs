//! Flushes written files to disk.

use std::fs::File;
use std::io::{self, ErrorKind};

pub fn sync(file: &File) -> io::Result<()> {
    unless_unsupported(file.sync_data())
}

/// Treats "sync is not supported" as success. A file system that cannot sync, such as SMB on macOS, has still
/// accepted the written bytes.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    let is_unsupported = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
            || (cfg!(unix) && matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY)))
    };
    synced.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_sync_that_does_not_exist_is_forgiven() {
        let is_forgiven = |code| unless_unsupported(Err(io::Error::from_raw_os_error(code))).is_ok();
        assert_eq!([libc::ENOTSUP, libc::ENOTTY, libc::EINVAL, libc::ENOSYS].map(is_forgiven), [true; 4]);
        assert_eq!([libc::ENOSPC, libc::EIO, libc::EDQUOT].map(is_forgiven), [false; 3]);
    }
}
