//! Reads files and streams, splits them into validated cases, and reports the location and cause of any
//! error. This module does not solve cases.
//!
//! | Stage | Job |
//! |---|---|
//! | [`sources`] | Opens a file or a stream, and chooses how to read it |
//! | [`bytes`] | Gets its text: memory-mapped, read in chunks, or decompressed |
//! | [`cases`], [`scenarios`] | Finds the cases in the text, or the start and goal pairs in a `.scen` file |
//! | [`errors`] | Says what is wrong, and where |
//!
//! The [`Feed`] runs these stages and hands out units of [`Work`], which threads can read independently.
//! [`Numbering`] then receives the threads' results in input order, and numbers the cases and lines.

mod bytes;
mod cases;
mod end;
mod errors;
mod feed;
mod line;
mod numbering;
mod scenarios;
mod sources;

pub use bytes::{Bytes, Pieces, Seekable, SharedText, Unwrapped, Wrapping};
#[cfg(test)]
pub use bytes::{ChunkSource, ReadEvent};
pub use cases::{Cases, Declined, Event, Found, ReadOptions, Segment, recognise};
pub use end::{End, UnitEnd};
pub use errors::{Cause, Fault, InputError, InputErrorKind, NeededEnds, diagnose_rows, printable_name};
pub use feed::{Feed, Next, Parcel, TextBuffers, Unit, Work};
pub use line::Line;
pub use numbering::{Count, DeclaredCount, InputRemark, Notice, Numbering, Place, ShardBoundary};
pub use scenarios::{
    MapCache, MapFile, MapQueries, Query, ScenarioFile, Scenarios, begins_with_scenario, is_scenario_file,
    named_maps, read_map,
};
pub use sources::{Io, OpenOptions, SMALL_FILE, Source, Span, length_of, unmappable};
