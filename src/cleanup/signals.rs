//! Cleans up after a signal, and then ends the process.
//!
//! For most signals, the handler only wakes a dedicated thread, which can safely take locks, kill child
//! programs and remove folders. For SIGABRT, or if that thread cannot be started, the handler does the work
//! itself. In that case it removes the temporary files but leaves folders and child programs, because nothing
//! more is safe inside a signal handler.

#![allow(unsafe_code)]

use std::io;

use super::{temporary, truncation};

pub fn watch() {
    // Ignore errors. Without the handlers, signals still end the process, and only the clean-up is lost.
    _ = start();
}

/// Kills child programs, removes temporary files and reports truncated datasets. Hold the returned locks
/// until the process ends, so that no new programs or temporary files can be created.
fn clean_up() -> impl Sized {
    let programs = gridrush_harness::command::kill_running();
    let files = temporary::remove_all();
    truncation::report();
    (programs, files)
}

#[cfg(windows)]
fn start() -> io::Result<()> {
    ctrlc::set_handler(|| {
        let _held = clean_up();
        std::process::exit(130)
    })
    .map_err(io::Error::other)
}

#[cfg(unix)]
fn start() -> io::Result<()> {
    use gridrush_harness::command::is_signal_ignored;
    use libc::{SIG_DFL, SIGABRT, SIGBUS, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;

    // Do not handle signals that the process inherited as ignored, such as SIGHUP under `nohup`.
    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(|&signal| !is_signal_ignored(signal));
    let mut wanted = wanted.chain([SIGBUS]);
    // SAFETY: restoring the default action installs no handler of ours. This removes the Rust runtime's
    // SIGBUS handler, which would end the process before our handler could act.
    unsafe { libc::signal(SIGBUS, SIG_DFL) };
    // Clean up inside the handler for SIGABRT. `abort` ends the process as soon as the handler returns, so
    // another thread would have no time to act.
    handle_at_once(SIGABRT)?;

    // Start the thread before registering the signals. If they were registered and the thread then failed to
    // start, they would be caught and never acted on.
    let (sender, handed_over) = std::sync::mpsc::channel::<Signals>();
    let watcher = std::thread::Builder::new().name("interrupts".into()).spawn(move || {
        let Ok(mut signals) = handed_over.recv() else { return };
        // Ignore SIGXFSZ. A write past the file size limit also fails with an error, which is reported like
        // any other.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            // The signal must end the process even if the clean-up panics.
            let _held = std::panic::catch_unwind(clean_up);
            end_by(signal);
        }
    });
    match watcher {
        Ok(_) => sender.send(Signals::new(wanted)?).map_err(io::Error::other),
        Err(_) => wanted.try_for_each(handle_at_once),
    }
}

/// Installs a handler for `signal` that removes the temporary files itself and then ends the process. The
/// removal is skipped if the signal arrives while the list of files is locked. For SIGXFSZ the handler does
/// nothing.
#[cfg(unix)]
fn handle_at_once(signal: libc::c_int) -> io::Result<()> {
    let action = move || {
        if signal == libc::SIGXFSZ {
            return;
        }
        for path in temporary::PATHS.try_lock().iter().flat_map(|paths| paths.values()) {
            // SAFETY: `path` is a valid C string, and holding the lock keeps it alive.
            unsafe { libc::unlink(path.as_ptr()) };
        }
        end_by(signal);
    };
    // SAFETY: the handler neither allocates nor blocks, and calls only async-signal-safe functions.
    unsafe { signal_hook::low_level::register(signal, action) }.map(drop)
}

/// Ends the process because of `signal`. For SIGBUS, or SIGABRT after a failed allocation, prints a message
/// and exits with status 2. Otherwise performs the signal's default action. This function is safe to call
/// from a signal handler.
#[cfg(unix)]
fn end_by(signal: libc::c_int) {
    let message = match signal {
        libc::SIGBUS => {
            "error: a mapped dataset was truncated while it was being read, or its disk failed; the answers are \
             incomplete\n"
        }
        // Rust aborts when an allocation fails.
        libc::SIGABRT if crate::memory::has_run_out() => {
            "error: out of memory; raise the process's memory limit, or use fewer threads\n"
        }
        _ => return drop(signal_hook::low_level::emulate_default_handler(signal)),
    };
    // SAFETY: the pointer and the length describe a static string.
    unsafe { libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len()) };
    signal_hook::low_level::exit(2);
}
