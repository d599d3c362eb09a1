//! `solve_file`: the answers to a dataset on the disk.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};

use gridrush::{Dataset, Error};
use numpy::PyArray1;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::workers::{SIGNAL_INTERVAL, thread_count};
use crate::{errors, moves_or_minus_one, problem_named};

/// The fewest moves for each case of a dataset or a Moving AI .scen file, as an int32 array with -1 for no path.
///
/// The file may be in gzip or zstd. With `mmap` a plain one is mapped, which is faster, but the system ends the process if
/// another program truncates the file meanwhile.
#[pyfunction]
#[pyo3(signature = (path, threads = 0, *, problem = None, mmap = false))]
pub fn solve_file<'py>(
    py: Python<'py>,
    path: PathBuf,
    threads: isize,
    problem: Option<&str>,
    mmap: bool,
) -> PyResult<Bound<'py, PyArray1<i32>>> {
    let mut dataset = Dataset::from_path(path).threads(thread_count(threads)?);
    if let Some(name) = problem {
        dataset = dataset.problem(problem_named(name)?);
    }
    let dataset = if mmap { dataset } else { dataset.unmapped() };
    // Signal handlers run only on the main thread, so that one must be free to look at them.
    let ((sender, outcome), is_abandoned) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
    let watched = is_abandoned.clone();
    std::thread::Builder::new().spawn(move || sender.send(collect(dataset, &watched)))?;
    let moves = py.detach(move || {
        loop {
            match outcome.recv_timeout(SIGNAL_INTERVAL) {
                Ok(moves) => return moves.map_err(errors::of_run),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the solver has panicked"));
                }
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals())
                        .inspect_err(|_| is_abandoned.store(true, Ordering::Relaxed))?;
                }
            }
        }
    })?;
    Ok(PyArray1::from_vec(py, moves))
}

fn collect(dataset: Dataset, is_abandoned: &AtomicBool) -> Result<Vec<i32>, Error> {
    let mut moves = Vec::new();
    dataset.for_each(|answer| {
        if is_abandoned.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        moves.try_reserve(1)?;
        moves.push(moves_or_minus_one(answer.moves));
        Ok(())
    })?;
    Ok(moves)
}
