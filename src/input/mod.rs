//! From bytes to checked cases, with errors that say where and why. Nothing here solves a case.
//!
//! ```text
//! Source ─┬─ mapped ───────── byte ranges ──┬─ Feed ── Parcel ── Segment ── Cases ── Numbering
//!         ├─ archive ──────── frames ───────┤ (serial)           (parallel)          (serial)
//!         ├─ reader thread ─ stream pieces ─┤
//!         ├─ small file ───── unread ───────┤
//!         └─ scenarios ────── runs of them ─┘
//! ```

mod cases;
mod diagnose;
mod fault;
mod feed;
mod foreign;
mod frames;
mod line;
#[cfg(feature = "cli")]
mod listing;
mod mapped;
mod numbering;
mod reader;
mod reader_thread;
mod scenarios;
mod segment;
#[cfg(feature = "cli")]
mod sequential;
mod small_file;
mod source;
mod stream;
mod wrapping;

pub use cases::{Cases, Entry, Event, ReadOptions};
pub use diagnose::diagnose_rows;
pub use fault::{Cause, Fault, InputError, InputErrorKind};
pub use feed::{Feed, Next, Parcel};
pub use frames::Unpacker;
pub use numbering::{Count, Notice, Numbering, Place};
#[cfg(test)]
pub use reader_thread::{ChunkSource, ReadEvent};
pub use scenarios::{Scenarios, Trip};
pub use segment::{Segment, SegmentEnd};
pub use source::{Io, OpenOptions, Source};
#[cfg(feature = "cli")]
pub use {
    fault::printable_name,
    listing::{ANSWER_EXTENSIONS, Input, list},
    mapped::Map,
    numbering::{DeclaredCount, open_error},
    sequential::{Case, Observer, Read, Unobserved, count_lines_and_cases, read_cases},
    small_file::SMALL_FILE,
    source::Span,
};
