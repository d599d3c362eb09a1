//! The causes of input errors, with the message for each.
//!
//! A header is the `rows cols` line that starts a case, and a count line declares how many cases follow.

use gridrush_engines::{Cell, Descriptor, Problem};

use super::foreign::Foreign;
use super::resemblance::Resemblance;
use crate::headroom::NoMemory;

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
    /// An invalid character, with a message that is specific to the case's problem (such as queen or maze).
    #[error("{0}")]
    Explained(String),
    #[error("no {0}: a case needs exactly one")]
    Missing(&'static str),
    #[error("no goal: the distances to a goal need one")]
    NoGoal,
    #[error("the {end} at row {}, column {} {fault}", .cell.row, .cell.col)]
    Misplaced { end: &'static str, cell: Cell, fault: &'static str },
    #[error("a second {0}: a case needs exactly one")]
    Second(&'static str),
    #[error("a size is zero: a case needs at least one row and one column")]
    ZeroSize,
    #[error("the size is too large: the limit for a {problem} case is {} cells", Descriptor::of(*problem).max_cells)]
    TooLarge { problem: Problem },
    #[error("the map is too large: the limit is {most} cells")]
    MapTooLarge { most: usize },
    #[error("a row with no header above it: a case starts with its rows and columns, such as `3 4`")]
    RowWithoutHeader,
    #[error("expected a header (rows and columns, such as `3 4`) or a count of cases")]
    NotAHeader,
    #[error("too many numbers: a header has two numbers, the rows and the columns, such as `3 4`")]
    ManyNumbers,
    #[error("{} archives are not read; unpack it, or use a pipe: {} FILE | gridrush solve", .0.name, .0.unpacker)]
    Foreign(&'static Foreign),
    #[error(transparent)]
    Resembles(Resemblance),
    /// An error in a line of a Moving AI map or scenario file.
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
    #[error(
        "the zstd archive needs the dictionary that it was made with; use a pipe: \
         zstd -dc -D DICTIONARY FILE | gridrush solve"
    )]
    NeedsDictionary,
    #[error(
        "this case may need {} MiB of memory, which the system refuses; raise the process's memory limit",
        .0.bytes.div_ceil(1 << 20)
    )]
    NoMemory(NoMemory),
    #[error("the file was truncated while it was being read")]
    Truncated,
    #[error("the file was changed while it was being read")]
    Changed,
    #[error("cannot read: {0}")]
    Unreadable(String),
    #[error("the `{engine}` engine takes only {takes}; `auto` takes every case")]
    Unsuited { engine: &'static str, takes: &'static str },
}

/// The category of an [`InputError`](crate::InputError).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InputErrorKind {
    /// A row is too short or too long.
    RowLength,
    /// A case has too few rows or too many, or its rows and columns are swapped.
    RowCount,
    /// A count line declares more cases than actually follow it.
    CaseCount,
    /// A character is not a valid cell for the case's problem.
    StrayCharacter,
    /// A board lacks a required start or goal, such as a queen board's finish.
    MissingEnd,
    /// A board has a second start, or a queen board has a second finish.
    RepeatedEnd,
    /// A board has zero rows or columns, exceeds the problem's size limit, or is one that the chosen engine
    /// does not support.
    Size,
    /// A line between cases is neither a header nor a count.
    Header,
    /// The file contains no cases.
    NoCase,
    /// The file is binary, is in another format such as an image, has a line or case that never ends, or uses
    /// an unsupported kind of compression or archive.
    Format,
    /// A compressed file is truncated or corrupt, or needs a dictionary or too much memory to decompress.
    Archive,
    /// A Moving AI `.scen` file or a map that it names is malformed or missing.
    Scenario,
    /// Reading failed, or the file changed while it was being read.
    Read,
    /// The operating system cannot provide the memory that a case may need.
    Memory,
    /// A requested start or goal is outside the board or on a wall, or the start and the goal are the same
    /// cell.
    MisplacedEnd,
}

impl Cause {
    pub(super) fn kind(&self) -> InputErrorKind {
        match self {
            Self::RowLength { .. } => InputErrorKind::RowLength,
            Self::Swapped { .. } | Self::TooFewRows { .. } | Self::TooManyRows { .. } => {
                InputErrorKind::RowCount
            }
            Self::FewerCases { .. } => InputErrorKind::CaseCount,
            Self::StrayCharacter { .. } | Self::Explained(_) => InputErrorKind::StrayCharacter,
            Self::Missing(_) | Self::NoGoal => InputErrorKind::MissingEnd,
            Self::Misplaced { .. } => InputErrorKind::MisplacedEnd,
            Self::Second(_) => InputErrorKind::RepeatedEnd,
            Self::ZeroSize | Self::TooLarge { .. } | Self::MapTooLarge { .. } | Self::Unsuited { .. } => {
                InputErrorKind::Size
            }
            Self::RowWithoutHeader
            | Self::NotAHeader
            | Self::ManyNumbers
            | Self::Resembles(Resemblance::BareGrid) => InputErrorKind::Header,
            Self::Empty | Self::NoCase => InputErrorKind::NoCase,
            Self::Binary | Self::Foreign(_) | Self::Resembles(_) | Self::Endless { .. } => {
                InputErrorKind::Format
            }
            Self::ArchiveCutOff(_)
            | Self::ArchiveDamaged { .. }
            | Self::WindowTooLarge { .. }
            | Self::NeedsDictionary => InputErrorKind::Archive,
            Self::NoMemory(_) => InputErrorKind::Memory,
            Self::Scenario(_) => InputErrorKind::Scenario,
            Self::Truncated | Self::Changed | Self::Unreadable(_) => InputErrorKind::Read,
        }
    }

    /// Returns true if the rest of the file is still worth reading after this error in its text. That is so
    /// unless the file is an unsupported archive.
    pub fn is_local(&self) -> bool {
        !matches!(self, Self::Foreign(_) | Self::Resembles(Resemblance::NumpyArchive))
    }
}
