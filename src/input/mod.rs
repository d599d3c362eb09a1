//! From bytes to checked cases, with errors that say where and why. Nothing here solves a case.
//!
//! ```text
//! Source ─┬─ mapped ───────── byte ranges ──┬─ Feed ── Parcel ── Segment ── Cases ── Numbering
//!         ├─ archive ──────── frames ───────┤ (serial)           (parallel)          (serial)
//!         └─ reader thread ─ stream pieces ─┘
//! ```

mod cases;
mod diagnose;
mod fault;
mod feed;
mod frames;
mod line;
mod mapped;
mod numbering;
mod reader;
mod reader_thread;
#[cfg(feature = "cli")]
mod sequential;
mod source;
mod stream;

pub use cases::{Cases, Entry, Event, ReadOptions};
pub use diagnose::diagnose_rows;
pub use fault::InputError;
pub use feed::{Feed, Next, Segment, SegmentEnd};
pub use frames::Unpacker;
pub use numbering::{Notice, Numbering};
pub use source::{Io, Source};
#[cfg(feature = "cli")]
pub use {
    fault::{Cause, Fault},
    mapped::Map,
    numbering::{DeclaredCount, ShardBoundary},
    reader::count_before,
    sequential::{Case, Observer, Read, Unobserved, read_cases},
};
#[cfg(test)]
pub use {
    feed::Parcel,
    reader_thread::{ChunkSource, ReadEvent},
};
