//! Describes how the reading of a unit of work ended, and whether its source ended too.
//!
//! A unit is the part of the input that one worker takes at a time. A source is one input file or stream.

use super::errors::Fault;

/// How the reading of a source ended.
#[derive(Clone)]
pub enum End {
    /// The whole source was read. If there is a `warning`, it explains why the source may still be
    /// incomplete.
    Reached { warning: Option<&'static str> },
    /// Reading failed. The fault's line number is relative to the end of the unit, or in a `.scen` file to
    /// the start of the file.
    Failed(Fault),
}

impl End {
    pub const CLEAN: Self = Self::Reached { warning: None };
}

/// Totals and flags that describe a unit of work after it has been read.
#[derive(Default)]
pub struct UnitEnd {
    /// The number of lines in the unit, which is added to the line numbers of errors in later units. It is 0
    /// for Moving AI `.scen` files, whose line numbers are already relative to the start of the file.
    pub lines: u64,
    /// `bytes` is the length of the unit's text. `raw_bytes` is its length in the source, before
    /// decompression.
    pub bytes: u64,
    pub raw_bytes: u64,
    /// For a memory-mapped file, the offset at which reading stopped.
    pub reached: usize,
    /// Whether the process that writes the input may be waiting for this unit's answers. This is assumed for
    /// all text that is streamed or decompressed in parallel.
    pub is_awaited: bool,
    /// Whether a new run could resume after this unit without knowing any of the earlier text.
    pub is_resumable: bool,
    /// Whether the file shrank while it was being read. If so, the unit's results must be discarded.
    pub is_truncated: bool,
    /// How the source ended. It is set only on the last unit of a source.
    pub source_end: Option<End>,
}
