//! `generate`: seeded boards, as the command line makes them.

use gridrush::Generator;
use numpy::{PyArray3, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::workers::{SharedWork, thread_count};
use crate::{arrays, errors};

/// Boards of varying size are generated in rounds of about this many cells. Each round runs without the GIL,
/// and its boards are then converted to Python strings.
const CELLS_PER_ROUND: usize = 1 << 22;

/// The boards `first` to `first + cases - 1` of a family and a seed, which are those of `gridrush generate`.
///
/// If all are of one size, or a `shape` of (rows, cols) is given, they are a uint8 array (cases, rows, cols). Otherwise they
/// are a list of strings. `density` is the share of scattered walls, from 0 to 1 in steps of 0.001.
#[pyfunction]
#[pyo3(signature = (family, cases, seed = 1, *, first = 0, shape = None, density = None, threads = 0))]
#[expect(clippy::too_many_arguments, reason = "these are its arguments in Python")]
pub fn generate<'py>(
    py: Python<'py>,
    family: &str,
    #[pyo3(from_py_with = integer)] cases: i128,
    #[pyo3(from_py_with = integer)] seed: i128,
    #[pyo3(from_py_with = integer)] first: i128,
    shape: Option<[Bound<'py, PyAny>; 2]>,
    density: Option<f64>,
    threads: isize,
) -> PyResult<Bound<'py, PyAny>> {
    let mut generator = Generator::new(family, unsigned("seed", seed)?).map_err(errors::of_run)?;
    if let Some([rows, cols]) = shape {
        let rows = unsigned("rows", integer(&rows)?)?;
        let cols = unsigned("cols", integer(&cols)?)?;
        generator = generator.with_sides(rows, cols).map_err(errors::of_run)?;
    }
    if let Some(density) = density {
        let share = Some(density).filter(|share| (0.0..=1.0).contains(share));
        let share = share
            .ok_or_else(|| PyValueError::new_err(format!("density must be from 0 to 1, not {density}")))?;
        generator = generator.with_walls((share * 1000.0).round() as usize).map_err(errors::of_run)?;
    }
    let cases: usize = unsigned("cases", cases)?;
    let first: u64 = unsigned("first", first)?;
    if first.checked_add(cases.saturating_sub(1) as u64).is_none() {
        return Err(PyValueError::new_err("the last case's number must be below 2**64"));
    }
    let supply = BoardSupply { generator, first, threads: thread_count(threads)? };
    match supply.generator.fixed_sides() {
        Some((rows, cols)) => Ok(supply.as_array(py, cases, rows, cols)?.into_any()),
        None => Ok(supply.as_strings(py, cases)?.into_any()),
    }
}

/// Generates consecutive boards. In its methods, `case` is relative: it means the generator's board
/// `first + case`.
struct BoardSupply {
    generator: Generator,
    first: u64,
    threads: usize,
}

impl BoardSupply {
    fn sides(&self, case: usize) -> (usize, usize) {
        self.generator.sides(self.first + case as u64)
    }

    fn cells(&self, case: usize) -> PyResult<Vec<u8>> {
        let (rows, cols) = self.sides(case);
        ask_for_room(rows * cols)?;
        Ok(self.generator.cells(self.first + case as u64))
    }

    fn as_array<'py>(
        &self,
        py: Python<'py>,
        cases: usize,
        rows: usize,
        cols: usize,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let boards = arrays::empty(py, &[cases, rows, cols])?;
        let work = SharedWork { items: cases, cells: cases * rows * cols, threads: self.threads };
        work.run(
            py,
            boards.try_readwrite()?.as_slice_mut()?,
            rows * cols,
            || (),
            |(), case, cells| {
                cells.copy_from_slice(&self.cells(case)?);
                Ok(())
            },
        )?;
        Ok(boards)
    }

    fn as_strings<'py>(&self, py: Python<'py>, cases: usize) -> PyResult<Bound<'py, PyList>> {
        // Allocate the whole list first, so that an impossible number of cases fails at once.
        let boards =
            PyList::new(py, [py.None()])?.mul(cases.min(isize::MAX as usize))?.cast_into::<PyList>()?;
        let mut done = 0;
        while done < cases {
            let mut work = SharedWork { items: 0, cells: 0, threads: self.threads };
            while work.cells < CELLS_PER_ROUND && done + work.items < cases {
                let (rows, cols) = self.sides(done + work.items);
                work.cells += rows * cols;
                work.items += 1;
            }
            // Allocate the texts on this thread, where a refusal becomes `MemoryError`.
            let mut texts: Vec<Vec<u8>> = arrays::defaults(work.items)?;
            for (index, text) in texts.iter_mut().enumerate() {
                let (rows, cols) = self.sides(done + index);
                arrays::reserve(text, rows * (cols + 1))?;
            }
            ask_for_room(work.cells)?;
            work.run(
                py,
                &mut texts,
                1,
                || (),
                |(), index, text| {
                    let (_, cols) = self.sides(done + index);
                    for row in self.cells(done + index)?.chunks(cols) {
                        text[0].extend_from_slice(row);
                        text[0].push(b'\n');
                    }
                    text[0].pop();
                    Ok(())
                },
            )?;
            for text in texts {
                boards.set_item(done, PyString::from_bytes(py, &text)?)?;
                done += 1;
            }
            py.check_signals()?;
        }
        Ok(boards)
    }
}

/// Raises `MemoryError` unless four bytes per cell can be allocated. A generator needs about that much
/// working memory, and Rust would abort the process if its allocation failed.
fn ask_for_room(cells: usize) -> PyResult<()> {
    arrays::reserve(std::hint::black_box(&mut Vec::<u32>::new()), cells)
}

/// Extracts a Python or NumPy integer. `operator.index` is needed because with NumPy 1, PyO3's own conversion to 128 bits fails on a `uint64`.
fn integer(value: &Bound<'_, PyAny>) -> PyResult<i128> {
    value.py().import("operator")?.call_method1("index", (value,))?.extract()
}

fn unsigned<T: TryFrom<i128>>(name: &str, value: i128) -> PyResult<T> {
    value
        .try_into()
        .map_err(|_| PyValueError::new_err(format!("{name} must be from 0 to 2**64 - 1, not {value}")))
}
