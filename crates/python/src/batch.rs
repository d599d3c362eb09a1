//! `solve` and `paths`: an answer or a path for each board of a batch.

use gridrush::{Cell, Error, Solver};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::boards::HeldBoards;
use crate::solvers::BatchCall;
use crate::{arrays, moves_or_minus_one};

/// The fewest moves on each board, as an int32 array with -1 for no path.
///
/// `boards` is a uint8 array (cases, rows, cols) of the cells' characters, or a list of boards. Each of those is its rows as
/// one string, as a list of strings, or as a uint8 array. A queen board or a maze is recognised from its cells, unless a `problem`
/// is given. King moves always need `problem="king"`.
#[pyfunction]
#[pyo3(signature = (boards, threads = 0, *, problem = None))]
pub fn solve<'py>(
    boards: &Bound<'py, PyAny>,
    threads: isize,
    problem: Option<&str>,
) -> PyResult<Bound<'py, PyArray1<i32>>> {
    let py = boards.py();
    let batch = HeldBoards::of(boards)?;
    let job = BatchCall::new(batch.boards(), threads, problem)?;
    let moves = arrays::empty(py, &[job.boards.len()])?;
    job.for_each_chunk(py, moves.try_readwrite()?.as_slice_mut()?, 1, |worker, mut cases, moves| {
        let submitted = cases.try_for_each(|case| worker.search(case, Solver::submit_flat));
        // Take the answers even after an error, because the next call reuses the solver.
        for (moves, answer) in moves.iter_mut().zip(worker.solver().take_answers()) {
            *moves = moves_or_minus_one(answer);
        }
        submitted
    })?;
    Ok(moves)
}

/// One shortest path for each board, or None. It is an int32 array (moves + 1, 2) of rows and columns, start first.
///
/// The arguments are those of `solve`. A queen's path holds the cells where she stops.
#[pyfunction]
#[pyo3(signature = (boards, threads = 0, *, problem = None))]
pub fn paths<'py>(
    boards: &Bound<'py, PyAny>,
    threads: isize,
    problem: Option<&str>,
) -> PyResult<Bound<'py, PyList>> {
    let py = boards.py();
    let batch = HeldBoards::of(boards)?;
    let job = BatchCall::new(batch.boards(), threads, problem)?;
    let mut found: Vec<FoundPath> = arrays::defaults(job.boards.len())?;
    job.for_each(py, &mut found, 1, |worker, case, found| {
        worker.search(case, |solver, cells, cols| found[0].keep(solver.path_flat(cells, cols)?))
    })?;
    FoundPath::into_list(py, found)
}

/// The rows and columns of a path, kept until the GIL is held again. It is empty if there is no path.
#[derive(Clone, Default)]
pub struct FoundPath(Vec<[i32; 2]>);

impl FoundPath {
    pub fn keep(&mut self, path: Option<&[Cell]>) -> Result<(), Error> {
        let path = path.unwrap_or_default();
        self.0
            .try_reserve_exact(path.len())
            .map_err(|_| Error::Output(std::io::ErrorKind::OutOfMemory.into()))?;
        self.0.extend(path.iter().map(|cell| [cell.row as i32, cell.col as i32]));
        Ok(())
    }

    /// A list with an array or None for each path.
    pub fn into_list(py: Python<'_>, paths: Vec<Self>) -> PyResult<Bound<'_, PyList>> {
        let list = PyList::empty(py);
        for Self(path) in paths {
            if path.is_empty() {
                list.append(py.None())?;
            } else {
                let array: Bound<'_, PyArray2<i32>> = arrays::empty(py, &[path.len(), 2])?;
                array.try_readwrite()?.as_slice_mut()?.copy_from_slice(path.as_flattened());
                list.append(array)?;
                py.check_signals()?;
            }
        }
        Ok(list)
    }
}
