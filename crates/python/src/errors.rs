//! Converts the library's errors to Python exceptions and warnings.

use std::ffi::CString;

use gridrush::{Error, InputErrorKind};
use numpy::BorrowError;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    gridrush,
    InputError,
    PyValueError,
    "A board or a dataset is malformed. `case`, `row` and `column` count from 0, and are None where they do not apply."
);

/// Where in a batch something is wrong.
#[derive(Clone, Copy, Default)]
pub struct Location {
    pub case: Option<usize>,
    pub row: Option<usize>,
    pub column: Option<usize>,
}

impl Location {
    pub fn of_case(case: usize) -> Self {
        Self { case: Some(case), ..Self::default() }
    }

    fn parts(self) -> [(&'static str, Option<usize>); 3] {
        [("case", self.case), ("row", self.row), ("column", self.column)]
    }

    /// An `InputError` whose message starts with this location.
    pub fn error(self, reason: &str) -> PyErr {
        let parts: Vec<String> =
            self.parts().into_iter().filter_map(|(name, at)| Some(format!("{name} {}", at?))).collect();
        self.with_message(if parts.is_empty() {
            reason.into()
        } else {
            format!("{}: {reason}", parts.join(", "))
        })
    }

    fn with_message(self, message: String) -> PyErr {
        let error = InputError::new_err(message);
        let described = Python::attach(|py| {
            self.parts().into_iter().try_for_each(|(name, at)| error.value(py).setattr(name, at))
        });
        described.err().unwrap_or(error)
    }
}

/// Converts the error of a board in memory. `case` is the board's index if it is in a batch, and `advice` is
/// appended to the message.
pub fn of_board(error: Error, case: Option<usize>, advice: &str) -> PyErr {
    let Error::Input(error) = error else { return of_run(error) };
    let cell = matches!(error.kind(), InputErrorKind::StrayCharacter | InputErrorKind::RepeatedEnd);
    Location { case, row: cell.then(|| error.line() as usize - 1), column: cell.then(|| error.column() - 1) }
        .error(&(error.reason() + advice))
}

/// Fails if `rows * cols` exceeds `most`. It is called before an array is copied, which could take seconds.
pub fn check_size(rows: usize, cols: usize, most: usize, place: Location) -> PyResult<()> {
    match rows.saturating_mul(cols) <= most {
        true => Ok(()),
        false => Err(place.error(&format!("the size {rows}x{cols} is too large: the limit is {most} cells"))),
    }
}

/// Converts any other error. An error in a dataset keeps the command line's message, with the file and line.
pub fn of_run(error: Error) -> PyErr {
    match error {
        Error::Input(error) if error.kind() == InputErrorKind::Memory => {
            PyMemoryError::new_err(error.to_string())
        }
        Error::Input(error) => {
            Location { case: error.case().map(|case| case as usize - 1), ..Location::default() }
                .with_message(error.to_string())
        }
        Error::Open { file, source, .. } => match source.raw_os_error() {
            // Python picks the subclass of `OSError` from the error number.
            Some(number) if cfg!(unix) => PyOSError::new_err((number, strerror(number), file)),
            _ => std::io::Error::new(source.kind(), format!("cannot read {file}: {source}")).into(),
        },
        Error::Memory { .. } => PyMemoryError::new_err(error.to_string()),
        Error::Output(source) => source.into(),
        Error::Threads(source) => {
            PyRuntimeError::new_err(format!("cannot start the worker threads: {source}"))
        }
        error => PyValueError::new_err(error.to_string()),
    }
}

/// Python's own text for an error number, such as "No such file or directory".
fn strerror(number: i32) -> Option<String> {
    Python::attach(|py| py.import("os")?.call_method1("strerror", (number,))?.extract()).ok()
}

/// The error for an `out` array that cannot be borrowed for writing.
pub fn of_out(_: BorrowError) -> PyErr {
    PyValueError::new_err("out must not share memory with the boards, or be in use by another call")
}

/// Issues a `UserWarning`, which is an error if the caller's filters make it one.
pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 1)
}
