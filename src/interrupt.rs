//! What happens when the process is told to stop: registered chores are done, and then it ends.
//!
//! A signal only wakes a thread, which is free to take locks and remove files.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

type Chores = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

static CHORES: Mutex<Chores> = Mutex::new(BTreeMap::new());

/// Holds a chore until it is dropped.
pub struct Guard(u64);

impl Drop for Guard {
    fn drop(&mut self) {
        chores().remove(&self.0);
    }
}

/// Makes something that must not outlive the process, such as a temporary file or a child, and registers
/// the chore that `undo` gives for it. No interrupt can come between the two.
pub fn guard<T, Chore: FnOnce() + Send + 'static>(
    make: impl FnOnce() -> io::Result<T>,
    undo: impl FnOnce(&T) -> Chore,
) -> io::Result<(T, Guard)> {
    watch();
    let mut chores = chores();
    let made = make()?;
    let key = chores.last_key_value().map_or(0, |(last, _)| last + 1);
    chores.insert(key, Box::new(undo(&made)));
    Ok((made, Guard(key)))
}

/// Until the guard is dropped, a bus error is reported with the names of those `files` that have shrunk.
pub fn watch_mapped(files: &[PathBuf]) -> io::Result<Guard> {
    let length = |file: &PathBuf| file.metadata().map_or(u64::MAX, |metadata| metadata.len());
    let mapped = files.iter().filter(|file| file.is_file());
    let lengths: Vec<_> = mapped.map(|file| (file.clone(), length(file))).collect();
    let report = move || {
        for (file, before) in lengths.iter().filter(|(file, before)| length(file) < *before) {
            let _ =
                writeln!(io::stderr(), "error: {file:?} has shrunk from {before} to {} bytes", length(file));
        }
    };
    Ok(guard(|| Ok(()), |()| report)?.1)
}

/// Starts watching for interrupts, and for the bus error of a mapped file that has been truncated.
fn watch() {
    static STARTED: Once = Once::new();
    // Without a watcher, signals end the process as they always do, and only the chores are lost.
    STARTED.call_once(|| drop(start()));
}

fn chores() -> MutexGuard<'static, Chores> {
    CHORES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does the chores, newest first. The lock that it returns keeps new ones out until the process ends.
fn tidy_up() -> MutexGuard<'static, Chores> {
    let mut chores = chores();
    std::mem::take(&mut *chores).into_values().rev().for_each(|chore| chore());
    chores
}

#[cfg(unix)]
fn start() -> io::Result<()> {
    use libc::{SIG_DFL, SIG_IGN, SIGBUS, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // SAFETY: `sigaction` may be all zeros, and with no new action the call only fills it in.
    let is_ignored = |signal| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == SIG_IGN
    };
    // SAFETY: the default action involves no code of ours. It replaces the runtime's handler, which would
    // end the process before the watcher has woken.
    unsafe { libc::signal(SIGBUS, SIG_DFL) };

    // What `nohup` has told the process to ignore stays ignored.
    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(wanted.chain([SIGBUS]))?;
    std::thread::Builder::new().name("interrupts".into()).spawn(move || {
        // Past a limit on file size, the write fails too, and is reported like any other.
        let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) else { return };
        let _closed = tidy_up();
        if signal == SIGBUS {
            let cause = "a mapped dataset was truncated while it was being read, or its disk failed";
            let _ = writeln!(io::stderr(), "error: {cause}; the answers are incomplete");
            signal_hook::low_level::exit(2);
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    })?;
    Ok(())
}

#[cfg(windows)]
fn start() -> io::Result<()> {
    ctrlc::set_handler(|| {
        let _closed = tidy_up();
        std::process::exit(130)
    })
    .map_err(io::Error::other)
}
