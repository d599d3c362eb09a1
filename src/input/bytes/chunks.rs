//! Text that is not mapped, and comes a chunk at a time.

use std::fs::File;
use std::io::Read;

use crate::input::errors::Cause;

/// The most bytes in a chunk.
pub const CHUNK: usize = 256 << 10;

#[derive(Clone)]
pub enum ReadEvent {
    Bytes,
    Silence,
    /// A `warning` says why the text may be incomplete.
    End {
        warning: Option<&'static str>,
    },
    Failure(Cause),
}

/// Where a stream's text comes from.
pub trait ChunkSource: Send {
    /// Appends to `text` whatever comes next.
    fn more(&mut self, text: &mut Vec<u8>) -> ReadEvent;

    /// How many bytes have been taken from the file, before any unpacking.
    fn consumed(&self) -> u64;
}

/// A plain file, read straight into the workers' buffers.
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

/// A stream without so many bytes at its start.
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

/// A stream that has no more text, and only has to tell how it has ended.
impl ChunkSource for ReadEvent {
    fn more(&mut self, _: &mut Vec<u8>) -> ReadEvent {
        self.clone()
    }

    fn consumed(&self) -> u64 {
        0
    }
}
