//! Masks (arrays in which non-zero is a wall), and `boards`, which turns masks into arrays of characters.

use gridrush::{Map, Solver};
use numpy::{PyArray3, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::ends::{EndList, common_cases};
use crate::errors::{self, Location};
use crate::workers::{SharedWork, thread_count};
use crate::{arrays, problem_named};

/// Boards for `solve`, `paths`, `distances` and `best_moves`, as a uint8 array (cases, rows, cols).
///
/// `walls` holds masks (cases, rows, cols) of any numeric or bool dtype, in which non-zero is a wall. `starts` and `goals` are
/// (cases, 2) rows and columns. A single mask, start or goal is used for all cases. `starts` or `goals` may be None, for
/// a field that does not need them. A start or goal on a wall, or both on one cell, raises InputError.
///
/// King boards look like queen boards, so pass `problem="king"` to the function that takes them too.
#[pyfunction]
#[pyo3(signature = (walls, starts, goals, problem, *, threads = 0))]
pub fn boards<'py>(
    walls: &Bound<'py, PyAny>,
    starts: Option<&Bound<'py, PyAny>>,
    goals: Option<&Bound<'py, PyAny>>,
    problem: &str,
    threads: isize,
) -> PyResult<Bound<'py, PyArray3<u8>>> {
    let py = walls.py();
    let problem = problem_named(problem)?;
    let walls = numeric(walls)?;
    let (&[_, rows, cols] | &[rows, cols]) = walls.shape() else {
        return Err(arrays::wrong_shape("walls", &walls, "(cases, rows, cols) or (rows, cols)"));
    };
    errors::check_size(rows, cols, Solver::max_cells(Some(problem)), Location::default())?;
    if starts.is_none() && goals.is_none() {
        return Err(PyValueError::new_err(
            "a board needs a start or a goal; for walls alone, use gridrush.Map",
        ));
    }
    let starts = starts.map(|starts| EndList::of(starts, "start", rows, cols)).transpose()?;
    let goals = goals.map(|goals| EndList::of(goals, "goal", rows, cols)).transpose()?;
    let cases = common_cases(&[
        ("masks", (walls.ndim() == 3).then(|| walls.shape()[0])),
        ("starts", starts.as_ref().and_then(EndList::cases)),
        ("goals", goals.as_ref().and_then(EndList::cases)),
    ])?;
    let work = SharedWork {
        items: cases,
        cells: cases.saturating_mul(rows * cols),
        threads: thread_count(threads)?,
    };
    let boards = as_bytes(&walls, [cases, rows, cols])?;
    work.run(
        py,
        boards.try_readwrite()?.as_slice_mut()?,
        rows * cols,
        || (),
        |(), case, cells| {
            let start = starts.as_ref().map(|starts| starts.of_case(case));
            let goal = goals.as_ref().map(|goals| goals.of_case(case));
            gridrush::mask_to_board(problem, cells, cols, start, goal)
                .map_err(|error| errors::of_board(error, Some(case), ""))
        },
    )?;
    Ok(boards)
}

/// Returns whether each cell of one mask is a wall, row by row, and the mask's width.
pub fn walls_of(mask: &Bound<'_, PyAny>) -> PyResult<(Vec<bool>, usize)> {
    let mask = numeric(mask)?;
    let &[rows, cols] = mask.shape() else {
        return Err(arrays::wrong_shape("walls", &mask, "(rows, cols)"));
    };
    errors::check_size(rows, cols, Map::MAX_CELLS, Location::default())?;
    let bytes = as_bytes(&mask, [1, rows, cols])?.try_readonly()?;
    let mut walls = Vec::new();
    arrays::reserve(&mut walls, mask.len())?;
    walls.extend(bytes.as_slice()?.iter().map(|&byte| byte != 0));
    Ok((walls, cols))
}

fn numeric<'py>(walls: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyUntypedArray>> {
    let walls = arrays::any(walls)?;
    match b"biufc".contains(&walls.dtype().kind()) {
        true => Ok(walls),
        false => {
            Err(PyTypeError::new_err(format!("walls must be a numeric or bool array, not {}", walls.dtype())))
        }
    }
}

/// Broadcasts `walls` into a new array of this shape, with 1 for a wall and 0 for floor.
fn as_bytes<'py>(
    walls: &Bound<'py, PyUntypedArray>,
    shape: [usize; 3],
) -> PyResult<Bound<'py, PyArray3<u8>>> {
    static COPY_TO: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let bytes = arrays::empty(walls.py(), &shape)?;
    let as_bools = bytes.call_method1("view", ("bool",))?;
    COPY_TO.import(walls.py(), "numpy", "copyto")?.call1((as_bools, walls, "unsafe"))?;
    Ok(bytes)
}
