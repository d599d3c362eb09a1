//! What the binary does when it cannot run to its end: after a signal, a truncated mapped file or a failed allocation.

pub mod signals;
pub mod temporary;
pub mod truncation;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Cleaning up must go on after a panic, so a poisoned lock counts as an ordinary one.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
