//! Turns a list of sources into one sequence of segments, each of which a worker can read on its own.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::fault::{Cause, Fault};
use super::frames::{Frames, Job, Unpacker};
use super::line::next_header;
use super::mapped::{Map, Ranges};
use super::reader::{Context, Reader};
use super::reader_thread::ChunkSource;
use super::source::{Io, Opened, Source};
use super::stream::{End, Stream};

pub struct Segment {
    /// Which source it comes from.
    pub source: usize,
    /// How many of the source's bytes it stands for.
    raw_bytes: u64,
    /// This is set on a source's last segment.
    end: Option<End>,
    text: Text,
}

enum Text {
    Mapped(Arc<Map>, Range<usize>),
    /// The text is in the buffer that was given to [`Feed::next`].
    Buffered(Context),
}

/// What there is to know of a segment once it has been read.
#[derive(Default)]
pub struct SegmentEnd {
    pub lines: u64,
    /// Its bytes of text, and the bytes of the source that they were unpacked from.
    pub bytes: u64,
    pub raw_bytes: u64,
    /// The offset at which reading has stopped.
    pub reached: usize,
    pub is_streamed: bool,
    /// The file has shrunk, so what was read of this segment means nothing.
    pub is_truncated: bool,
    pub(super) source_end: Option<End>,
}

impl SegmentEnd {
    pub fn ends_source(&self) -> bool {
        self.source_end.is_some()
    }
}

impl Segment {
    pub(super) fn reader<'a>(&'a self, buffer: &'a [u8]) -> Reader<'a> {
        let (map, range) = match &self.text {
            Text::Buffered(context) => return Reader::new(buffer, 0, usize::MAX, *context),
            Text::Mapped(map, range) => (map, range),
        };
        if range.start == 0 && !range.is_empty() {
            return Reader::new(&map.bytes, 0, range.end, Context::Top);
        }
        match next_header(&map.bytes, range.start, range.end) {
            Some(header) => Reader::new(&map.bytes, header, range.end, Context::BetweenCases),
            None => Reader::new(&[], 0, 0, Context::BetweenCases),
        }
    }

    /// Tells the file's other segments how far a header has misled this one, and gives the furthest so far.
    pub(super) fn share_doubt(&self, until: usize) -> usize {
        match &self.text {
            Text::Mapped(map, _) => map.doubtful_until.fetch_max(until, Ordering::Relaxed).max(until),
            Text::Buffered(_) => until,
        }
    }

    pub(super) fn release_up_to(&self, offset: usize) {
        if let Text::Mapped(map, range) = &self.text {
            map.release_behind(range.start..range.end.max(offset));
        }
    }

    /// A file that has shrunk reads as zeros up to the end of its last page, so a segment that `looked_wrong`
    /// may really have been truncated.
    pub(super) fn finish(&self, read: Range<usize>, lines: u64, looked_wrong: bool) -> SegmentEnd {
        self.release_up_to(read.end);
        let is_truncated = matches!(&self.text, Text::Mapped(map, _) if (looked_wrong || self.end.is_some()) && map.is_truncated());
        let truncation = || End::Failed(Fault::of_line(0, "", Cause::Truncated));
        SegmentEnd {
            lines: if is_truncated { 0 } else { lines },
            bytes: read.len() as u64,
            raw_bytes: self.raw_bytes,
            reached: read.end,
            is_streamed: matches!(self.text, Text::Buffered(_)),
            is_truncated,
            source_end: if is_truncated { Some(truncation()) } else { self.end.clone() },
        }
    }
}

/// A segment as the feed hands it out, which may be packed still. It must be opened, or the later ones wait for ever.
pub enum Parcel {
    Ready(Segment),
    Packed { source: usize, job: Job },
}

impl Parcel {
    /// The most bytes that opening it takes.
    pub fn weight(&self) -> usize {
        match self {
            Self::Ready(_) => 0,
            Self::Packed { job, .. } => job.weight(),
        }
    }

    /// `buffer` is the one that was given to [`Feed::next`].
    pub fn open(self, unpacker: &mut Unpacker, buffer: &mut Vec<u8>) -> Segment {
        match self {
            Self::Ready(segment) => segment,
            Self::Packed { source, job } => {
                let (raw_bytes, piece) = (job.bytes.len() as u64, job.unpack(unpacker, buffer));
                Segment { source, raw_bytes, end: piece.end, text: Text::Buffered(piece.context) }
            }
        }
    }
}

pub enum Next {
    Parcel(Parcel),
    /// A pipe has gone quiet; ask again.
    Silence,
    /// This source cannot be opened, and nothing follows.
    Unopened(usize, io::Error),
    Done,
}

enum Cutter {
    Mapped(Ranges),
    Framed(Frames),
    Streamed { stream: Stream, chunks: Box<dyn ChunkSource>, consumed: u64 },
}

pub struct Feed {
    waiting: std::iter::Enumerate<std::vec::IntoIter<Source>>,
    current: Option<(usize, Cutter)>,
    io: Option<Io>,
    range_size: usize,
}

impl Feed {
    /// Sources are opened one at a time, and mapped ones cut about every `range_size` bytes.
    pub fn new(sources: Vec<Source>, io: Option<Io>, range_size: usize) -> Self {
        Self { waiting: sources.into_iter().enumerate(), current: None, io, range_size }
    }

    /// Takes word that a reader of `source` stopped at `offset`.
    pub fn passed(&mut self, source: usize, offset: usize) {
        if let Some((_, Cutter::Mapped(ranges))) =
            self.current.as_mut().filter(|(current, _)| *current == source)
        {
            ranges.skip_to(offset);
        }
    }

    pub fn next(&mut self, buffer: &mut Vec<u8>) -> Next {
        let (source, cutter) = match self.current.take() {
            Some((source, cutter)) => (source, Ok(cutter)),
            None => {
                let Some((index, source)) = self.waiting.next() else { return Next::Done };
                (index, source.open(self.io).map(|opened| Cutter::new(opened, self.range_size)))
            }
        };
        match cutter.and_then(|cutter| cutter.cut(source, buffer)) {
            Ok((cutter, parcel)) => {
                let has_ended = matches!(&parcel, Some(Parcel::Ready(segment)) if segment.end.is_some());
                self.current = (!has_ended).then_some((source, cutter));
                parcel.map_or(Next::Silence, Next::Parcel)
            }
            Err(error) => {
                self.waiting.by_ref().for_each(drop);
                Next::Unopened(source, error)
            }
        }
    }
}

impl Cutter {
    fn new(opened: Opened, range_size: usize) -> Self {
        match opened {
            Opened::Mapped(map, range) => Self::Mapped(Ranges::new(map, range, range_size)),
            Opened::Framed(frames) => Self::Framed(frames),
            Opened::Streamed(chunks) => Self::Streamed { stream: Stream::default(), chunks, consumed: 0 },
        }
    }

    /// Gives the cutter for what follows, and the next parcel unless a pipe has gone quiet.
    fn cut(mut self, source: usize, buffer: &mut Vec<u8>) -> io::Result<(Self, Option<Parcel>)> {
        let ready = |raw_bytes, end, text| Parcel::Ready(Segment { source, raw_bytes, end, text });
        let parcel = match self {
            Self::Mapped(ref mut ranges) => {
                let (range, advanced) = ranges.cut();
                let end = ranges.is_done().then_some(End::Clean);
                Some(ready(advanced as u64, end, Text::Mapped(ranges.map.clone(), range)))
            }
            Self::Framed(mut frames) => {
                if let Some(job) = frames.next_job() {
                    return Ok((Self::Framed(frames), Some(Parcel::Packed { source, job })));
                }
                let (stream, chunks) = frames.into_stream()?;
                return Self::Streamed { stream, chunks, consumed: 0 }.cut(source, buffer);
            }
            Self::Streamed { ref mut stream, ref mut chunks, ref mut consumed } => {
                stream.cut(chunks.as_mut(), buffer).map(|piece| {
                    let before = std::mem::replace(consumed, chunks.consumed());
                    ready(*consumed - before, piece.end, Text::Buffered(piece.context))
                })
            }
        };
        Ok((self, parcel))
    }
}
