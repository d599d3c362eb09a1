//! A dataset that has not been opened yet.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::input::bytes::{Bytes, SharedText, Wrapping};
use crate::input::errors::printable_name;
use crate::input::scenarios::has_scenario_name;

pub struct Source {
    /// The name to use in messages, escaped so that it is safe to print.
    pub name: String,
    pub(super) origin: Origin,
    pub span: Span,
}

pub(super) enum Origin {
    /// A file, and its length if that has been looked up.
    Path(PathBuf, Option<u64>),
    /// A file without a path, such as standard input. The function returns a handle to the file.
    Handle(fn() -> io::Result<File>),
    Reader(Bytes),
    Memory(SharedText),
    #[cfg(test)]
    Chunks(Box<dyn crate::input::bytes::ChunkSource>),
}

/// Selects which of a file's cases are read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Span {
    Whole,
    /// The cases that start in this byte range of the file. In a seekable zstd file, each bound moves forward
    /// to the next compressed frame boundary, and from there to the next start of a case.
    Bytes(Range<u64>),
    /// The cases from this offset of the decompressed text onwards. A case must start at the offset.
    Onwards(u64),
}

impl Source {
    pub fn file(path: &Path) -> Self {
        Self::file_of_length(path, None)
    }

    /// Creates a source for the file at `path`. Pass its `length` if that is already known.
    pub fn file_of_length(path: &Path, length: Option<u64>) -> Self {
        Self::whole(printable_name(path), Origin::Path(path.to_owned(), length))
    }

    pub fn handle(name: &str, open: fn() -> io::Result<File>) -> Self {
        Self::whole(name.into(), Origin::Handle(open))
    }

    pub fn reader(name: &str, reader: impl Read + Send + 'static) -> Self {
        Self::whole(name.into(), Origin::Reader(Box::new(reader)))
    }

    pub fn bytes(name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        match Wrapping::of(bytes.as_ref()) {
            Some(_) => Self::reader(name, io::Cursor::new(bytes)),
            None => Self::whole(name.into(), Origin::Memory(SharedText::owning(bytes))),
        }
    }

    #[cfg(test)]
    pub fn chunks(name: &str, chunks: impl crate::input::bytes::ChunkSource + 'static) -> Self {
        Self::whole(name.into(), Origin::Chunks(Box::new(chunks)))
    }

    fn whole(name: String, origin: Origin) -> Self {
        Self { name, origin, span: Span::Whole }
    }

    /// Returns the length of a `Span::Bytes` range, or else the size of the whole source before decompression
    /// (`None` for a stream). Fails if the size must be looked up and the file is missing or is a directory.
    pub fn length(&self) -> io::Result<Option<u64>> {
        match &self.span {
            Span::Bytes(range) => Ok(Some(range.end - range.start)),
            Span::Whole | Span::Onwards(_) => self.origin.length(),
        }
    }

    /// Returns true if the source is named like a Moving AI `.scen` file. The size of such a file is a poor
    /// estimate of the work, because each short line is a search on a whole map.
    pub fn may_hold_scenarios(&self) -> bool {
        matches!(&self.origin, Origin::Path(path, _) if has_scenario_name(path))
    }
}

impl Origin {
    pub fn length(&self) -> io::Result<Option<u64>> {
        match self {
            Self::Path(_, Some(length)) => Ok(Some(*length)),
            Self::Path(path, None) => length_of(&path.metadata()?),
            Self::Handle(open) => {
                let file = open()?;
                if is_on_disk(&file) { length_of(&file.metadata()?) } else { Ok(None) }
            }
            Self::Memory(text) => Ok(Some(text.len() as u64)),
            _ => Ok(None),
        }
    }
}

impl Span {
    /// Returns the span as a range of offsets, clamped to a text of `length` bytes.
    pub(super) fn range(&self, length: u64) -> Range<u64> {
        match self {
            Self::Whole => 0..length,
            Self::Bytes(range) => range.start.min(length)..range.end.min(length),
            Self::Onwards(offset) => length.min(*offset)..length,
        }
    }
}

/// Returns a file's length, or `None` for a pipe or a device.
pub fn length_of(metadata: &Metadata) -> io::Result<Option<u64>> {
    if metadata.is_dir() {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "this is a folder; name the files in it"));
    }
    Ok(metadata.is_file().then_some(metadata.len()))
}

/// Returns true if `file` is a real file on disk. Windows reports a pipe as a file and silently ignores seeks
/// on it, so only the handle's type distinguishes the two.
#[cfg(windows)]
pub(super) fn is_on_disk(file: &File) -> bool {
    winapi_util::file::typ(file).is_ok_and(|kind| kind.is_disk())
}

#[cfg(not(windows))]
pub(super) fn is_on_disk(_: &File) -> bool {
    true
}
