//! The forms in which Python gives a batch of boards.

use gridrush::{Error, InputErrorKind, Problem, Solver};
use numpy::ndarray::{ArrayView3, Axis};
use numpy::{
    PyArray2, PyArray3, PyArrayDescrMethods, PyArrayMethods, PyReadonlyArray3, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::arrays;
use crate::errors::{self, Location};

const FOR_MASKS: &str =
    "for masks of walls, call gridrush.boards(walls, starts, goals, problem) first, or use gridrush.Map";

/// Keeps a batch alive during a call. A 3-D uint8 array is borrowed, and any other form is copied.
pub enum HeldBoards<'py> {
    Array(PyReadonlyArray3<'py, u8>),
    Copied(Copied),
}

/// Boards copied into one buffer, one after another.
#[derive(Default)]
pub struct Copied {
    cells: Vec<u8>,
    /// For each board, the offset of its end in `cells`, and its width.
    boards: Vec<(usize, usize)>,
}

/// The view of a batch that the workers read. A Python thread may write to the array during a call. That can
/// cause wrong answers but is memory-safe, because the engines do not assume that a cell stays unchanged.
pub enum Boards<'a> {
    /// All cells, and the shape (cases, rows, cols).
    Contiguous(&'a [u8], [usize; 3]),
    Strided(ArrayView3<'a, u8>),
    Copied(&'a Copied),
}

impl<'py> HeldBoards<'py> {
    pub fn of(boards: &Bound<'py, PyAny>) -> PyResult<Self> {
        if let Ok(array) = boards.cast::<PyArray3<u8>>() {
            return Ok(Self::Array(array.try_readonly()?));
        } else if let Ok(array) = boards.cast::<PyUntypedArray>()
            && !b"OUT".contains(&array.dtype().kind())
        {
            return Err(wrong_array("boards", array, "(cases, rows, cols)", "for one board, pass [board]"));
        }
        let mut copied = Copied::default();
        if text_of(boards)?.is_some() {
            return copied.push(boards).map(|()| Self::Copied(copied));
        }
        let wrong_type = |_| {
            PyTypeError::new_err(format!(
                "boards must be a list of boards or a uint8 array, not {}",
                type_of(boards)
            ))
        };
        for (case, board) in boards.try_iter().map_err(wrong_type)?.enumerate() {
            copied.push(&board?)?;
            if case % 1024 == 1023 {
                boards.py().check_signals()?;
            }
        }
        Ok(Self::Copied(copied))
    }

    pub fn boards(&self) -> Boards<'_> {
        match self {
            Self::Array(array) => match (array.as_slice(), array.shape()) {
                (Ok(cells), &[cases, rows, cols]) if array.is_c_contiguous() => {
                    Boards::Contiguous(cells, [cases, rows, cols])
                }
                _ => Boards::Strided(array.as_array()),
            },
            Self::Copied(copied) => Boards::Copied(copied),
        }
    }
}

impl Boards<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Contiguous(_, [cases, ..]) => *cases,
            Self::Strided(array) => array.len_of(Axis(0)),
            Self::Copied(copied) => copied.boards.len(),
        }
    }

    /// The total number of cells in all boards.
    pub fn cells(&self) -> usize {
        match self {
            Self::Contiguous(cells, _) => cells.len(),
            Self::Strided(array) => array.len(),
            Self::Copied(copied) => copied.cells.len(),
        }
    }

    /// Refuses a strided array whose boards are too large, since each would be copied before the solver sees it.
    pub fn check_size(&self, problem: Option<Problem>) -> PyResult<()> {
        let Self::Strided(array) = self else { return Ok(()) };
        let (_, rows, cols) = array.dim();
        errors::check_size(rows, cols, Solver::max_cells(problem), Location::of_case(0))
    }

    /// Converts the error of one board. If the board's `cells` suggest that the caller meant another function
    /// or argument, the message recommends that function or argument.
    #[cold]
    pub fn explain(&self, error: Error, case: usize, cells: &[u8]) -> PyErr {
        let kind = if let Error::Input(error) = &error { Some(error.kind()) } else { None };
        let is_mask = || cells.iter().all(|cell| [0, 1, u8::MAX].contains(cell));
        let has_any_of = |characters: &[u8]| cells.iter().any(|cell| characters.contains(cell));
        match kind {
            Some(InputErrorKind::StrayCharacter) if is_mask() => Location::of_case(case)
                .error(&format!("it holds a mask, and not the cells' characters; {FOR_MASKS}")),
            Some(InputErrorKind::MissingEnd)
                if matches!(self.common_sides(), Ok([1, _])) && self.len() > 1 =>
            {
                let advice = "; each item is taken for a whole board, so for one board's rows, pass [rows]";
                errors::of_board(error, Some(case), advice)
            }
            Some(InputErrorKind::MissingEnd) if has_any_of(b"F1") && !has_any_of(b"S0") => {
                let advice = "; a board with only a goal is for distances(to_goal=True) and best_moves";
                errors::of_board(error, Some(case), advice)
            }
            _ => errors::of_board(error, Some(case), ""),
        }
    }

    /// The rows and columns of every board. Fails if they differ.
    pub fn common_sides(&self) -> PyResult<[usize; 2]> {
        match self {
            Self::Contiguous(_, [_, rows, cols]) => Ok([*rows, *cols]),
            Self::Strided(array) => Ok([1, 2].map(|axis| array.len_of(Axis(axis)))),
            Self::Copied(copied) => {
                let mut sides = (0..self.len())
                    .map(|case| copied.get(case))
                    .map(|(cells, cols)| [cells.len() / cols.max(1), cols]);
                let first @ [rows, cols] = sides.clone().next().unwrap_or_default();
                let reason = || {
                    format!(
                        "its size is not the first board's {rows}x{cols}, and all fields go into one array"
                    )
                };
                sides
                    .position(|sides| sides != first)
                    .map_or(Ok(first), |case| Err(Location::of_case(case).error(&reason())))
            }
        }
    }

    /// A board's cells and its width. The cells are copied into `buffer` only if they are not contiguous.
    #[inline]
    pub fn get<'a>(&'a self, case: usize, buffer: &'a mut Vec<u8>) -> PyResult<(&'a [u8], usize)> {
        match self {
            Self::Contiguous(cells, [_, rows, cols]) => {
                Ok((&cells[case * rows * cols..][..rows * cols], *cols))
            }
            Self::Copied(copied) => Ok(copied.get(case)),
            Self::Strided(array) => {
                let board = array.index_axis(Axis(0), case);
                if let Some(cells) = board.to_slice() {
                    return Ok((cells, board.ncols()));
                }
                buffer.clear();
                arrays::append(buffer, board).map(|()| (&buffer[..], board.ncols()))
            }
        }
    }
}

impl Copied {
    fn get(&self, case: usize) -> (&[u8], usize) {
        let start = case.checked_sub(1).map_or(0, |last| self.boards[last].0);
        let (end, cols) = self.boards[case];
        (&self.cells[start..end], cols)
    }

    fn push(&mut self, board: &Bound<'_, PyAny>) -> PyResult<()> {
        let case = self.boards.len();
        let mut rows = RowCounter { case, count: 0, cols: 0 };
        let wrong_type =
            |what: &str, value| PyTypeError::new_err(format!("case {case}{what}, not {}", type_of(value)));
        if let Some(text) = text_of(board)? {
            let mut lines = text
                .split(|byte| b"\r\n".contains(byte))
                .map(<[u8]>::trim_ascii)
                .filter(|line| !line.is_empty());
            lines.try_for_each(|line| rows.push(line, &mut self.cells))?;
        } else if let Ok(array) = board.cast::<PyArray2<u8>>() {
            errors::check_size(
                array.shape()[0],
                array.shape()[1],
                Solver::max_cells(None),
                Location::of_case(case),
            )?;
            arrays::append(&mut self.cells, array.try_readonly()?.as_array())?;
            rows.cols = array.shape()[1];
        } else if let Ok(array) = board.cast::<PyUntypedArray>()
            && !b"OSUT".contains(&array.dtype().kind())
        {
            return Err(wrong_array(
                &format!("case {case}"),
                array,
                "(rows, cols)",
                "for one board's rows, pass [np.array(rows)]",
            ));
        } else {
            for row in board
                .try_iter()
                .map_err(|_| wrong_type(": a board is a string or a list of strings", board))?
            {
                let row = row?;
                let not_text = || {
                    PyTypeError::new_err(format!(
                        "case {case}, row {}: a row is a string, not {}; {FOR_MASKS}",
                        rows.count,
                        type_of(&row)
                    ))
                };
                let text = text_of(&row)?.ok_or_else(not_text)?;
                rows.push(text.trim_ascii(), &mut self.cells)?;
            }
        }
        arrays::reserve(&mut self.boards, 1)?;
        self.boards.push((self.cells.len(), rows.cols));
        Ok(())
    }
}

/// Counts the rows of a board as they are copied, and checks that they have equal lengths.
struct RowCounter {
    case: usize,
    count: usize,
    cols: usize,
}

impl RowCounter {
    fn push(&mut self, row: &[u8], cells: &mut Vec<u8>) -> PyResult<()> {
        let place = |column| Location { case: Some(self.case), row: Some(self.count), column: Some(column) };
        if !row.is_ascii() {
            let column = row.iter().take_while(|byte| byte.is_ascii()).count();
            let stray = String::from_utf8_lossy(&row[column..]).chars().next().unwrap_or_default();
            return Err(place(column).error(&format!("stray character {stray:?}")));
        } else if self.count > 0 && row.len() != self.cols {
            let reason = format!("the row has {} cells, and the first has {}", row.len(), self.cols);
            return Err(place(row.len().min(self.cols)).error(&reason));
        }
        self.count += 1;
        self.cols = row.len();
        arrays::reserve(cells, row.len()).map(|()| cells.extend_from_slice(row))
    }
}

/// The bytes of a `str` or of `bytes`.
fn text_of<'a>(value: &'a Bound<'_, PyAny>) -> PyResult<Option<&'a [u8]>> {
    match value.cast::<PyString>() {
        Ok(text) => Ok(Some(text.to_str()?.as_bytes())),
        Err(_) => Ok(value.cast::<PyBytes>().ok().map(|bytes| bytes.as_bytes())),
    }
}

fn type_of(value: &Bound<'_, PyAny>) -> String {
    value.get_type().name().map_or_else(|_| "this".into(), |name| name.to_string())
}

/// The error for an array that cannot hold boards: a `ValueError` with `advice` if it is uint8 but lacks the
/// expected `shape`, and otherwise a `TypeError`.
fn wrong_array(name: &str, array: &Bound<'_, PyUntypedArray>, shape: &str, advice: &str) -> PyErr {
    let dtype = array.dtype();
    if dtype.is_equiv_to(&numpy::dtype::<u8>(array.py())) {
        let found = arrays::shape_text(array.shape());
        PyValueError::new_err(format!(
            "{name} must have the shape {shape}, not {found}; {advice}; {FOR_MASKS}"
        ))
    } else {
        PyTypeError::new_err(format!(
            "{name} must be a uint8 array of the cells' characters, such as ord('.'), not {dtype}; {FOR_MASKS}"
        ))
    }
}
