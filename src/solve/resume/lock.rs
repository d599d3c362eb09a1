//! Keeps two runs from writing the same answers.
//!
//! The lock is on a file of its own. On Windows, a lock on the answers would also keep this process's other handles from them.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use same_file::Handle;

/// A locked file, which is removed when this is dropped. One that a killed run has left is no longer locked.
pub struct LockFile {
    path: PathBuf,
    _file: Handle,
}

impl LockFile {
    /// Gives `None` if another process holds the lock.
    pub fn acquire(path: PathBuf) -> io::Result<Option<Self>> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) if has_no_locks(&error) => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
        // The last holder may have removed the file between the opening and the locking.
        let file = Handle::from_file(file)?;
        let is_current = Handle::from_path(&path).is_ok_and(|current| current == file);
        Ok(is_current.then(|| Self { path, _file: file }))
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

/// Some network file systems have no locks, and can only be trusted.
fn has_no_locks(error: &io::Error) -> bool {
    error.kind() == ErrorKind::Unsupported
        || (cfg!(unix) && matches!(error.raw_os_error(), Some(libc::ENOLCK | libc::ENOTSUP)))
}
