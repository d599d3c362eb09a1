//! Divides a call's work among threads, which run without the GIL.
//!
//! Each call starts its own threads. A persistent pool would deadlock after `fork`, because the child process
//! inherits the pool but not its threads.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A call with fewer cells than this keeps the GIL. The work takes microseconds, and reacquiring the GIL can
/// take milliseconds.
const CELLS_WITH_GIL: usize = 1 << 12;
/// A thread takes a chunk of about this many cells at a time, but always at least one whole item. Less work
/// than that is not worth a second thread.
const CHUNK_CELLS: usize = 1 << 17;

/// The shortest interval at which a long call lets Python's signal handlers run. `SharedWork` checks for
/// signals only between chunks.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

const MOST_THREADS: usize = 512;

/// Validates the `threads` argument, in which 0 means one thread for each core.
pub fn thread_count(threads: isize) -> PyResult<usize> {
    let count = usize::try_from(threads).ok().filter(|&count| count <= MOST_THREADS);
    count.ok_or_else(|| {
        PyValueError::new_err(format!("threads must be from 0 to {MOST_THREADS}, not {threads}"))
    })
}

/// The size of a call's work: the number of items (boards or queries), and their total number of cells.
#[derive(Clone, Copy)]
pub struct SharedWork {
    pub items: usize,
    pub cells: usize,
    pub threads: usize,
}

impl SharedWork {
    /// Calls `task` for each item, with the item's index and its slice of `per_item` results to fill in.
    /// Each thread calls `state` once, to create the first argument of `task`. Returns the error of the
    /// lowest-numbered item that fails, or an exception raised by a signal handler.
    pub fn run<State, T: Send>(
        self,
        py: Python<'_>,
        results: &mut [T],
        per_item: usize,
        state: impl Fn() -> State + Sync,
        task: impl Fn(&mut State, usize, &mut [T]) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        self.run_chunks(py, results, per_item, state, |state, items, results| {
            items
                .enumerate()
                .try_for_each(|(index, item)| task(state, item, &mut results[index * per_item..][..per_item]))
        })
    }

    /// Like [`run`](Self::run), but calls `task` once for each chunk of items.
    pub fn run_chunks<State, T: Send>(
        self,
        py: Python<'_>,
        results: &mut [T],
        per_item: usize,
        state: impl Fn() -> State + Sync,
        task: impl Fn(&mut State, Range<usize>, &mut [T]) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        if self.cells < CELLS_WITH_GIL {
            return task(&mut state(), 0..self.items, results);
        }
        let size = (CHUNK_CELLS / (self.cells / self.items).max(1)).max(1);
        let chunks = Mutex::new((0..self.items).step_by(size).zip(results.chunks_mut(size * per_item)));
        let has_failed = AtomicBool::new(false);
        // Threads take chunks in order and finish each one, so they cannot miss the lowest-numbered error.
        let work = |check_signals: &mut dyn FnMut() -> PyResult<()>| {
            let mut state = state();
            loop {
                if has_failed.load(Ordering::Relaxed) {
                    return None;
                }
                let (first, results) = chunks.lock().unwrap_or_else(PoisonError::into_inner).next()?;
                let failure = match task(&mut state, first..first + results.len() / per_item, results) {
                    Ok(()) => check_signals().err().map(|error| (None, error)),
                    Err(error) => Some((Some(first), error)),
                };
                if failure.is_some() {
                    has_failed.store(true, Ordering::Relaxed);
                    return failure;
                }
            }
        };
        let failure = py.detach(|| {
            thread::scope(|scope| {
                // If no thread can be started, the calling thread does all the work.
                let spawn = |_| thread::Builder::new().spawn_scoped(scope, || work(&mut || Ok(()))).ok();
                let helpers: Vec<_> =
                    (1..self.threads_for(self.items.div_ceil(size))).map_while(spawn).collect();
                let mut due = Instant::now() + SIGNAL_INTERVAL;
                let own = work(&mut || {
                    if Instant::now() >= due {
                        Python::attach(|py| py.check_signals())?;
                        due = Instant::now() + SIGNAL_INTERVAL;
                    }
                    Ok(())
                });
                let theirs = helpers
                    .into_iter()
                    .map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
                theirs.chain([own]).flatten().min_by_key(|(first, _)| *first)
            })
        });
        failure.map_or(Ok(()), |(_, error)| Err(error))
    }

    fn threads_for(self, chunks: usize) -> usize {
        match (self.threads, chunks) {
            (_, 1) => 1,
            (0, _) => thread::available_parallelism().map_or(1, NonZeroUsize::get).min(chunks),
            (threads, _) => threads.min(chunks),
        }
    }
}
