//! One input file of a subcommand.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Error;
use crate::input::{
    Bytes, Seekable, SharedText, Source, Span, Wrapping, is_scenario_file, length_of, named_maps, unmappable,
};

/// A file that exists, or standard input.
#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// The size in bytes, or `None` for a pipe or a device.
    pub length: Option<u64>,
    pub modified: Option<SystemTime>,
}

impl Input {
    pub fn at(path: PathBuf) -> Result<Self, Error> {
        let look = || match path == Path::new("-") {
            true => Ok((source_of(&path).length()?, None)),
            false => {
                path.metadata().and_then(|metadata| Ok((length_of(&metadata)?, metadata.modified().ok())))
            }
        };
        match look() {
            Ok((length, modified)) => Ok(Self { path, length, modified }),
            Err(source) => Err(Error::Open { file: source_of(&path).name, source }),
        }
    }

    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// Returns the file's name as it appears in the output.
    pub fn name(&self) -> String {
        if self.is_stdin() { "<stdin>".into() } else { self.path.to_string_lossy().into() }
    }

    pub fn source(&self, span: Span) -> Source {
        let mut source = if self.is_stdin() {
            source_of(&self.path)
        } else {
            Source::file_of_length(&self.path, self.length)
        };
        source.span = span;
        source
    }

    /// Calls `read` with the open file, and then restores the file position, so that no standard input is
    /// consumed. Fails for a pipe or a device.
    pub fn peek<T>(&self, read: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, Error> {
        let peek = || {
            self.length.ok_or_else(|| unmappable("a pipe or device"))?;
            let mut file = if self.is_stdin() { stdin_file()? } else { File::open(&self.path)? };
            let position = file.stream_position()?;
            let result = read(&mut file);
            file.seek(io::SeekFrom::Start(position)).and(result)
        };
        peek().map_err(|source| Error::Open { file: source_of(&self.path).name, source })
    }

    /// Whether a byte range of the file can be read on its own, as is the case for plain text and seekable
    /// zstd.
    pub fn is_splittable(&self) -> Result<bool, Error> {
        self.peek(|file| {
            let mut head = Vec::new();
            file.take(4).read_to_end(&mut head)?;
            Ok(Wrapping::of(&head).is_none() || Seekable::open(file.try_clone()?).is_some())
        })
    }

    /// If this is a Moving AI `.scen` file, returns the map files that it refers to. Maps that cannot be
    /// found are omitted.
    pub fn maps(&self) -> Vec<Self> {
        let maps = if is_scenario_file(&self.path) { named_maps(&self.path) } else { Vec::new() };
        maps.into_iter().filter_map(|path| Self::at(path).ok()).collect()
    }
}

/// Returns the `Source` for a path argument, where `-` means standard input.
pub fn source_of(argument: &Path) -> Source {
    if argument == Path::new("-") { Source::handle("<stdin>", stdin_file) } else { Source::file(argument) }
}

/// Opens a file, or standard input for `-`, as a raw byte stream without decompression.
pub fn bytes_of(argument: &Path) -> Result<Bytes, Error> {
    let file = if argument == Path::new("-") { stdin_file() } else { File::open(argument) };
    Ok(Box::new(file.map_err(|source| Error::Open { file: source_of(argument).name, source })?))
}

/// Memory-maps `path` if it is a regular file that holds cases as plain text. Returns `None` otherwise.
pub fn map_plain(path: &Path) -> Option<SharedText> {
    let file = (path.is_file() && !is_scenario_file(path)).then(|| File::open(path))?;
    file.and_then(SharedText::map).ok().filter(|text| Wrapping::of(text).is_none())
}

fn stdin_file() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    handle.map(File::from)
}
