//! Lets a worker open and read a whole small file itself, if a run has several input files. Opening a small
//! file takes longer than solving it, so the workers must open the files in parallel for a folder of small
//! files to use all threads.

use std::fs::File;
use std::io::{Cursor, Read};

use super::open::{Io, OpenOptions};
use super::source::{Origin, Source, Span};
use crate::input::bytes::{Unwrapped, Wrapping};

/// The largest size on disk, in bytes, at which a file counts as small. For `.gz` and `.zst` files, the limit
/// is `SMALL_ARCHIVE` instead.
pub const SMALL_FILE: u64 = 128 << 10;
const SMALL_ARCHIVE: u64 = 16 << 10;

/// A small compressed file is streamed instead if it decompresses to this many bytes or more.
const MOST_TEXT: u64 = 2 << 20;

pub struct SmallFile {
    pub source: Source,
    pub options: OpenOptions,
}

impl SmallFile {
    pub fn suits(source: &Source, options: OpenOptions) -> bool {
        let Origin::Path(path, Some(length)) = &source.origin else { return false };
        let is_packed = path.extension().is_some_and(|it| it == "gz" || it == "zst");
        *length <= if is_packed { SMALL_ARCHIVE } else { SMALL_FILE }
            && matches!(source.span, Span::Whole | Span::Onwards(0))
            && options.io != Some(Io::Mmap)
            && !source.may_hold_scenarios()
    }

    /// Reads the file's whole text into `buffer`, and returns the file's size on disk. Returns `None` on any
    /// error or warning, or if the file decompresses to `MOST_TEXT` bytes or more. The caller then falls back
    /// to the normal reader, which reports any error.
    pub fn read(&self, buffer: &mut Vec<u8>) -> Option<u64> {
        let Origin::Path(path, Some(length)) = &self.source.origin else { return None };
        buffer.clear();
        buffer.resize(*length as usize + 1, 0);
        // The buffer is one byte longer than the expected length, so a single `read` also detects that the
        // file has grown.
        let read = File::open(path).ok()?.read(buffer).ok().filter(|&read| read as u64 == *length)?;
        buffer.truncate(read);
        if Wrapping::of(buffer).is_some() {
            let packed = Box::new(Cursor::new(std::mem::take(buffer)));
            let mut text = Unwrapped::open(packed, self.options.memory).ok()?;
            let read = text.by_ref().take(MOST_TEXT).read_to_end(buffer).ok()?;
            if read as u64 == MOST_TEXT || text.warning().is_some() {
                return None;
            }
        }
        Some(*length)
    }
}
