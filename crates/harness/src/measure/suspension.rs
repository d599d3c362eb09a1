//! Handles Ctrl-Z (SIGTSTP). The signal reaches only the harness, so the harness kills the programs being
//! measured before it suspends itself. Otherwise they would keep running, or stay stopped if the harness had
//! paused them.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

/// `IS_FREE` is true while Ctrl-Z may suspend the harness immediately. `IS_ASKED` is set when Ctrl-Z is
/// pressed.
static IS_FREE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static IS_ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static RESUMPTIONS: AtomicUsize = AtomicUsize::new(0);

/// Returns how many times the harness has been resumed after a suspension. A measurement is invalid if this
/// number changes while it is being taken.
pub fn resumptions() -> usize {
    #[cfg(unix)]
    listen();
    RESUMPTIONS.load(SeqCst)
}

/// Installs the signal handlers on the first call. If that fails, Ctrl-Z keeps its default behaviour and
/// suspends only the harness.
#[cfg(unix)]
fn listen() {
    use signal_hook::consts::{SIGCONT, SIGTSTP};
    use signal_hook::{flag, low_level};

    static LISTENING: std::sync::Once = std::sync::Once::new();
    LISTENING.call_once(|| {
        // SAFETY: the handler only increments an atomic counter.
        let _ = unsafe { low_level::register(SIGCONT, || _ = RESUMPTIONS.fetch_add(1, SeqCst)) };
        if !crate::command::is_signal_ignored(SIGTSTP) {
            let _ = flag::register(SIGTSTP, IS_ASKED.clone());
            let _ = flag::register_conditional_default(SIGTSTP, IS_FREE.clone());
        }
    });
}

/// A guard that defers Ctrl-Z. If Ctrl-Z is pressed while the guard exists, the harness is suspended when the
/// guard is dropped.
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
