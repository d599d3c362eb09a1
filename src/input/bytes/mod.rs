//! Getting bytes: a mapped file, a stream that is read in chunks, or an archive whose frames the workers unpack.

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
