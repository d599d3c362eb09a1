//! Distance fields in the dtype that the caller asks for, in a new array or in `out`.

use numpy::{Element, PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::arrays;

/// A dtype that a field can have.
pub trait Number: Element + Copy + Send + Sync {
    /// The least and the greatest distance that the type represents exactly.
    const EXACT: (i64, i64);

    fn from_exact(distance: i32) -> Self;

    /// Returns the field if its type is `i32`, so that the search can write to it directly.
    fn as_distances(_field: &mut [Self]) -> Option<&mut [i32]> {
        None
    }
}

impl Number for i32 {
    const EXACT: (i64, i64) = (i32::MIN as i64, i32::MAX as i64);

    fn from_exact(distance: i32) -> Self {
        distance
    }

    fn as_distances(field: &mut [Self]) -> Option<&mut [i32]> {
        Some(field)
    }
}

macro_rules! numbers {
    ($($type:ty: $least:expr, $most:expr;)*) => {$(
        impl Number for $type {
            const EXACT: (i64, i64) = ($least as i64, $most as i64);

            fn from_exact(distance: i32) -> Self {
                distance as Self
            }
        }
    )*};
}

numbers! {
    i8: i8::MIN, i8::MAX;
    i16: i16::MIN, i16::MAX;
    i64: i64::MIN, i64::MAX;
    u8: 0, u8::MAX;
    u16: 0, u16::MAX;
    u32: 0, u32::MAX;
    u64: 0, i64::MAX;
    f32: -1, 1 << f32::MANTISSA_DIGITS;
    f64: -1, 1_i64 << f64::MANTISSA_DIGITS;
}

/// Fills `field` with the distances that `find` writes. For a type other than `i32`, `find` writes to `buffer`,
/// and the values are then checked and converted. `case` is the index that an error message names.
pub fn write_field<T: Number>(
    field: &mut [T],
    buffer: &mut Vec<i32>,
    case: usize,
    find: impl FnOnce(&mut [i32]) -> PyResult<()>,
) -> PyResult<()> {
    if let Some(distances) = T::as_distances(field) {
        return find(distances);
    }
    if buffer.len() != field.len() {
        *buffer = arrays::defaults(field.len())?;
    }
    find(buffer)?;
    let extremes = [buffer.iter().copied().max(), buffer.iter().copied().min()];
    let (least, most) = T::EXACT;
    if let Some(misfit) = extremes.into_iter().flatten().find(|&it| !(least..=most).contains(&it.into())) {
        let dtype = Python::attach(|py| T::get_dtype(py).to_string());
        let value = if misfit < 0 {
            "-1, which marks a cell without a path,".into()
        } else {
            format!("the distance {misfit}")
        };
        return Err(PyValueError::new_err(format!("case {case}: {value} does not fit {dtype}")));
    }
    field.iter_mut().zip(&*buffer).for_each(|(number, &distance)| *number = T::from_exact(distance));
    Ok(())
}

/// Evaluates `$fill` with `$numbers` as the slice of an array from [`result_array`], whatever its dtype.
macro_rules! with_numbers {
    ($array:expr, |$numbers:ident| $fill:expr) => {
        with_numbers!($array, |$numbers| $fill, i32 i16 f32 i8 i64 f64 u8 u16 u32 u64)
    };
    ($array:expr, |$numbers:ident| $fill:expr, $($type:ty)*) => {
        $(if let Ok(array) = $array.cast::<numpy::PyArrayDyn<$type>>() {
            let mut array = numpy::PyArrayMethods::try_readwrite(array).map_err($crate::errors::of_out)?;
            let $numbers = array.as_slice_mut()?;
            $fill
        } else)* {
            Err(pyo3::exceptions::PyTypeError::new_err(format!(
                "a field's dtype is an integer, float32 or float64, in this machine's byte order, not {}",
                numpy::PyUntypedArrayMethods::dtype(&$array)
            )))
        }
    };
}
pub(crate) use with_numbers;

/// Returns the array for a call's results: `out` after checking it, or a new array if `out` is not given.
/// The default `dtype` is that of `out`, or int32.
pub fn result_array<'py>(
    py: Python<'py>,
    shape: &[usize],
    dtype: Option<&Bound<'py, PyAny>>,
    out: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyUntypedArray>> {
    let dtype = dtype.map(|dtype| PyArrayDescr::new(py, dtype)).transpose()?;
    // NumPy would add the axes of a dtype such as "(2,)i4" to the array's shape.
    if let Some(dtype) = dtype.as_ref().filter(|dtype| dtype.has_subarray()) {
        return Err(PyTypeError::new_err(format!("a field's dtype is a single number, not {dtype}")));
    }
    let Some(out) = out else {
        return arrays::empty_of(&dtype.unwrap_or_else(|| i32::get_dtype(py)), shape);
    };
    let out = out.cast::<PyUntypedArray>().map_err(|_| PyTypeError::new_err("out must be a NumPy array"))?;
    if let Some(dtype) = dtype.filter(|dtype| !dtype.is_equiv_to(&out.dtype())) {
        Err(PyTypeError::new_err(format!("out must have the dtype {dtype}, not {}", out.dtype())))
    } else if out.shape() != shape {
        Err(arrays::wrong_shape("out", out, &arrays::shape_text(shape)))
    } else if !out.getattr("flags")?.getattr("carray")?.is_truthy()? {
        Err(PyValueError::new_err("out must be writeable, aligned and C-contiguous"))
    } else {
        Ok(out.clone())
    }
}
