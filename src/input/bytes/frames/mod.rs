//! Lets the workers unpack an archive that is made of independent frames: seekable zstd, pzstd's files and BGZF.
//!
//! The feed only finds where frames end, and hands a few at a time to a worker. Whatever is no such frame ends this, and the
//! rest of the file is read as a stream.

mod index;
mod job;
mod reader;
mod seek;
mod split;

pub use job::{FrameJob, Unpacker};
pub use reader::Frames;
pub use seek::Seekable;
