//! The library's errors as Python's.

use gridrush::{Error, InputErrorKind};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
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

    /// The error whose message names this place.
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

/// The error of a board in memory, which may be a `case` of a batch. The `advice` follows the cause.
pub fn of_board(error: Error, case: Option<usize>, advice: &str) -> PyErr {
    let Error::Input(error) = error else { return of_run(error) };
    let cell = matches!(error.kind(), InputErrorKind::StrayCharacter | InputErrorKind::RepeatedEnd);
    Location { case, row: cell.then(|| error.line() as usize - 1), column: cell.then(|| error.column() - 1) }
        .error(&(error.reason() + advice))
}

/// Refuses an array of more than the `most` cells, before any time is spent on copying it.
pub fn check_size(rows: usize, cols: usize, most: usize, place: Location) -> PyResult<()> {
    match rows.saturating_mul(cols) <= most {
        true => Ok(()),
        false => Err(place.error(&format!("the size {rows}x{cols} is too large: the limit is {most} cells"))),
    }
}

/// Any other error. That of a dataset keeps the command line's words, which name the file and its line.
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
            // Python picks the subclass by the number.
            Some(number) if cfg!(unix) => PyOSError::new_err((number, source.kind().to_string(), file)),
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
