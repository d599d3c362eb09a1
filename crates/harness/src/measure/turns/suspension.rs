//! Ctrl-Z. It reaches only the harness, which must not leave a program paused while it is itself.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGCONT, SIGTSTP};
use signal_hook::{flag, low_level};

/// Whether the harness may be suspended at once, and whether it has been asked to be.
static IS_FREE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static IS_ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static RESUMPTIONS: AtomicUsize = AtomicUsize::new(0);

/// How often the harness has gone on after a suspension. A measurement across one is void.
pub fn resumptions() -> usize {
    static LISTENING: Once = Once::new();
    // If this fails, Ctrl-Z acts as it always does, and a paused program stays so until the harness goes on.
    LISTENING.call_once(|| {
        // SAFETY: the action only adds to an atomic number.
        let _ = unsafe { low_level::register(SIGCONT, || _ = RESUMPTIONS.fetch_add(1, SeqCst)) };
        if !crate::command::is_signal_ignored(SIGTSTP) {
            let _ = flag::register(SIGTSTP, IS_ASKED.clone());
            let _ = flag::register_conditional_default(SIGTSTP, IS_FREE.clone());
        }
    });
    RESUMPTIONS.load(SeqCst)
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
        if self.is_asked() {
            let _ = low_level::raise(SIGTSTP);
        }
    }
}
