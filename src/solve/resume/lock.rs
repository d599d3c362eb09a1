//! A lock that prevents two runs from writing the same output.
//!
//! The lock is taken on a separate file. On Windows, locking the answer file itself would also block this
//! process's other handles to that file.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use same_file::Handle;

/// An exclusively locked file, which is removed on drop. A killed run leaves the file behind, but the
/// operating system releases its lock.
pub struct LockFile {
    path: PathBuf,
    _file: Handle,
}

impl LockFile {
    /// Creates and locks the file. Returns `None` if another process holds the lock, or held it until just
    /// now and has removed the file.
    pub fn acquire(path: PathBuf) -> io::Result<Option<Self>> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) if has_no_locks(&error) => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
        // Check that `path` still refers to the locked file, because the previous holder may have removed it
        // between our `open` and `try_lock`.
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

/// Whether `error` means that the file system does not support locks, like some network file systems. The run
/// then proceeds without a lock.
fn has_no_locks(error: &io::Error) -> bool {
    error.kind() == ErrorKind::Unsupported
        || (cfg!(unix) && matches!(error.raw_os_error(), Some(libc::ENOLCK | libc::ENOTSUP)))
}
