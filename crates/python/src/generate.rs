//! `generate`: seeded boards, as the command line makes them.

use gridrush::Generator;
use numpy::{PyArray3, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::workers::{Work, thread_count};
use crate::{arrays, errors};

/// The first boards of a family and a seed, which are those of `gridrush generate`.
///
/// If all are of one size, or a `shape` of (rows, cols) is given, they are a uint8 array (cases, rows, cols). Otherwise they
/// are a list of strings. `density` is the share of scattered walls, from 0 to 1 in steps of 0.001.
#[pyfunction]
#[pyo3(signature = (family, cases, seed = 1, *, shape = None, density = None, threads = 0))]
pub fn generate<'py>(
    py: Python<'py>,
    family: &str,
    cases: i128,
    seed: i128,
    shape: Option<[i128; 2]>,
    density: Option<f64>,
    threads: isize,
) -> PyResult<Bound<'py, PyAny>> {
    let mut generator = Generator::new(family, unsigned("seed", seed)?).map_err(errors::of_run)?;
    if let Some([rows, cols]) = shape {
        generator =
            generator.with_sides(unsigned("rows", rows)?, unsigned("cols", cols)?).map_err(errors::of_run)?;
    }
    if let Some(density) = density {
        let share = Some(density).filter(|share| (0.0..=1.0).contains(share));
        let share = share
            .ok_or_else(|| PyValueError::new_err(format!("density must be from 0 to 1, not {density}")))?;
        generator = generator.with_walls((share * 1000.0).round() as usize).map_err(errors::of_run)?;
    }
    let (cases, threads) = (unsigned("cases", cases)?, thread_count(threads)?);
    let Some((rows, cols)) = generator.fixed_sides() else {
        return Ok(as_strings(py, &generator, cases)?.into_any());
    };
    let boards: Bound<'py, PyArray3<u8>> = arrays::empty(py, &[cases, rows, cols])?;
    let work = Work { items: cases, cells: cases * rows * cols, threads };
    work.run(
        py,
        (boards.try_readwrite()?.as_slice_mut()?, rows * cols),
        || (),
        |(), case, cells| {
            // A family needs a few bytes for each cell as it works, and Rust would abort if it found none.
            arrays::reserve(std::hint::black_box(&mut Vec::<u32>::new()), cells.len())?;
            cells.copy_from_slice(&generator.cells(case as u64));
            Ok(())
        },
    )?;
    Ok(boards.into_any())
}

fn as_strings<'py>(py: Python<'py>, generator: &Generator, cases: usize) -> PyResult<Bound<'py, PyList>> {
    // A list that could never be held fails here, and not after hours.
    let boards = PyList::new(py, [py.None()])?.mul(cases.min(isize::MAX as usize))?.cast_into::<PyList>()?;
    for case in 0..cases {
        let (cells, (_, cols)) = (generator.cells(case as u64), generator.sides(case as u64));
        boards.set_item(
            case,
            PyString::from_bytes(py, &cells.chunks(cols).collect::<Vec<_>>().join(&b'\n'))?,
        )?;
        py.check_signals()?;
    }
    Ok(boards)
}

fn unsigned<T: TryFrom<i128>>(name: &str, value: i128) -> PyResult<T> {
    value
        .try_into()
        .map_err(|_| PyValueError::new_err(format!("{name} must be from 0 to 2**64 - 1, not {value}")))
}
