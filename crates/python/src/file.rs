//! `solve_file` and `load_scenarios`: files of cases.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};

use gridrush::{Cell, Dataset, Error, Scenario};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::workers::{SIGNAL_INTERVAL, thread_count};
use crate::{arrays, errors, moves_or_minus_one, problem_named};

/// The fewest moves for each case of a dataset or a Moving AI .scen file, as an int32 array with -1 for no path.
///
/// The file may be in gzip or zstd. With `mmap` an uncompressed file is memory-mapped, which is faster, but the system kills the process if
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
    // Solve on another thread. Python runs signal handlers only on the main thread, which polls for them below.
    let (sender, outcome) = mpsc::channel();
    let is_abandoned = Arc::new(AtomicBool::new(false));
    let watched = is_abandoned.clone();
    std::thread::Builder::new().spawn(move || sender.send(collect(dataset, &watched)))?;
    let Solved { moves, warnings } = py.detach(move || {
        loop {
            match outcome.recv_timeout(SIGNAL_INTERVAL) {
                Ok(solved) => return solved.map_err(errors::of_run),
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
    warnings.iter().try_for_each(|warning| errors::warn(py, warning))?;
    Ok(PyArray1::from_vec(py, moves))
}

struct Solved {
    moves: Vec<i32>,
    warnings: Vec<String>,
}

fn collect(dataset: Dataset, is_abandoned: &AtomicBool) -> Result<Solved, Error> {
    let mut moves = Vec::new();
    let mut warnings = Vec::new();
    dataset.for_each_with_warnings(
        |answer| {
            if is_abandoned.load(Ordering::Relaxed) {
                return Err(io::ErrorKind::Interrupted.into());
            }
            moves.try_reserve(1)?;
            moves.push(moves_or_minus_one(answer.moves));
            Ok(())
        },
        |warning| warnings.push(warning.to_owned()),
    )?;
    Ok(Solved { moves, warnings })
}

type EndsArray<'py> = Bound<'py, PyArray2<i32>>;

/// The starts and the goals of a Moving AI .scen file, as two int32 arrays (n, 2) of rows and columns.
///
/// All scenarios must be on one map, which `Map.load` reads. `solve_file` also takes a file that names several maps.
#[pyfunction]
pub fn load_scenarios(py: Python<'_>, path: PathBuf) -> PyResult<(EndsArray<'_>, EndsArray<'_>)> {
    let scenarios = py.detach(|| Scenario::load_all(&path)).map_err(errors::of_run)?;
    if let Some(other) = scenarios.iter().find(|scenario| scenario.map != scenarios[0].map) {
        return Err(PyValueError::new_err(format!(
            "{} names the maps {:?} and {:?}; solve_file answers scenarios on several maps",
            path.display(),
            scenarios[0].map,
            other.map
        )));
    }
    let array_of = |end: fn(&Scenario) -> Cell| -> PyResult<EndsArray<'_>> {
        let array = arrays::empty(py, &[scenarios.len(), 2])?;
        let pairs = scenarios.iter().map(end).flat_map(|cell| [cell.row, cell.col]);
        for (number, index) in array.try_readwrite()?.as_slice_mut()?.iter_mut().zip(pairs) {
            *number = i32::try_from(index).map_err(|_| {
                PyValueError::new_err(format!("{}: no map has a row or column {index}", path.display()))
            })?;
        }
        Ok(array)
    };
    Ok((array_of(|scenario| scenario.start)?, array_of(|scenario| scenario.goal)?))
}
