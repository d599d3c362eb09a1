//! Makes and checks NumPy arrays.

use numpy::ndarray::{ArrayView2, Dimension};
use numpy::{Element, PyArray, PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// A new array, to be filled in. NumPy makes it, because rust-numpy would panic where this raises `MemoryError`.
pub fn empty<'py, T: Element, D: Dimension>(
    py: Python<'py>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyArray<T, D>>> {
    Ok(empty_of(&T::get_dtype(py), shape)?.cast_into()?)
}

pub fn empty_of<'py>(
    dtype: &Bound<'py, PyArrayDescr>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyUntypedArray>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = dtype.py();
    let bytes = shape.iter().try_fold(dtype.itemsize(), |bytes, &side| bytes.checked_mul(side));
    if bytes.is_none_or(|bytes| isize::try_from(bytes).is_err()) {
        return Err(PyMemoryError::new_err(format!("an array of shape {shape:?} is too large")));
    }
    let shape = pyo3::types::PyTuple::new(py, shape)?;
    Ok(EMPTY.import(py, "numpy", "empty")?.call1((shape, dtype))?.cast_into()?)
}

/// Converts any value to an array with `numpy.asarray`.
pub fn any<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyUntypedArray>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(AS_ARRAY.import(value.py(), "numpy", "asarray")?.call1((value,))?.cast_into()?)
}

/// The error for an array that should have had the `wanted` shape.
pub fn wrong_shape(name: &str, array: &Bound<'_, PyUntypedArray>, wanted: &str) -> PyErr {
    PyValueError::new_err(format!("{name} must have the shape {wanted}, not {}", shape_text(array.shape())))
}

/// A shape as Python prints it.
pub fn shape_text(shape: &[usize]) -> String {
    let sides: Vec<String> = shape.iter().map(usize::to_string).collect();
    let comma = if sides.len() == 1 { "," } else { "" };
    format!("({}{comma})", sides.join(", "))
}

/// Returns `count` default values, or raises `MemoryError`.
pub fn defaults<T: Clone + Default>(count: usize) -> PyResult<Vec<T>> {
    let mut vector = Vec::new();
    reserve(&mut vector, count)?;
    vector.resize(count, T::default());
    Ok(vector)
}

/// Reserves capacity for `more` additional items, or raises `MemoryError`.
pub fn reserve<T>(vector: &mut Vec<T>, more: usize) -> PyResult<()> {
    vector
        .try_reserve(more)
        .map_err(|_| PyMemoryError::new_err(format!("cannot get memory for {more} more items")))
}

/// Appends the cells in reading order, however they are strided.
pub fn append(cells: &mut Vec<u8>, board: ArrayView2<'_, u8>) -> PyResult<()> {
    reserve(cells, board.len())?;
    for row in board.rows() {
        match row.as_slice() {
            Some(row) => cells.extend_from_slice(row),
            None => cells.extend(row.iter()),
        }
    }
    Ok(())
}
