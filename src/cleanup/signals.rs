//! Cleans up after a signal, and then ends the process.
//!
//! Most signals only wake a thread, which is free to take locks, kill programs and remove folders. After an abort, and
//! where no thread can be started, the handler itself removes the temporary files, which is all that it can safely do.

#![allow(unsafe_code)]

use std::io;

use super::{temporary, truncation};

pub fn watch() {
    // If this fails, signals end the process as they always do, and only the cleaning up is lost.
    _ = start();
}

/// The locks that it returns keep new programs and temporary files out until the process ends.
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

    // What `nohup` has told the process to ignore stays ignored.
    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(|&signal| !is_signal_ignored(signal));
    let mut wanted = wanted.chain([SIGBUS]);
    // SAFETY: the default action involves no code of ours. It replaces the runtime's handler, which would
    // end the process before ours has acted.
    unsafe { libc::signal(SIGBUS, SIG_DFL) };
    // `abort` ends the process as soon as the handler returns, so there is no time for a thread.
    handle_at_once(SIGABRT)?;

    // The thread comes first, since a signal that is caught for nobody would be ignored.
    let (sender, handed_over) = std::sync::mpsc::channel::<Signals>();
    let watcher = std::thread::Builder::new().name("interrupts".into()).spawn(move || {
        let Ok(mut signals) = handed_over.recv() else { return };
        // Past a limit on file size, the write fails too, and is reported like any other.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _held = clean_up();
            end_by(signal);
        }
    });
    match watcher {
        Ok(_) => sender.send(Signals::new(wanted)?).map_err(io::Error::other),
        Err(_) => wanted.try_for_each(handle_at_once),
    }
}

/// Has the handler of `signal` remove the temporary files, unless the signal interrupts a change to their list.
#[cfg(unix)]
fn handle_at_once(signal: libc::c_int) -> io::Result<()> {
    let action = move || {
        if signal == libc::SIGXFSZ {
            return;
        }
        for path in temporary::PATHS.try_lock().iter().flat_map(|paths| paths.values()) {
            // SAFETY: the path is a C string, which the lock keeps alive.
            unsafe { libc::unlink(path.as_ptr()) };
        }
        end_by(signal);
    };
    // SAFETY: the action neither allocates nor waits, and calls only what a signal handler may.
    unsafe { signal_hook::low_level::register(signal, action) }.map(drop)
}

/// Ends the process: with a message and status 2 if the signal stands for a known error, and else as the signal asks. A
/// signal handler may call this.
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
    // SAFETY: the pointer and the length are those of a constant.
    unsafe { libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len()) };
    signal_hook::low_level::exit(2);
}
