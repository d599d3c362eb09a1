//! Input errors with their locations, and the code that displays them.

use std::fmt::{self, Write};

use super::cause::{Cause, InputErrorKind};
use super::printable::printable;
use super::resemblance::Resemblance;
use crate::input::line::line_start;

/// The cause and location of an input error. The location is relative to the text that one reader has seen.
/// `InputError` adds the file name and the case number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The zero-based line number, counted from where the reader started.
    pub line: u64,
    /// The column in characters, starting at 1.
    pub column: usize,
    pub cause: Cause,
    excerpt: Excerpt,
}

impl Fault {
    /// Creates a fault at byte offset `at` of `text`. If the line has a NUL byte before `at` or shortly after
    /// it, `Cause::Binary` replaces `cause`, because it is the more useful explanation.
    pub fn new(text: &[u8], line: u64, at: usize, cause: Cause) -> Self {
        let before = &text[line_start(text, at)..at];
        let onwards = &text[at..text.len().min(at + 4 * Excerpt::REACH + 4)];
        let onwards = onwards.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        let before = before.strip_prefix("\u{feff}".as_bytes()).unwrap_or(before);
        let characters =
            before.utf8_chunks().map(|chunk| chunk.valid().chars().count() + chunk.invalid().len());
        let cause = if before.contains(&0) || onwards.contains(&0) { Cause::Binary } else { cause };
        Self { line, column: characters.sum::<usize>() + 1, cause, excerpt: Excerpt::new(before, onwards) }
    }

    /// Creates a fault that points at the start of a line. `content` is the text to quote, and may be empty.
    pub fn of_line(line: u64, content: &str, cause: Cause) -> Self {
        Self::new(content.as_bytes(), line, 0, cause)
    }

    /// Returns true if a file in the format `resemblance` would produce this fault as its first error. If
    /// not, the file is taken to be a dataset whose title (free text above the first case) only happens to
    /// resemble that format.
    pub fn is_explained_by(&self, resemblance: Resemblance) -> bool {
        let is_above_first_header = self.cause.kind() == InputErrorKind::Header
            || matches!(self.cause, Cause::Resembles(_) | Cause::NoCase);
        match resemblance {
            Resemblance::Image | Resemblance::NumpyArray | Resemblance::NumpyArchive => true,
            // A Netpbm image's width and height parse as a case's `rows cols` line, and its pixels then parse
            // as malformed rows.
            Resemblance::NetpbmImage => {
                let line = self.excerpt.before.clone() + &self.excerpt.onwards;
                let is_numbers = line.chars().all(|character| matches!(character, '0'..='9' | ' ' | '…'));
                let has_escapes = line.contains('\\');
                is_above_first_header
                    || has_escapes
                    || (is_numbers && !matches!(self.cause, Cause::Missing(_)))
            }
            _ => is_above_first_header,
        }
    }
}

/// The part of a line around an error, escaped so that it is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    before: String,
    onwards: String,
}

impl Excerpt {
    /// The number of characters shown on each side of the error.
    const REACH: usize = 36;

    fn new(before: &[u8], onwards: &[u8]) -> Self {
        let before: Vec<String> =
            printable(&before[before.len().saturating_sub(4 * Self::REACH + 4)..]).collect();
        let onwards: Vec<String> = printable(onwards).collect();
        let cut = |all: &[String]| if all.len() > Self::REACH { "…" } else { "" };
        Self {
            before: cut(&before).to_owned() + &before[before.len().saturating_sub(Self::REACH)..].concat(),
            onwards: onwards[..onwards.len().min(Self::REACH)].concat() + cut(&onwards),
        }
    }
}

/// An error in a dataset. It displays as `file:line:column`, followed by the case number, the cause and the
/// offending line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    pub(crate) file: String,
    pub(crate) case: Option<u64>,
    /// The cause and location. Its line number counts from the start of the file, not from where a reader
    /// started.
    pub(crate) fault: Fault,
}

impl InputError {
    /// Creates an error that belongs to the file as a whole, not to one case.
    pub(crate) fn in_file(file: String, fault: Fault) -> Self {
        Self { file, case: None, fault }
    }

    /// Returns the category of the error.
    ///
    /// ```
    /// use gridrush::{Error, InputErrorKind, Solver};
    ///
    /// let board = ["S..",
    ///              ".?F"];
    /// let Err(Error::Input(error)) = Solver::new().solve(&board) else { panic!() };
    /// assert_eq!((error.kind(), error.line(), error.column()), (InputErrorKind::StrayCharacter, 2, 2));
    /// ```
    pub fn kind(&self) -> InputErrorKind {
        self.fault.cause.kind()
    }

    /// Returns a description of the cause, without the location. The wording may change between releases.
    pub fn reason(&self) -> String {
        self.fault.cause.to_string()
    }

    /// Returns the line number, starting at 1.
    pub fn line(&self) -> u64 {
        self.fault.line + 1
    }

    /// Returns the column in characters, starting at 1.
    pub fn column(&self) -> usize {
        self.fault.column
    }

    /// Returns the number of the case, starting at 1, or `None` if the error concerns the file as a whole.
    pub fn case(&self) -> Option<u64> {
        self.case
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fault.cause {
            Cause::Scenario(_) => write!(f, "{}:{}: ", self.file, self.line())?,
            _ => write!(f, "{}:{}:{}: ", self.file, self.line(), self.column())?,
        }
        if let Some(case) = self.case {
            write!(f, "case {case}: ")?;
        }
        write!(f, "{}", self.fault.cause)?;
        let Excerpt { before, onwards } = &self.fault.excerpt;
        if !(before.is_empty() && onwards.is_empty()) {
            write!(f, "\n    {before}{onwards}\n    ")?;
            before.chars().try_for_each(|_| f.write_char(' '))?;
            f.write_char('^')?;
        }
        Ok(())
    }
}

impl std::error::Error for InputError {}
