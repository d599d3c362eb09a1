//! Opens a source (an input file or stream) with the fastest method that it supports: memory mapping,
//! parallel decompression or streaming.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use gridrush_engines::{PROBLEMS, Problem};

use super::source::{Origin, Source, Span, is_on_disk};
use crate::Error;
use crate::input::bytes::{
    Bytes, ChunkSource, Frames, PlainFile, ReaderThread, Seekable, SharedText, Skipping, Unwrapped, Wrapping,
};
use crate::input::errors::printable_name;
use crate::input::scenarios::{ScenarioFile, is_scenario_file};

/// How an uncompressed file is read. By default it is memory-mapped if possible, unless it is a `SmallFile`
/// among several sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Io {
    Mmap,
    Read,
}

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
    /// The memory budget in bytes, which limits the size of a zstd window. Windows of up to 8 MiB are always
    /// accepted. With `None`, the limit is the default budget or 128 MiB, whichever is larger.
    pub memory: Option<usize>,
    /// The problem to solve for Moving AI `.scen` files. `None` selects the first entry of `PROBLEMS`.
    pub problem: Option<Problem>,
}

pub enum Opened {
    /// Text that is read in place, and a byte range. Only the cases that start in the range are read.
    Mapped(Arc<SharedText>, Range<usize>),
    Framed(Box<Frames>),
    Streamed(Box<dyn ChunkSource>),
    Scenarios(Box<ScenarioFile>),
}

impl Source {
    pub(in crate::input) fn open(self, options: OpenOptions) -> Result<Opened, Error> {
        match self.origin {
            Origin::Path(path, _) if is_scenario_file(&path) => open_scenarios(&path, &self.span, options),
            origin => open_text(origin, &self.span, options)
                .map_err(|source| Error::Open { file: self.name, source }),
        }
    }
}

fn open_scenarios(path: &Path, span: &Span, options: OpenOptions) -> Result<Opened, Error> {
    let unopened = |source| Error::Open { file: printable_name(path), source };
    let file = ScenarioFile::open(path, None, options.problem.unwrap_or(PROBLEMS[0].problem))?;
    if file.is_empty() {
        return Err(unopened(io::Error::other("it holds no scenario")));
    }
    let range = match span {
        // `range` refers to bytes of the file, which may be compressed. Scale it to the length of the
        // decompressed text.
        Span::Bytes(range) => {
            let text_length = u128::from(ScenarioFile::text_length(path)?);
            let file_length = u128::from(path.metadata().map_err(unopened)?.len().max(1));
            let in_text = |byte: u64| (u128::from(byte) * text_length / file_length) as u64;
            in_text(range.start)..in_text(range.end)
        }
        span => span.range(u64::MAX),
    };
    Ok(Opened::Scenarios(Box::new(file.within(range))))
}

fn open_text(origin: Origin, span: &Span, options: OpenOptions) -> io::Result<Opened> {
    let length = origin.length()?;
    let mut file = match origin {
        Origin::Path(path, _) => File::open(path)?,
        Origin::Handle(open) => open()?,
        Origin::Reader(bytes) => return on_thread(bytes, span, options, || unmappable("a stream")),
        Origin::Memory(text) => return Ok(in_place(text, span)),
        #[cfg(test)]
        Origin::Chunks(chunks) => return Ok(Opened::Streamed(chunks)),
    };
    // Standard input may be a file that the shell has already partly read. Treat such a file as a stream.
    let Some(length) = length.filter(|_| is_on_disk(&file) && file.stream_position().is_ok_and(|at| at == 0))
    else {
        return on_thread(Box::new(file), span, options, || unmappable("a pipe or device"));
    };
    let mut head = Vec::new();
    (&file).take(4).read_to_end(&mut head)?;
    file.rewind()?;
    match Wrapping::of(&head) {
        Some(wrapping) => open_wrapped(file, wrapping, span, options),
        None => open_plain(file, length, span, options.io),
    }
}

fn in_place(text: SharedText, span: &Span) -> Opened {
    let Range { start, end } = span.range(text.len() as u64);
    Opened::Mapped(Arc::new(text), start as usize..end as usize)
}

fn open_plain(mut file: File, length: u64, span: &Span, io: Option<Io>) -> io::Result<Opened> {
    let must_map = io == Some(Io::Mmap) || matches!(span, Span::Bytes(_));
    // Unless mapping is required, read files of length zero as streams. Files under /proc report a length of
    // zero but still contain text.
    if must_map || (io.is_none() && length > 0) {
        match SharedText::map(file.try_clone()?) {
            Ok(text) => return Ok(in_place(text, span)),
            Err(error) if must_map => return Err(error),
            Err(_) => {}
        }
    }
    let skipped = file.seek(SeekFrom::Start(span.range(length).start))?;
    Ok(Opened::Streamed(Box::new(PlainFile { file, length: length - skipped, consumed: 0 })))
}

fn open_wrapped(mut file: File, wrapping: Wrapping, span: &Span, options: OpenOptions) -> io::Result<Opened> {
    if options.io == Some(Io::Mmap) {
        return Err(unmappable(&format!("a {} file", wrapping.name())));
    }
    let frames = match *span {
        Span::Whole | Span::Onwards(0) => Frames::open(file.try_clone()?, wrapping),
        Span::Onwards(offset) => {
            Seekable::open(file.try_clone()?).map(|archive| archive.onwards(offset)).transpose()?
        }
        Span::Bytes(ref range) => {
            Seekable::open(file.try_clone()?).map(|archive| archive.within(range.clone())).transpose()?
        }
    };
    if let Some(frames) = frames {
        return Ok(Opened::Framed(Box::new(frames)));
    }
    file.rewind()?;
    on_thread(Box::new(file), span, options, || unsplittable(wrapping))
}

/// Opens `bytes` as a stream that a background thread reads. A stream cannot be memory-mapped or split into
/// byte ranges, so this returns the error from `refusal` if `options` or `span` asks for either.
fn on_thread(
    bytes: Bytes,
    span: &Span,
    options: OpenOptions,
    refusal: impl FnOnce() -> io::Error,
) -> io::Result<Opened> {
    if options.io == Some(Io::Mmap) || matches!(span, Span::Bytes(_)) {
        return Err(refusal());
    }
    let chunks = Box::new(ReaderThread::start(bytes, move |bytes| Unwrapped::open(bytes, options.memory))?);
    Ok(Opened::Streamed(match *span {
        Span::Onwards(left) => Box::new(Skipping { chunks, left }),
        _ => chunks,
    }))
}

pub fn unmappable(what: &str) -> io::Error {
    let message =
        format!("{what} cannot be mapped or split into shards; save the dataset as a plain UTF-8 file first");
    io::Error::new(io::ErrorKind::Unsupported, message)
}

fn unsplittable(wrapping: Wrapping) -> io::Error {
    if wrapping == Wrapping::Utf16 {
        return unmappable("a UTF-16 file");
    }
    let format = wrapping.name();
    let message = format!(
        "this {format} file cannot be split into shards, but a seekable zstd file with frames of up to 40 MiB can; \
         save the dataset as a plain UTF-8 file first, or make it seekable: gridrush convert FILE -o SEEKABLE.zst"
    );
    io::Error::new(io::ErrorKind::Unsupported, message)
}
