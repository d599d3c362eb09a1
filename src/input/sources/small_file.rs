//! A file that is read whole by the worker that solves it. Opening takes longer than solving a small one, so this is what
//! lets a folder of them use all threads.

use std::fs::File;
use std::io::{Cursor, Read};

use super::open::{Io, OpenOptions};
use super::source::{Origin, Source, Span};
use crate::input::bytes::{Unwrapped, Wrapping};

/// The most bytes of a small file, and of one whose name says that it is compressed.
pub const SMALL_FILE: u64 = 128 << 10;
const SMALL_ARCHIVE: u64 = 16 << 10;

/// An archive with more text than this is streamed after all.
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

    /// Puts all its text into `buffer`, and gives its length. If anything is amiss, it gives `None`, and the usual reader
    /// finds the words for that.
    pub fn read(&self, buffer: &mut Vec<u8>) -> Option<u64> {
        let Origin::Path(path, Some(length)) = &self.source.origin else { return None };
        buffer.clear();
        buffer.resize(*length as usize + 1, 0);
        // One byte more than is expected shows in a single call that the file has not grown.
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
