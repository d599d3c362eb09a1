//! Ctrl-Z. It reaches only the harness, which must first kill its programs, so that none goes on running or stays paused.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

/// Whether the harness may be suspended at once, and whether it has been asked to be.
static IS_FREE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static IS_ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static RESUMPTIONS: AtomicUsize = AtomicUsize::new(0);

/// How often the harness has gone on after a suspension. A measurement across one is void.
pub fn resumptions() -> usize {
    #[cfg(unix)]
    listen();
    RESUMPTIONS.load(SeqCst)
}

/// If this fails, Ctrl-Z acts as it always does, and suspends the harness alone.
#[cfg(unix)]
fn listen() {
    use signal_hook::consts::{SIGCONT, SIGTSTP};
    use signal_hook::{flag, low_level};

    static LISTENING: std::sync::Once = std::sync::Once::new();
    LISTENING.call_once(|| {
        // SAFETY: the action only adds to an atomic number.
        let _ = unsafe { low_level::register(SIGCONT, || _ = RESUMPTIONS.fetch_add(1, SeqCst)) };
        if !crate::command::is_signal_ignored(SIGTSTP) {
            let _ = flag::register(SIGTSTP, IS_ASKED.clone());
            let _ = flag::register_conditional_default(SIGTSTP, IS_FREE.clone());
        }
    });
}

/// Holds Ctrl-Z off until it is dropped.
pub struct Postponed(());

impl Postponed {
    pub fn new() -> Self {
        resumptions();
        IS_ASKED.store(false, SeqCst);
        IS_FREE.store(false, SeqCst);
        Self(())
    }

    pub fn is_asked(&self) -> bool {
        IS_ASKED.load(SeqCst)
    }
}

impl Drop for Postponed {
    fn drop(&mut self) {
        IS_FREE.store(true, SeqCst);
        #[cfg(unix)]
        if self.is_asked() {
            let _ = signal_hook::low_level::raise(libc::SIGTSTP);
        }
    }
}
