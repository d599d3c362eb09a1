//! Sources of text that are read one chunk at a time instead of being memory-mapped.

use std::fs::File;
use std::io::Read;

use crate::input::errors::Cause;

/// The maximum size of a chunk, in bytes.
pub const CHUNK: usize = 256 << 10;

#[derive(Clone)]
pub enum ReadEvent {
    Bytes,
    Silence,
    /// The stream has ended. If there is a `warning`, it explains why the text may be incomplete.
    End {
        warning: Option<&'static str>,
    },
    Failure(Cause),
}

/// A source that provides a stream's text in chunks.
pub trait ChunkSource: Send {
    /// Appends the next chunk to `text`, if one is available, and returns the outcome of the read.
    fn more(&mut self, text: &mut Vec<u8>) -> ReadEvent;

    /// Returns the number of bytes read from the file so far, before any decompression.
    fn consumed(&self) -> u64;
}

/// An uncompressed file that is read directly into the workers' buffers.
pub struct PlainFile {
    pub file: File,
    pub length: u64,
    pub consumed: u64,
}

impl ChunkSource for PlainFile {
    fn more(&mut self, text: &mut Vec<u8>) -> ReadEvent {
        text.reserve(CHUNK);
        match (&self.file).take(CHUNK as u64).read_to_end(text) {
            Ok(0) if self.consumed < self.length => ReadEvent::Failure(Cause::Truncated),
            Ok(0) => ReadEvent::End { warning: None },
            Ok(length) => {
                self.consumed += length as u64;
                ReadEvent::Bytes
            }
            Err(error) => ReadEvent::Failure(Cause::Unreadable(error.to_string())),
        }
    }

    fn consumed(&self) -> u64 {
        self.consumed
    }
}

/// Wraps a stream and discards its first `left` bytes.
pub struct Skipping {
    pub chunks: Box<dyn ChunkSource>,
    pub left: u64,
}

impl ChunkSource for Skipping {
    fn more(&mut self, text: &mut Vec<u8>) -> ReadEvent {
        let before = text.len();
        let event = self.chunks.more(text);
        let skipped = self.left.min((text.len() - before) as u64);
        text.drain(before..before + skipped as usize);
        self.left -= skipped;
        event
    }

    fn consumed(&self) -> u64 {
        self.chunks.consumed()
    }
}

/// A `ReadEvent` can stand in for a stream that has no text left: every read returns a copy of the event.
/// This is used to report how a stream ended.
impl ChunkSource for ReadEvent {
    fn more(&mut self, _: &mut Vec<u8>) -> ReadEvent {
        self.clone()
    }

    fn consumed(&self) -> u64 {
        0
    }
}
