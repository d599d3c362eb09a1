//! Reports which memory-mapped file was truncated. Reading a truncated mapping raises SIGBUS, which does not
//! identify the file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use super::lock;

/// The files that may be memory-mapped, each with its length at the start of the run.
static WATCHED: Mutex<Vec<(PathBuf, u64)>> = Mutex::new(Vec::new());

pub fn watch(path: PathBuf, length: u64) {
    lock(&WATCHED).push((path, length));
}

/// Prints an error for each file in `WATCHED` that has shrunk since the run started.
pub(super) fn report() {
    for (path, before) in lock(&WATCHED).iter() {
        if let Some(now) = path.metadata().ok().map(|metadata| metadata.len()).filter(|now| now < before) {
            _ = writeln!(io::stderr(), "error: {path:?} has shrunk from {before} to {now} bytes");
        }
    }
}
