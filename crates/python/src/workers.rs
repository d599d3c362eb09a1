//! Shares a call's work out among threads, without the GIL.
//!
//! The threads last for one call. A pool that outlived it would be missing in a forked child, and whoever used it there
//! would wait for ever.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Work of fewer cells is over before the GIL would be worth giving up, and getting it back can take milliseconds.
const CELLS_WITH_GIL: usize = 1 << 12;
/// A thread takes about this many cells at a time. Less work than that is not worth a second thread.
const CHUNK_CELLS: usize = 1 << 17;

/// Python's signal handlers get to run this often.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

const MOST_THREADS: usize = 512;

/// How many threads a caller asks for, where 0 is one for each core.
pub fn thread_count(threads: isize) -> PyResult<usize> {
    let count = usize::try_from(threads).ok().filter(|&count| count <= MOST_THREADS);
    count.ok_or_else(|| {
        PyValueError::new_err(format!("threads must be from 0 to {MOST_THREADS}, not {threads}"))
    })
}

/// So many items, which have so many cells in all.
#[derive(Clone, Copy)]
pub struct SharedWork {
    pub items: usize,
    pub cells: usize,
    pub threads: usize,
}

impl SharedWork {
    /// Calls `task` for each item, with its number and its `per_item` results to fill in. Each thread has a state of its own.
    /// The error is that of the first item which fails, or of a signal handler.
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

    /// Does as [`run`](Self::run), with one call of `task` for each chunk of items.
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
        // Chunks are taken in order and always finished, so the first error is among those that are found.
        let work = |heed_signals: &mut dyn FnMut() -> PyResult<()>| {
            let mut state = state();
            loop {
                if has_failed.load(Ordering::Relaxed) {
                    return None;
                }
                let (first, results) = chunks.lock().unwrap_or_else(PoisonError::into_inner).next()?;
                let failure = match task(&mut state, first..first + results.len() / per_item, results) {
                    Ok(()) => heed_signals().err().map(|error| (None, error)),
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
                // Where no thread can be started, the caller does the work.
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
