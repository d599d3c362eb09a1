//! Where a dataset comes from, and how it is opened.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fault::printable;
use super::frames::Frames;
use super::mapped::Map;
use super::reader_thread::{Bytes, ChunkSource, PlainFile, ReaderThread, Wrapping};

/// How a plain file is read. Without a choice, whatever can be mapped is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Io {
    Mmap,
    Read,
}

#[cfg(feature = "cli")]
impl Io {
    pub const ALL: &[Self] = &[Self::Mmap, Self::Read];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mmap => "mmap",
            Self::Read => "read",
        }
    }
}

/// A dataset that has not been read yet.
pub struct Source {
    /// The name for messages, which is safe to print.
    pub name: String,
    origin: Origin,
}

enum Origin {
    Path(PathBuf),
    #[cfg(feature = "cli")]
    Stdin,
    #[cfg(any(feature = "cli", test))]
    Opened(Opened),
    Reader(Bytes),
}

pub(super) enum Opened {
    /// The cases that start in this range.
    Mapped(Arc<Map>, Range<usize>),
    Framed(Frames),
    Streamed(Box<dyn ChunkSource>),
}

impl Source {
    pub fn file(path: &Path) -> Self {
        let name = printable(path.as_os_str().as_encoded_bytes()).collect();
        Self { name, origin: Origin::Path(path.to_owned()) }
    }

    /// A file, or standard input for `-`.
    #[cfg(feature = "cli")]
    pub fn argument(path: &Path) -> Self {
        if path == Path::new("-") {
            Self { name: "<stdin>".into(), origin: Origin::Stdin }
        } else {
            Self::file(path)
        }
    }

    pub fn reader(name: &str, reader: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), origin: Origin::Reader(Box::new(reader)) }
    }

    #[cfg(test)]
    pub fn chunks(name: &str, chunks: impl ChunkSource + 'static) -> Self {
        Self { name: name.into(), origin: Origin::Opened(Opened::Streamed(Box::new(chunks))) }
    }

    /// The cases of a mapped file whose headers start in `range`.
    #[cfg(feature = "cli")]
    pub fn range(name: &str, map: Arc<Map>, range: Range<usize>) -> Self {
        Self { name: name.into(), origin: Origin::Opened(Opened::Mapped(map, range)) }
    }

    /// The size in bytes, where it is known beforehand. Fails if there is nothing to read there.
    pub fn length(&self) -> io::Result<Option<u64>> {
        match &self.origin {
            Origin::Path(path) => length_of(&path.metadata()?),
            #[cfg(feature = "cli")]
            Origin::Stdin => stdin_file()
                .and_then(|file| if is_on_disk(&file) { length_of(&file.metadata()?) } else { Ok(None) }),
            #[cfg(any(feature = "cli", test))]
            Origin::Opened(Opened::Mapped(_, range)) => Ok(Some(range.len() as u64)),
            _ => Ok(None),
        }
    }

    /// Maps the whole file, or says why that cannot be done.
    #[cfg(feature = "cli")]
    pub fn map(self) -> io::Result<Arc<Map>> {
        match self.open(Some(Io::Mmap))? {
            Opened::Mapped(map, _) => Ok(map),
            Opened::Framed(_) | Opened::Streamed(_) => Err(unmappable("a stream")),
        }
    }

    pub(super) fn open(self, io: Option<Io>) -> io::Result<Opened> {
        let length = self.length()?;
        let mut file = match self.origin {
            Origin::Path(path) => File::open(path)?,
            #[cfg(feature = "cli")]
            Origin::Stdin => stdin_file()?,
            #[cfg(any(feature = "cli", test))]
            Origin::Opened(opened) => return Ok(opened),
            Origin::Reader(bytes) => return on_thread(bytes, io, "a stream"),
        };
        // Standard input may be a file that the shell has read a part of.
        let Some(length) =
            length.filter(|_| is_on_disk(&file) && file.stream_position().is_ok_and(|at| at == 0))
        else {
            return on_thread(Box::new(file), io, "a pipe or device");
        };
        let mut head = Vec::new();
        (&file).take(4).read_to_end(&mut head)?;
        file.rewind()?;
        if let Some(wrapping) = Wrapping::of(&head) {
            if io != Some(Io::Mmap)
                && let Some(frames) = Frames::open(file.try_clone()?, wrapping)
            {
                return Ok(Opened::Framed(frames));
            }
            file.rewind()?;
            return on_thread(Box::new(file), io, &format!("a {} file", wrapping.name()));
        }
        // Files under /proc have a length of zero, and text all the same.
        if io == Some(Io::Mmap) || (io.is_none() && length > 0) {
            match Map::new(file.try_clone()?) {
                Ok(map) => {
                    let all = 0..map.bytes.len();
                    return Ok(Opened::Mapped(Arc::new(map), all));
                }
                Err(error) if io.is_some() => return Err(error),
                Err(_) => {}
            }
        }
        Ok(Opened::Streamed(Box::new(PlainFile { file, length, consumed: 0 })))
    }
}

fn length_of(metadata: &Metadata) -> io::Result<Option<u64>> {
    if metadata.is_dir() {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "this is a folder; name the files in it"));
    }
    Ok(metadata.is_file().then_some(metadata.len()))
}

/// Windows calls a pipe a file, and lets it seek without effect. Only its handle's type tells.
#[cfg(windows)]
fn is_on_disk(file: &File) -> bool {
    winapi_util::file::typ(file).is_ok_and(|kind| kind.is_disk())
}

#[cfg(not(windows))]
fn is_on_disk(_: &File) -> bool {
    true
}

fn on_thread(bytes: Bytes, io: Option<Io>, what: &str) -> io::Result<Opened> {
    match io {
        Some(Io::Mmap) => Err(unmappable(what)),
        _ => Ok(Opened::Streamed(Box::new(ReaderThread::start(bytes, None)?))),
    }
}

fn unmappable(what: &str) -> io::Error {
    let remedy = "save the dataset as a plain UTF-8 file first";
    io::Error::new(
        io::ErrorKind::Unsupported,
        format!("{what} cannot be mapped or split into shards; {remedy}"),
    )
}

#[cfg(feature = "cli")]
fn stdin_file() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    handle.map(File::from)
}
