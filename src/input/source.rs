//! Where a dataset comes from, and how it is opened.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridrush_engines::{PROBLEMS, Problem};

use super::fault::printable_name;
use super::frames::Frames;
use super::mapped::{Map, Text};
use super::reader_thread::{ChunkSource, PlainFile, ReaderThread, Skipping};
use super::scenarios::{Scenarios, has_scenario_name};
use super::wrapping::{Bytes, Wrapping};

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

/// How sources are opened.
#[derive(Clone, Copy, Default)]
pub struct OpenOptions {
    pub io: Option<Io>,
    /// The budget that an archive's window must fit, if it is not the default.
    pub memory: Option<usize>,
    /// The problem that scenarios pose, if it is not the first.
    pub problem: Option<Problem>,
}

/// A dataset that has not been read yet.
pub struct Source {
    /// The name for messages, which is safe to print.
    pub name: String,
    pub(super) origin: Origin,
    pub(super) span: Span,
}

pub(super) enum Origin {
    /// A file, and its length if that has been looked up.
    Path(PathBuf, Option<u64>),
    #[cfg(feature = "cli")]
    Stdin,
    Opened(Opened),
    Reader(Bytes),
}

/// Which of a file's cases are read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line reads parts of a file"))]
pub enum Span {
    Whole,
    /// Those that start in these bytes of the file, or in a seekable archive soon after them.
    Bytes(Range<u64>),
    /// Those from this offset in the unpacked text, where a header starts.
    Onwards(u64),
}

pub(super) enum Opened {
    /// The cases that start in this range.
    Mapped(Arc<Map>, Range<usize>),
    Framed(Frames),
    Streamed(Box<dyn ChunkSource>),
    /// The scenarios whose lines start in this range.
    Scenarios(Arc<Scenarios>, Range<u64>),
}

impl Source {
    pub fn file(path: &Path) -> Self {
        Self::whole(printable_name(path), Origin::Path(path.to_owned(), None))
    }

    /// A file, or standard input for `-`.
    #[cfg(feature = "cli")]
    pub fn argument(path: &Path) -> Self {
        if path == Path::new("-") { Self::whole("<stdin>".into(), Origin::Stdin) } else { Self::file(path) }
    }

    pub fn reader(name: &str, reader: impl Read + Send + 'static) -> Self {
        Self::whole(name.into(), Origin::Reader(Box::new(reader)))
    }

    pub fn bytes(name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        let all = 0..bytes.as_ref().len();
        match Wrapping::of(bytes.as_ref()) {
            Some(_) => Self::reader(name, io::Cursor::new(bytes)),
            None => Self::whole(
                name.into(),
                Origin::Opened(Opened::Mapped(Arc::new(Text::Owned(Box::new(bytes)).into()), all)),
            ),
        }
    }

    #[cfg(test)]
    pub fn chunks(name: &str, chunks: impl ChunkSource + 'static) -> Self {
        Self::whole(name.into(), Origin::Opened(Opened::Streamed(Box::new(chunks))))
    }

    pub(super) fn whole(name: String, origin: Origin) -> Self {
        Self { name, origin, span: Span::Whole }
    }

    /// The bytes to read, where that is known beforehand. Fails if there is nothing to read there.
    pub fn length(&self) -> io::Result<Option<u64>> {
        match &self.span {
            Span::Bytes(range) => Ok(Some(range.end - range.start)),
            Span::Whole | Span::Onwards(_) => self.whole_length(),
        }
    }

    /// Whether its length says little of its work, because a short line stands for a whole map.
    pub fn may_hold_scenarios(&self) -> bool {
        matches!(&self.origin, Origin::Path(path, _) if has_scenario_name(path))
    }

    fn whole_length(&self) -> io::Result<Option<u64>> {
        match &self.origin {
            Origin::Path(_, Some(length)) => Ok(Some(*length)),
            Origin::Path(path, None) => length_of(&path.metadata()?),
            #[cfg(feature = "cli")]
            Origin::Stdin => stdin_file()
                .and_then(|file| if is_on_disk(&file) { length_of(&file.metadata()?) } else { Ok(None) }),
            Origin::Opened(Opened::Mapped(_, range)) => Ok(Some(range.len() as u64)),
            _ => Ok(None),
        }
    }

    /// Maps the whole file, or says why that cannot be done.
    #[cfg(feature = "cli")]
    pub fn map(self) -> io::Result<Arc<Map>> {
        match self.open(OpenOptions { io: Some(Io::Mmap), ..OpenOptions::default() })? {
            Opened::Mapped(map, _) => Ok(map),
            _ => Err(unmappable("a file of scenarios")),
        }
    }

    pub(super) fn open(self, options: OpenOptions) -> io::Result<Opened> {
        let (length, is_named_scenarios) = (self.whole_length()?, self.may_hold_scenarios());
        let Self { origin, span, .. } = self;
        let mut file = match origin {
            Origin::Path(path, _) => {
                let problem = options.problem.unwrap_or(PROBLEMS[0].problem);
                if is_named_scenarios
                    && length.is_some()
                    && let Some(scenarios) = Scenarios::read_if_such(&path, problem)?
                {
                    return span.of_scenarios(scenarios, length.unwrap_or(0));
                }
                File::open(path)?
            }
            #[cfg(feature = "cli")]
            Origin::Stdin => stdin_file()?,
            Origin::Opened(opened) => return Ok(opened),
            Origin::Reader(bytes) => return on_thread(bytes, &span, options, "a stream"),
        };
        // Standard input may be a file that the shell has read a part of.
        let Some(length) =
            length.filter(|_| is_on_disk(&file) && file.stream_position().is_ok_and(|at| at == 0))
        else {
            return on_thread(Box::new(file), &span, options, "a pipe or device");
        };
        let mut head = Vec::new();
        (&file).take(4).read_to_end(&mut head)?;
        file.rewind()?;
        match Wrapping::of(&head) {
            Some(wrapping) => open_wrapped(file, wrapping, &span, options),
            None => open_plain(file, length, &span, options.io),
        }
    }
}

impl Span {
    /// The offsets in a text of this length.
    fn range(&self, length: u64) -> Range<u64> {
        match self {
            Self::Whole => 0..length,
            Self::Bytes(range) => range.start.min(length)..range.end.min(length),
            Self::Onwards(offset) => length.min(*offset)..length,
        }
    }

    /// The file has `length` bytes, which are fewer than those of its text if it is compressed.
    fn of_scenarios(&self, scenarios: Scenarios, length: u64) -> io::Result<Opened> {
        if scenarios.trips.is_empty() {
            return Err(io::Error::other("it holds no scenario"));
        }
        let in_text =
            |byte: u64| (u128::from(byte) * u128::from(scenarios.bytes) / u128::from(length.max(1))) as u64;
        let range = match self {
            Self::Bytes(range) => in_text(range.start)..in_text(range.end),
            span => span.range(scenarios.bytes),
        };
        Ok(Opened::Scenarios(Arc::new(scenarios), range))
    }
}

fn open_plain(mut file: File, length: u64, span: &Span, io: Option<Io>) -> io::Result<Opened> {
    let must_map = io == Some(Io::Mmap) || matches!(span, Span::Bytes(_));
    // Files under /proc have a length of zero, and text all the same.
    if must_map || (io.is_none() && length > 0) {
        match Map::new(file.try_clone()?) {
            Ok(map) => {
                let Range { start, end } = span.range(map.bytes.len() as u64);
                return Ok(Opened::Mapped(Arc::new(map), start as usize..end as usize));
            }
            Err(error) if must_map => return Err(error),
            Err(_) => {}
        }
    }
    let skipped = file.seek(SeekFrom::Start(span.range(length).start))?;
    Ok(Opened::Streamed(Box::new(PlainFile { file, length: length - skipped, consumed: 0 })))
}

fn open_wrapped(mut file: File, wrapping: Wrapping, span: &Span, options: OpenOptions) -> io::Result<Opened> {
    if options.io != Some(Io::Mmap) {
        #[cfg(feature = "cli")]
        if *span != Span::Whole
            && let Some(archive) = super::frames::Seekable::open(file.try_clone()?)
        {
            return match span {
                Span::Bytes(range) => archive.within(range.clone()),
                span => archive.onwards(span.range(u64::MAX).start),
            }
            .map(Opened::Framed);
        }
        file.rewind()?;
        if matches!(span, Span::Whole | Span::Onwards(0))
            && let Some(frames) = Frames::open(file.try_clone()?, wrapping)
        {
            return Ok(Opened::Framed(frames));
        }
    }
    file.rewind()?;
    on_thread(Box::new(file), span, options, &format!("a {} file", wrapping.name()))
}

fn on_thread(bytes: Bytes, span: &Span, options: OpenOptions, what: &str) -> io::Result<Opened> {
    if options.io == Some(Io::Mmap) || matches!(span, Span::Bytes(_)) {
        return Err(unmappable(what));
    }
    let chunks = Box::new(ReaderThread::start(bytes, None, options.memory)?);
    Ok(Opened::Streamed(match *span {
        Span::Onwards(left) => Box::new(Skipping { chunks, left }),
        _ => chunks,
    }))
}

pub(super) fn length_of(metadata: &Metadata) -> io::Result<Option<u64>> {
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

pub(super) fn unmappable(what: &str) -> io::Error {
    let remedy = "save the dataset as a plain UTF-8 file first";
    io::Error::new(
        io::ErrorKind::Unsupported,
        format!("{what} cannot be mapped or split into shards; {remedy}"),
    )
}

#[cfg(feature = "cli")]
pub(super) fn stdin_file() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    handle.map(File::from)
}
