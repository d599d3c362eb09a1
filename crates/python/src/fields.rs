//! `distances` and `best_moves`: a value for each cell of each board of a batch.

use gridrush::KeySets;
use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::boards::HeldBoards;
use crate::errors;
use crate::numbers::{Number, result_array, with_numbers, write_field};
use crate::solvers::BatchCall;

/// The fewest moves from each board's start to each of its cells, as an array (cases, rows, cols).
///
/// In a maze this is the earliest arrival at the cell with any set of keys.
///
/// With `to_goal` the values are the fewest moves from each cell to a goal, starting with no keys except one
/// that lies on that cell. With `by_keys` too, the array is (cases, 64, rows, cols), with one field for each
/// set of keys held at the outset: bit 0 of the set's index is the key `a`.
///
/// Walls, closed doors and cells without a path are -1. A board needs only its start, or with `to_goal` only
/// its goal. All boards must be of one size. The default `dtype` is that of `out`, or int32, and a value that
/// does not fit it raises ValueError. `out` is a C-contiguous array to fill. `boards`, `threads` and `problem`
/// are as in `solve`.
#[pyfunction]
#[pyo3(signature = (boards, threads = 0, *, problem = None, to_goal = false, by_keys = false, dtype = None, out = None))]
pub fn distances<'py>(
    boards: &Bound<'py, PyAny>,
    threads: isize,
    problem: Option<&str>,
    to_goal: bool,
    by_keys: bool,
    dtype: Option<&Bound<'py, PyAny>>,
    out: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyUntypedArray>> {
    if by_keys && !to_goal {
        return Err(PyValueError::new_err("by_keys gives fields to the goal, so it needs to_goal=True"));
    }
    let py = boards.py();
    let batch = HeldBoards::of(boards)?;
    let job = BatchCall::new(batch.boards(), threads, problem)?;
    let shape = shape_of(&job, by_keys)?;
    let fields = result_array(py, &shape, dtype, out)?;
    let to_goal = to_goal.then(|| key_sets(by_keys));
    with_numbers!(fields, |numbers| write_distances(
        py,
        &job,
        to_goal,
        numbers,
        shape[1..].iter().product()
    ))?;
    Ok(fields)
}

fn write_distances<T: Number>(
    py: Python<'_>,
    job: &BatchCall<'_>,
    to_goal: Option<KeySets>,
    fields: &mut [T],
    per_board: usize,
) -> PyResult<()> {
    job.for_each(py, fields, per_board, |worker, case, field| {
        let mut buffer = std::mem::take(&mut worker.distances);
        write_field(field, &mut buffer, case, |distances| {
            worker.search(case, |solver, cells, cols| match to_goal {
                Some(key_sets) => solver.distances_to_goal_flat(cells, cols, key_sets, distances),
                None => solver.distances_flat(cells, cols, distances),
            })
        })?;
        worker.distances = buffer;
        Ok(())
    })
}

/// The directions in which a shortest path to a goal starts, as a uint8 array (cases, rows, cols).
///
/// Bits 0 to 7 stand for N, NE, E, SE, S, SW, W and NW. No bit is set at a goal, or where `distances` with `to_goal` gives -1. The
/// arguments are those of `distances`.
#[pyfunction]
#[pyo3(signature = (boards, *, threads = 0, problem = None, by_keys = false, out = None))]
pub fn best_moves<'py>(
    boards: &Bound<'py, PyAny>,
    threads: isize,
    problem: Option<&str>,
    by_keys: bool,
    out: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
    let py = boards.py();
    let batch = HeldBoards::of(boards)?;
    let job = BatchCall::new(batch.boards(), threads, problem)?;
    let shape = shape_of(&job, by_keys)?;
    let moves: Bound<'py, PyArrayDyn<u8>> =
        result_array(py, &shape, Some(numpy::dtype::<u8>(py).as_any()), out)?.cast_into()?;
    job.for_each(
        py,
        moves.try_readwrite().map_err(errors::of_out)?.as_slice_mut()?,
        shape[1..].iter().product(),
        |worker, case, moves| {
            worker.search(case, |solver, cells, cols| {
                solver.best_moves_flat(cells, cols, key_sets(by_keys), moves)
            })
        },
    )?;
    Ok(moves)
}

fn key_sets(by_keys: bool) -> KeySets {
    if by_keys { KeySets::All } else { KeySets::Empty }
}

fn shape_of(job: &BatchCall<'_>, by_keys: bool) -> PyResult<Vec<usize>> {
    let [rows, cols] = job.boards.common_sides()?;
    let cases = job.boards.len();
    Ok(if by_keys { vec![cases, KeySets::All.count(), rows, cols] } else { vec![cases, rows, cols] })
}
