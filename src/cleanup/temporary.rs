//! Temporary files and folders that are removed even if a signal ends the process.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::Context;
use tempfile::{NamedTempFile, TempDir};

use super::lock;

/// The temporary files and folders that exist. Each path is also kept as a C string, which a signal handler can use.
pub(super) static PATHS: Mutex<BTreeMap<PathBuf, CString>> = Mutex::new(BTreeMap::new());

/// Registers a temporary file or folder for removal on a signal. Dropping the guard cancels the registration.
pub struct Guard(PathBuf);

impl Drop for Guard {
    fn drop(&mut self) {
        lock(&PATHS).remove(&self.0);
    }
}

pub fn file(make: impl FnOnce() -> io::Result<NamedTempFile>) -> io::Result<(NamedTempFile, Guard)> {
    register(make)
}

pub fn folder() -> anyhow::Result<(TempDir, Guard)> {
    register(tempfile::tempdir).context("cannot make a temporary folder")
}

/// Runs `action`, and makes the signal thread's clean-up wait until it returns. `action` must not create or
/// drop a [`Guard`], which would deadlock.
pub fn uninterrupted<T>(action: impl FnOnce() -> T) -> T {
    let _held = lock(&PATHS);
    action()
}

/// Creates a file or folder with `make`, and registers it for removal. The lock is held during both steps, so
/// that signal clean-up cannot run between them.
fn register<T: AsRef<Path>>(make: impl FnOnce() -> io::Result<T>) -> io::Result<(T, Guard)> {
    let mut paths = lock(&PATHS);
    let made = make()?;
    let path = made.as_ref().to_owned();
    paths.insert(path.clone(), CString::new(path.as_os_str().as_encoded_bytes())?);
    Ok((made, Guard(path)))
}

/// Removes all registered files and folders. No new ones can be created while the returned lock is held.
pub(super) fn remove_all() -> MutexGuard<'static, impl Sized> {
    let paths = lock(&PATHS);
    for path in paths.keys() {
        _ = if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) };
    }
    paths
}
