//! From bytes to checked cases, with errors that say where and why. Nothing here solves a case.
//!
//! ```text
//! Source ─┬─ mapped ───────── byte ranges ──┬─ Feed ── Segment ── Cases ── Numbering
//!         └─ reader thread ─ stream pieces ─┘ (serial)          (parallel)   (serial)
//! ```

mod cases;
mod diagnose;
mod fault;
mod feed;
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
pub use numbering::{Notice, Numbering};
#[cfg(test)]
pub use reader_thread::{ChunkSource, ReadEvent};
pub use source::{Io, Source};
#[cfg(feature = "cli")]
pub use {
    fault::{Cause, Fault},
    mapped::Map,
    numbering::{DeclaredCount, ShardBoundary},
    reader::count_before,
    sequential::{Case, Observer, Read, Unobserved, read_cases},
};
