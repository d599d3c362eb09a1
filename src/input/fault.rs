//! What can be wrong with a dataset, where, and how that is said.

use std::fmt::{self, Write};

use gridrush_engines::{Descriptor, Problem};

use super::foreign::Foreign;
use super::line::line_start;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("row {row} is too {}: it has {found} cells, and the header says {expected}",
        if found < expected { "short" } else { "long" })]
    RowLength { row: u64, found: u64, expected: u64 },
    #[error(
        "rows and columns are swapped: the header says {rows} rows of {cols} cells, and {cols} rows of {rows} follow"
    )]
    Swapped { rows: u64, cols: u64 },
    #[error("too few rows: the header says {expected}, and the case ends after {found}")]
    TooFewRows { found: u64, expected: u64 },
    #[error("too many rows: the header says {expected}, and this is one more")]
    TooManyRows { expected: u64 },
    #[error(
        "fewer cases than counted: this line promises {counted}, and {found} follow; is the file cut off?"
    )]
    FewerCases { counted: u64, found: u64 },
    #[error("stray character {character}: {}", Descriptor::of(*problem).alphabet)]
    StrayCharacter { character: String, problem: Problem },
    /// A stray character that its problem has words of its own for.
    #[error("{0}")]
    Explained(String),
    #[error("no {0}: a case needs exactly one")]
    Missing(&'static str),
    #[error("a second {0}: a case needs exactly one")]
    Second(&'static str),
    #[error("a size is zero: a case needs at least one row and one column")]
    ZeroSize,
    #[error("the size is too large: the limit for a {problem} case is {} cells", Descriptor::of(*problem).max_cells)]
    TooLarge { problem: Problem },
    #[error("a row with no header above it: a case starts with its rows and columns, such as `3 4`")]
    RowWithoutHeader,
    #[error("expected a header (rows and columns, such as `3 4`) or a count of cases")]
    NotAHeader,
    #[error("too many numbers: a header has two numbers, the rows and the columns, such as `3 4`")]
    ManyNumbers,
    #[error("{} archives are not read; unpack it, or use a pipe: {} FILE | gridrush solve", .0.name, .0.unpacker)]
    Foreign(&'static Foreign),
    /// What is wrong with a line of a Moving AI map or scenario file.
    #[error("{0}")]
    Scenario(String),
    #[error(
        "this looks like a binary file: datasets are text (UTF-16 needs its BOM), plain or in gzip or zstd"
    )]
    Binary,
    #[error("the file is empty")]
    Empty,
    #[error("no case found: a case starts with its rows and columns, such as `3 4`")]
    NoCase,
    #[error("a line or case without end: it runs on for more than {mebibytes} MiB")]
    Endless { mebibytes: usize },
    #[error("the {0} archive is cut off")]
    ArchiveCutOff(&'static str),
    #[error("the {format} archive is damaged: {detail}")]
    ArchiveDamaged { format: &'static str, detail: String },
    #[error(
        "the zstd archive's window does not fit the memory budget of {mebibytes} MiB; raise --memory, or use a pipe: \
             zstd -dc --long=31 FILE | gridrush solve"
    )]
    WindowTooLarge { mebibytes: usize },
    #[error("the file was truncated while it was being read")]
    Truncated,
    #[error("the file was changed while it was being read")]
    Changed,
    #[error("cannot read: {0}")]
    Unreadable(String),
    #[error("the `{engine}` engine takes only {takes}; `auto` takes every case")]
    Unsuited { engine: &'static str, takes: &'static str },
}

/// What kind of fault an [`InputError`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InputErrorKind {
    /// A row is too short or too long.
    RowLength,
    /// A case has too few rows or too many, or its rows and columns are swapped.
    RowCount,
    /// Fewer cases follow a count line than it promises.
    CaseCount,
    /// A character is no cell of the case's problem.
    StrayCharacter,
    /// A board has no start, or a queen board no finish.
    MissingEnd,
    /// A board has a second start, or a queen board a second finish.
    RepeatedEnd,
    /// A size is zero, or beyond the problem's limit.
    Size,
    /// A line between cases is neither a header nor a count.
    Header,
    /// The file holds no case.
    NoCase,
    /// The file is binary, or is packed in a way that is not read.
    Format,
    /// An archive is cut off or damaged, or takes too much memory to unpack.
    Archive,
    /// A Moving AI scenario or its map is malformed or missing.
    Scenario,
    /// Reading failed, or the file changed meanwhile.
    Read,
}

impl Cause {
    fn kind(&self) -> InputErrorKind {
        match self {
            Self::RowLength { .. } => InputErrorKind::RowLength,
            Self::Swapped { .. } | Self::TooFewRows { .. } | Self::TooManyRows { .. } => {
                InputErrorKind::RowCount
            }
            Self::FewerCases { .. } => InputErrorKind::CaseCount,
            Self::StrayCharacter { .. } | Self::Explained(_) => InputErrorKind::StrayCharacter,
            Self::Missing(_) => InputErrorKind::MissingEnd,
            Self::Second(_) => InputErrorKind::RepeatedEnd,
            Self::ZeroSize | Self::TooLarge { .. } | Self::Unsuited { .. } => InputErrorKind::Size,
            Self::RowWithoutHeader | Self::NotAHeader | Self::ManyNumbers => InputErrorKind::Header,
            Self::Empty | Self::NoCase => InputErrorKind::NoCase,
            Self::Binary | Self::Foreign(_) | Self::Endless { .. } => InputErrorKind::Format,
            Self::ArchiveCutOff(_) | Self::ArchiveDamaged { .. } | Self::WindowTooLarge { .. } => {
                InputErrorKind::Archive
            }
            Self::Scenario(_) => InputErrorKind::Scenario,
            Self::Truncated | Self::Changed | Self::Unreadable(_) => InputErrorKind::Read,
        }
    }

    /// Whether the rest of the file is worth reading after it.
    pub fn is_local(&self) -> bool {
        !matches!(self, Self::Foreign(_))
    }
}

/// A cause and its place, as far as one reader knows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// How many lines the reader had passed.
    pub line: u64,
    /// The column in characters, from 1.
    pub column: usize,
    pub cause: Cause,
    excerpt: Excerpt,
}

impl Fault {
    /// A fault at byte `at` of `text`. Whatever else is wrong with a line, a NUL says more.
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

    /// A fault of a whole line, of which only `content` is still known.
    pub fn of_line(line: u64, content: &str, cause: Cause) -> Self {
        Self::new(content.as_bytes(), line, 0, cause)
    }
}

/// The part of a line around a fault, safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    before: String,
    onwards: String,
}

impl Excerpt {
    /// How many characters are shown on each side.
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

/// Each character, escaped if a terminal would act on it or hide it.
pub(super) fn printable(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().chars().map(|character| match character {
            '\\' | '\'' | '"' => character.to_string(),
            _ => character.escape_debug().to_string(),
        });
        valid.chain(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")))
    })
}

/// A malformed dataset. It displays as `file:line:column`, the case, the cause and the offending line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    pub(crate) file: String,
    pub(crate) case: Option<u64>,
    /// The fault's line counts from the top of the file.
    pub(crate) fault: Fault,
}

impl InputError {
    /// What kind of fault it is.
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

    /// The cause in words, without the place. They may change from one release to the next.
    pub fn reason(&self) -> String {
        self.fault.cause.to_string()
    }

    /// The line, from 1.
    pub fn line(&self) -> u64 {
        self.fault.line + 1
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.fault.column
    }

    /// The case's number, from 1, unless the fault belongs to the file as a whole.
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

/// The name of a file, safe to print.
pub fn printable_name(path: &std::path::Path) -> String {
    match path.to_str() {
        Some(plain) if plain.bytes().all(|byte| matches!(byte, b' '..=b'~')) => plain.into(),
        _ => printable(path.as_os_str().as_encoded_bytes()).collect(),
    }
}
