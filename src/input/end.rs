//! How a unit of work, and perhaps its source, has ended.

use super::errors::Fault;

/// The end of a source.
#[derive(Clone)]
pub enum End {
    /// All of it has been read. A `warning` says why it may be incomplete all the same.
    Reached { warning: Option<&'static str> },
    /// The fault's line counts from the end of the unit.
    Failed(Fault),
}

impl End {
    pub const CLEAN: Self = Self::Reached { warning: None };
}

/// What there is to know of a unit once it has been read.
#[derive(Default)]
pub struct UnitEnd {
    /// The lines to add to those of later faults. Scenarios have none, since they know their own line numbers.
    pub lines: u64,
    /// Its bytes of text, and the bytes of the source that they were unpacked from.
    pub bytes: u64,
    pub raw_bytes: u64,
    /// The offset in a mapped file at which reading has stopped.
    pub reached: usize,
    /// Whether the source's writer may be waiting for the answers.
    pub is_awaited: bool,
    /// Whether a reader that knew nothing of the text so far could go on from here.
    pub is_resumable: bool,
    /// The file has shrunk, so what was read of this unit means nothing.
    pub is_truncated: bool,
    /// This is set on a source's last unit.
    pub source_end: Option<End>,
}
