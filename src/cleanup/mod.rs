//! Cleans up when the binary is stopped early by a signal, a truncated memory-mapped file or a failed
//! allocation.

pub mod signals;
pub mod temporary;
pub mod truncation;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex` even if it is poisoned, because clean-up must still work after a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
