//! Provides the text of a source in one of three ways: as a memory-mapped file, as a stream that is read in
//! chunks, or as compressed frames that the workers decompress in parallel.
//!
//! In this module, an "archive" is a gzip or zstd file, and "packed" means compressed.

mod chunks;
mod frames;
mod history;
mod mapped;
mod members;
mod pieces;
mod reader_thread;
mod seek_table;
mod unwrapped;
mod wrapping;

pub use chunks::{CHUNK, ChunkSource, PlainFile, ReadEvent, Skipping};
pub use frames::{FrameJob, Frames, Seekable, Unpacker};
pub use history::History;
pub use mapped::SharedText;
pub use pieces::Pieces;
pub use reader_thread::ReaderThread;
pub use unwrapped::Unwrapped;
pub use wrapping::{Bytes, Wrapping};
