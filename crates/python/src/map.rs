//! `Map`: walls that are prepared once, for many pairs of ends.

use std::sync::Mutex;

use gridrush::Cell;
use numpy::{
    PyArray1, PyArray2, PyArrayDescrMethods, PyArrayMethods, PyReadonlyArray2, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::errors::{self, Place};
use crate::workers::{Work, thread_count};
use crate::{arrays, moves_or_minus_one, problem_named};

/// The class, and the arguments that make the same map again.
type Pickled<'py> = (Bound<'py, PyType>, (Bound<'py, PyAny>, String));

/// A bool array (rows, cols) that is true for a wall, prepared once for any number of searches.
///
/// As "queen" it is crossed in queen moves, and as "maze" one cell at a time. An end on a wall gives -1, and one outside the map
/// raises ValueError.
#[pyclass(frozen, module = "gridrush")]
pub struct Map {
    map: gridrush::Map,
    /// Clones that have searched before, and are not in use.
    idle: Mutex<Vec<gridrush::Map>>,
}

#[pymethods]
impl Map {
    #[new]
    #[pyo3(signature = (walls, problem = "queen"))]
    fn new(walls: &Bound<'_, PyAny>, problem: &str) -> PyResult<Self> {
        let (walls, problem) = (arrays::any(walls)?, problem_named(problem)?);
        if walls.dtype().kind() != b'b' {
            return Err(PyTypeError::new_err(format!("walls must be a bool array, not {}", walls.dtype())));
        }
        let &[_, cols] = walls.shape() else {
            return Err(arrays::wrong_shape("walls", &walls, "(rows, cols)"));
        };
        // NumPy lets a bool hold any byte, which Rust does not.
        let bytes = walls.call_method1("view", ("uint8",))?.cast_into::<PyArray2<u8>>()?;
        let mut cells = Vec::new();
        arrays::reserve(&mut cells, walls.len())?;
        cells.extend(bytes.try_readonly()?.as_array().iter().map(|&byte| byte != 0));
        let map = gridrush::Map::from_walls(problem, &cells, cols)
            .map_err(|error| errors::of_board(error, None))?;
        Ok(Self { map, idle: Mutex::default() })
    }

    /// The rows and the columns.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.map.rows(), self.map.cols())
    }

    /// "queen" or "maze".
    #[getter]
    fn problem(&self) -> String {
        self.map.problem().to_string()
    }

    /// A copy of the walls.
    #[getter]
    fn walls<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (rows, cols) = self.shape();
        let walls: Bound<'py, PyArray2<u8>> = arrays::empty(py, &[rows, cols])?;
        for ((row, col), wall) in walls.try_readwrite()?.as_array_mut().indexed_iter_mut() {
            *wall = u8::from(!self.map.is_floor(Cell::new(row, col)));
        }
        walls.call_method1("view", ("bool",))
    }

    /// The fewest moves from each start to its goal, as an int32 array with -1 for no path.
    ///
    /// `starts` and `goals` are integer arrays (n, 2) of rows and columns.
    #[pyo3(signature = (starts, goals, threads = 0))]
    fn moves<'py>(
        &self,
        starts: &Bound<'py, PyAny>,
        goals: &Bound<'py, PyAny>,
        threads: isize,
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let py = starts.py();
        let (starts, goals) = (pairs("starts", arrays::any(starts)?)?, pairs("goals", arrays::any(goals)?)?);
        let (starts, goals) = (starts.as_array(), goals.as_array());
        if starts.nrows() != goals.nrows() {
            return Err(PyValueError::new_err(format!(
                "there are {} starts and {} goals",
                starts.nrows(),
                goals.nrows()
            )));
        }
        let (items, moves) = (starts.nrows(), arrays::empty(py, &[starts.nrows()])?);
        let work = Work {
            items,
            cells: items.saturating_mul(self.map.rows() * self.map.cols()),
            threads: thread_count(threads)?,
        };
        work.run(
            py,
            (moves.try_readwrite()?.as_slice_mut()?, 1),
            || self.borrow(),
            |borrowed, case, moves| {
                let start = self.cell([starts[[case, 0]], starts[[case, 1]]], "start", Some(case))?;
                let goal = self.cell([goals[[case, 0]], goals[[case, 1]]], "goal", Some(case))?;
                moves[0] = moves_or_minus_one(borrowed.map().moves(start, goal).map_err(errors::of_run)?);
                Ok(())
            },
        )?;
        Ok(moves)
    }

    /// The fewest moves from `source`, a row and a column, to each cell, as an int32 array (rows, cols).
    ///
    /// Walls and cells without a path are -1. From a source on a wall, all are.
    fn distances<'py>(&self, source: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray2<i32>>> {
        let (py, source) = (source.py(), arrays::any(source)?);
        if source.shape() != [2] {
            return Err(arrays::wrong_shape("source", &source, "(2,)"));
        }
        let source = pairs("source", source.call_method1("reshape", (1, 2))?.cast_into()?)?;
        let source = self.cell([0, 1].map(|axis| source.as_array()[[0, axis]]), "source", None)?;
        let (rows, cols) = self.shape();
        let (field, work) =
            (arrays::empty(py, &[rows, cols])?, Work { items: 1, cells: rows * cols, threads: 1 });
        work.run(
            py,
            (field.try_readwrite()?.as_slice_mut()?, rows * cols),
            || self.borrow(),
            |borrowed, _, field| borrowed.map().distances_into(source, field).map_err(errors::of_run),
        )?;
        Ok(field)
    }

    /// A data loader that spawns its workers pickles what they need.
    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Pickled<'py>> {
        Ok((this.get_type(), (this.get().walls(this.py())?, this.get().problem())))
    }

    fn __repr__(&self) -> String {
        format!("<gridrush.Map {}x{}, {}>", self.map.rows(), self.map.cols(), self.map.problem())
    }
}

impl Map {
    /// It never waits for the lock, which a thread that is gone may hold in a forked child.
    fn borrow(&self) -> Borrowed<'_> {
        Borrowed { lender: self, map: self.idle.try_lock().ok().and_then(|mut idle| idle.pop()) }
    }

    fn cell(&self, [row, col]: [i64; 2], name: &str, case: Option<usize>) -> PyResult<Cell> {
        let (rows, cols) = self.shape();
        let within = |index, side| usize::try_from(index).ok().filter(|&index| index < side);
        let outside = || format!("the {name} at row {row}, column {col} is outside the map of {rows}x{cols}");
        let cell = within(row, rows).zip(within(col, cols)).map(|(row, col)| Cell::new(row, col));
        cell.ok_or_else(|| Place { case, ..Place::default() }.error(&outside()))
    }
}

struct Borrowed<'a> {
    lender: &'a Map,
    map: Option<gridrush::Map>,
}

impl Borrowed<'_> {
    fn map(&mut self) -> &mut gridrush::Map {
        self.map.get_or_insert_with(|| self.lender.map.clone())
    }
}

impl Drop for Borrowed<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking()
            && let Ok(mut idle) = self.lender.idle.try_lock()
        {
            idle.extend(self.map.take());
        }
    }
}

/// An array (n, 2) of any integers. An empty list is one too.
fn pairs<'py>(name: &str, array: Bound<'py, PyUntypedArray>) -> PyResult<PyReadonlyArray2<'py, i64>> {
    let array =
        if array.shape() == [0] { array.call_method1("reshape", (0, 2))?.cast_into()? } else { array };
    if !matches!(array.shape(), [_, 2]) {
        return Err(arrays::wrong_shape(name, &array, "(n, 2)"));
    } else if !array.is_empty() && !b"iu".contains(&array.dtype().kind()) {
        return Err(PyTypeError::new_err(format!("{name} must hold integers, not {}", array.dtype())));
    }
    // The copy is aligned, and no other thread can change it.
    Ok(array.call_method1("astype", ("int64",))?.cast_into::<PyArray2<i64>>()?.try_readonly()?)
}
