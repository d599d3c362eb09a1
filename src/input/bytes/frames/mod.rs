//! Lets the workers decompress a file in parallel if it consists of independently compressed frames. Seekable
//! zstd, the output of pzstd, and BGZF (blocked gzip) have that form.
//!
//! The `Feed` only finds the frame boundaries, and hands a few frames at a time to a worker as a "job". At
//! the first data that is not such a frame, it switches to reading the rest of the file as a stream.

mod index;
mod job;
mod reader;
mod seek;
mod split;

pub use job::{FrameJob, Unpacker};
pub use reader::Frames;
pub use seek::Seekable;
