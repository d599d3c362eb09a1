//! `solve`, `paths` and `distances`: one result for each board of a batch.

use std::cell::Cell;

use gridrush::{Error, Problem, Solver};
use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::boards::{Batch, Boards};
use crate::workers::{Work, thread_count};
use crate::{arrays, errors, moves_or_minus_one, problem_named};

/// A solver that has seen a larger board is not kept, so that its memory is given back.
const KEPT_CELLS: usize = 1 << 22;

thread_local! {
    /// The last call's solver, whose warm scratch is what makes a call for one small board quick.
    static SPARE: Cell<Option<(Option<Problem>, Box<Solver>)>> = const { Cell::new(None) };
}

/// The fewest moves on each board, as an int32 array with -1 for no path.
///
/// `boards` is a uint8 array (cases, rows, cols) of the cells' characters, or a list of boards. Each of those is its rows as
/// one string, as a list of strings, or as a uint8 array. Its problem is recognised from its cells, unless one is given.
#[pyfunction]
#[pyo3(signature = (boards, threads = 0, *, problem = None))]
pub fn solve<'py>(
    boards: &Bound<'py, PyAny>,
    threads: isize,
    problem: Option<&str>,
) -> PyResult<Bound<'py, PyArray1<i32>>> {
    let (py, batch) = (boards.py(), Batch::of(boards)?);
    let boards = batch.boards();
    let moves = arrays::empty(py, &[boards.len()])?;
    let problem = problem.map(problem_named).transpose()?;
    let work = Work { items: boards.len(), cells: boards.cells(), threads: thread_count(threads)? };
    work.run_chunks(
        py,
        moves.try_readwrite()?.as_slice_mut()?,
        1,
        || (Borrowed::for_problem(problem), Vec::new()),
        |(borrowed, buffer), mut cases, moves| {
            let submitted = cases.try_for_each(|case| {
                let (cells, cols) = boards.get(case, buffer)?;
                borrowed
                    .solver_for(cells.len())
                    .submit_flat(cells, cols)
                    .map_err(|error| errors::of_board(error, Some(case)))
            });
            // The solver is kept for the next call, so its answers are taken after an error too.
            for (moves, answer) in moves.iter_mut().zip(borrowed.solver_for(0).take_answers()) {
                *moves = moves_or_minus_one(answer);
            }
            submitted
        },
    )?;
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
    let (py, batch) = (boards.py(), Batch::of(boards)?);
    let (boards, mut found) = (batch.boards(), Vec::<Vec<i32>>::new());
    arrays::reserve(&mut found, boards.len())?;
    found.resize(boards.len(), Vec::new());
    for_each(py, (&boards, threads, problem), (&mut found, 1), |solver, cells, cols, found| {
        let path = solver.path_flat(cells, cols)?.unwrap_or_default();
        found[0]
            .try_reserve_exact(2 * path.len())
            .map_err(|_| Error::Output(std::io::ErrorKind::OutOfMemory.into()))?;
        found[0].extend(path.iter().flat_map(|cell| [cell.row as i32, cell.col as i32]));
        Ok(())
    })?;
    let paths = PyList::empty(py);
    for path in found {
        let array = (!path.is_empty()).then(|| arrays::empty(py, &[path.len() / 2, 2])).transpose()?;
        array.iter().try_for_each(|array: &Bound<'py, PyArray2<i32>>| {
            array.try_readwrite()?.as_slice_mut()?.copy_from_slice(&path);
            py.check_signals()
        })?;
        paths.append(array)?;
    }
    Ok(paths)
}

/// The fewest moves from each board's start to each of its cells, as an int32 array (cases, rows, cols).
///
/// Walls and cells without a path are -1. In a maze the first arrival counts, with whatever keys. The arguments are those of
/// `solve`, and all boards must be of one size.
#[pyfunction]
#[pyo3(signature = (boards, threads = 0, *, problem = None))]
pub fn distances<'py>(
    boards: &Bound<'py, PyAny>,
    threads: isize,
    problem: Option<&str>,
) -> PyResult<Bound<'py, PyArray3<i32>>> {
    let (py, batch) = (boards.py(), Batch::of(boards)?);
    let boards = batch.boards();
    let [rows, cols] = boards.common_sides()?;
    let fields = arrays::empty(py, &[boards.len(), rows, cols])?;
    for_each(
        py,
        (&boards, threads, problem),
        (fields.try_readwrite()?.as_slice_mut()?, rows * cols),
        Solver::distances_flat,
    )?;
    Ok(fields)
}

/// Calls `search` with each board's cells, its width and its share of the results.
fn for_each<T: Send>(
    py: Python<'_>,
    (boards, threads, problem): (&Boards<'_>, isize, Option<&str>),
    results: (&mut [T], usize),
    search: impl Fn(&mut Solver, &[u8], usize, &mut [T]) -> Result<(), Error> + Sync,
) -> PyResult<()> {
    let problem = problem.map(problem_named).transpose()?;
    let work = Work { items: boards.len(), cells: boards.cells(), threads: thread_count(threads)? };
    work.run(
        py,
        results,
        || (Borrowed::for_problem(problem), Vec::new()),
        |(borrowed, buffer), case, results| {
            let (cells, cols) = boards.get(case, buffer)?;
            search(borrowed.solver_for(cells.len()), cells, cols, results)
                .map_err(|error| errors::of_board(error, Some(case)))
        },
    )
}

/// This thread's solver, for the length of a call. A signal handler that calls in meanwhile gets another.
struct Borrowed {
    problem: Option<Problem>,
    solver: Option<Box<Solver>>,
    most_cells: usize,
}

impl Borrowed {
    fn for_problem(problem: Option<Problem>) -> Self {
        let solver =
            SPARE.take().filter(|(its_problem, _)| *its_problem == problem).map(|(_, solver)| solver);
        Self { problem, solver, most_cells: 0 }
    }

    #[inline]
    fn solver_for(&mut self, cells: usize) -> &mut Solver {
        self.most_cells = self.most_cells.max(cells);
        self.solver
            .get_or_insert_with(|| Box::new(self.problem.map_or_else(Solver::new, Solver::for_problem)))
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        let is_worth_keeping = self.most_cells <= KEPT_CELLS && !std::thread::panicking();
        SPARE.set(self.solver.take().filter(|_| is_worth_keeping).map(|solver| (self.problem, solver)));
    }
}
