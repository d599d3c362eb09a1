//! What happens when the process is told to stop: registered chores are done, and then it ends.
//!
//! A signal only wakes a thread, which is free to take locks and remove files. Where no thread can be
//! started, the handler itself removes the temporary files, which is all that it can safely do.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::CString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use tempfile::{NamedTempFile, TempDir};

struct Chore {
    action: Box<dyn FnOnce() + Send>,
    /// The file that the action removes, in the form that a signal handler can use.
    #[cfg_attr(not(unix), expect(dead_code))]
    file: Option<CString>,
}

type Chores = BTreeMap<u64, Chore>;

static CHORES: Mutex<Chores> = Mutex::new(BTreeMap::new());

/// Holds a chore until it is dropped.
pub struct Guard(u64);

impl Drop for Guard {
    fn drop(&mut self) {
        chores().remove(&self.0);
    }
}

/// Makes something that must not outlive the process, such as a child, and registers the action that `undo`
/// gives for it. No interrupt can come between the two.
pub fn guard<T, Action: FnOnce() + Send + 'static>(
    make: impl FnOnce() -> io::Result<T>,
    undo: impl FnOnce(&T) -> Action,
) -> io::Result<(T, Guard)> {
    register(make, |made| Chore { action: Box::new(undo(made)), file: None })
}

/// Makes a temporary file that an interrupt removes too.
pub fn temporary_file(
    make: impl FnOnce() -> io::Result<NamedTempFile>,
) -> io::Result<(NamedTempFile, Guard)> {
    register(make, |made| {
        let path = made.path().to_owned();
        let file = CString::new(path.as_os_str().as_encoded_bytes()).ok();
        Chore { action: Box::new(move || drop(std::fs::remove_file(path))), file }
    })
}

/// Makes a temporary folder that an interrupt removes too.
pub fn temporary_folder() -> io::Result<(TempDir, Guard)> {
    guard(tempfile::tempdir, |folder| {
        let path = folder.path().to_owned();
        move || drop(std::fs::remove_dir_all(path))
    })
}

/// Runs `action`, which must neither make nor drop a guard. An interrupt takes effect only after it.
pub fn postponed<T>(action: impl FnOnce() -> T) -> T {
    let _closed = chores();
    action()
}

fn register<T>(
    make: impl FnOnce() -> io::Result<T>,
    chore: impl FnOnce(&T) -> Chore,
) -> io::Result<(T, Guard)> {
    watch();
    let mut chores = chores();
    let made = make()?;
    let key = chores.last_key_value().map_or(0, |(last, _)| last + 1);
    chores.insert(key, chore(&made));
    Ok((made, Guard(key)))
}

/// Until the guard is dropped, a bus error is reported with the names of those `files` that have shrunk.
pub fn watch_mapped(files: &[PathBuf]) -> io::Result<Guard> {
    let length = |file: &Path| file.metadata().map_or(u64::MAX, |metadata| metadata.len());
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
    // If even that fails, signals end the process as they always do, and only the chores are lost.
    STARTED.call_once(|| drop(start()));
}

fn chores() -> MutexGuard<'static, Chores> {
    CHORES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does the chores, newest first. The lock that it returns keeps new ones out until the process ends.
fn tidy_up() -> MutexGuard<'static, Chores> {
    let mut chores = chores();
    std::mem::take(&mut *chores).into_values().rev().for_each(|chore| (chore.action)());
    chores
}

#[cfg(unix)]
pub(crate) fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: `sigaction` may be all zeros, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(unix)]
fn start() -> io::Result<()> {
    use libc::{SIG_DFL, SIGBUS, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // What `nohup` has told the process to ignore stays ignored.
    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(|&signal| !is_ignored(signal));
    let wanted = wanted.chain([SIGBUS]);
    // SAFETY: the default action involves no code of ours. It replaces the runtime's handler, which would
    // end the process before ours has acted.
    unsafe { libc::signal(SIGBUS, SIG_DFL) };

    // The thread comes first, since a signal that is caught for nobody would be ignored.
    let (sender, handed_over) = std::sync::mpsc::channel::<signal_hook::iterator::Signals>();
    let watcher = std::thread::Builder::new().name("interrupts".into()).spawn(move || {
        let Ok(mut signals) = handed_over.recv() else { return };
        // Past a limit on file size, the write fails too, and is reported like any other.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _closed = tidy_up();
            end_by(signal);
        }
    });
    if watcher.is_ok() {
        return sender.send(signal_hook::iterator::Signals::new(wanted)?).map_err(io::Error::other);
    }
    for signal in wanted {
        let action = move || {
            if signal != SIGXFSZ {
                remove_files_at_once();
                end_by(signal);
            }
        };
        // SAFETY: the action neither allocates nor waits, and calls only what a signal handler may.
        unsafe { signal_hook::low_level::register(signal, action)? };
    }
    Ok(())
}

/// Removes the temporary files from within a signal handler, unless the signal fell into a change of them.
#[cfg(unix)]
fn remove_files_at_once() {
    for file in CHORES.try_lock().iter().flat_map(|chores| chores.values()).filter_map(|it| it.file.as_ref())
    {
        // SAFETY: the name is a C string, which the lock keeps alive.
        unsafe { libc::unlink(file.as_ptr()) };
    }
}

/// Ends the process as the signal asks. A signal handler may call this.
#[cfg(unix)]
fn end_by(signal: libc::c_int) {
    const TRUNCATED: &str = "error: a mapped dataset was truncated while it was being read, or its disk failed; \
                             the answers are incomplete\n";
    if signal == libc::SIGBUS {
        // SAFETY: the pointer and the length are those of a constant.
        unsafe { libc::write(libc::STDERR_FILENO, TRUNCATED.as_ptr().cast(), TRUNCATED.len()) };
        signal_hook::low_level::exit(2);
    }
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

#[cfg(windows)]
fn start() -> io::Result<()> {
    ctrlc::set_handler(|| {
        let _closed = tidy_up();
        std::process::exit(130)
    })
    .map_err(io::Error::other)
}
