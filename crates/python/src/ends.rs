//! Starts, goals and sources: one (row, column) pair, or an array (n, 2) of them.

use gridrush::Cell;
use numpy::{PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::arrays;
use crate::errors::Location;

/// The starts, goals or sources of a call, checked to lie inside the grid.
pub enum EndList {
    /// One cell that is used for all cases.
    One(Cell),
    Each(Vec<Cell>),
}

impl EndList {
    /// Reads an array of any integer dtype, or an empty list. `name` is the singular noun for error messages,
    /// such as "start".
    pub fn of(value: &Bound<'_, PyAny>, name: &str, rows: usize, cols: usize) -> PyResult<Self> {
        let array = arrays::any(value)?;
        let is_one = array.shape() == [2];
        if !matches!(array.shape(), [0] | [2] | [_, 2]) {
            return Err(arrays::wrong_shape(&format!("{name}s"), &array, "(n, 2) or (2,)"));
        } else if !array.is_empty() && !b"iu".contains(&array.dtype().kind()) {
            return Err(PyTypeError::new_err(format!("{name}s must hold integers, not {}", array.dtype())));
        }
        // The copy is aligned and in reading order, and no other thread can change it.
        let pairs =
            array.call_method1("astype", ("int64", "C"))?.cast_into::<PyArrayDyn<i64>>()?.try_readonly()?;
        let mut cells = Vec::new();
        arrays::reserve(&mut cells, array.len() / 2)?;
        for (case, &[row, col]) in pairs.as_slice()?.as_chunks().0.iter().enumerate() {
            let within = |index, side| usize::try_from(index).ok().filter(|&index| index < side);
            let Some((row, col)) = within(row, rows).zip(within(col, cols)) else {
                let reason =
                    format!("the {name} at row {row}, column {col} is outside the map of {rows}x{cols}");
                return Err(
                    Location { case: Some(case).filter(|_| !is_one), ..Location::default() }.error(&reason)
                );
            };
            cells.push(Cell::new(row, col));
        }
        Ok(if is_one { Self::One(cells[0]) } else { Self::Each(cells) })
    }

    /// The number of cells, or `None` if one cell is used for all cases.
    pub fn cases(&self) -> Option<usize> {
        match self {
            Self::One(_) => None,
            Self::Each(cells) => Some(cells.len()),
        }
    }

    pub fn of_case(&self, case: usize) -> Cell {
        match self {
            Self::One(cell) => *cell,
            Self::Each(cells) => cells[case],
        }
    }

    pub fn as_slice(&self) -> &[Cell] {
        match self {
            Self::One(cell) => std::slice::from_ref(cell),
            Self::Each(cells) => cells,
        }
    }
}

/// Returns the number of cases, and fails if two of the named arguments have different lengths. A length of
/// `None` is a single value that is used for all cases. If all lengths are `None`, there is one case.
pub fn common_cases(arguments: &[(&str, Option<usize>)]) -> PyResult<usize> {
    let mut counts = arguments.iter().filter_map(|&(name, cases)| Some((name, cases?)));
    let Some((first_name, first)) = counts.next() else { return Ok(1) };
    match counts.find(|&(_, cases)| cases != first) {
        Some((name, cases)) => {
            Err(PyValueError::new_err(format!("there are {first} {first_name} and {cases} {name}")))
        }
        None => Ok(first),
    }
}
