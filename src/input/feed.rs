//! Turns a list of sources into one sequence of segments, each of which a worker can read on its own.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::fault::{Cause, Fault};
use super::line::next_header;
use super::mapped::{Map, Ranges};
use super::reader::{Context, Reader};
use super::source::{Io, Opened, Source};
use super::stream::{End, Stream};

pub struct Segment {
    /// Which source it comes from.
    pub source: usize,
    /// How many of the source's bytes it stands for.
    pub raw_bytes: u64,
    /// Set on a source's last segment.
    pub end: Option<End>,
    text: Text,
}

enum Text {
    Mapped(Arc<Map>, Range<usize>),
    /// In the buffer that the worker gave to [`Feed::next`].
    Buffered(Context),
}

impl Segment {
    pub fn is_streamed(&self) -> bool {
        matches!(self.text, Text::Buffered(_))
    }

    /// A reader of the segment's cases, or `None` if none starts in it.
    pub fn reader<'a>(&'a self, buffer: &'a [u8]) -> Option<Reader<'a>> {
        Some(match &self.text {
            Text::Buffered(context) => Reader::new(buffer, 0, usize::MAX, *context),
            Text::Mapped(_, range) if range.is_empty() => return None,
            Text::Mapped(map, range) if range.start == 0 => {
                Reader::new(&map.bytes, 0, range.end, Context::Top)
            }
            Text::Mapped(map, range) => {
                let header = next_header(&map.bytes, range.start, range.end)?;
                Reader::new(&map.bytes, header, range.end, Context::BetweenCases)
            }
        })
    }

    /// Lets go of the text, which was read up to `reached`. A file that has shrunk reads as zeros up to the
    /// end of its last page, so a segment that `looked_wrong` may really have been truncated.
    pub fn finish(&self, reached: usize, looked_wrong: bool) -> Result<(), Fault> {
        let Text::Mapped(map, range) = &self.text else { return Ok(()) };
        map.release_behind(range.start..range.end.max(reached));
        let truncated = (looked_wrong || self.end.is_some()) && map.is_truncated();
        if truncated { Err(Fault::of_line(0, "", Cause::Truncated)) } else { Ok(()) }
    }
}

pub enum Next {
    Segment(Segment),
    /// A pipe has gone quiet; ask again.
    Silence,
    /// This source cannot be opened, and nothing follows.
    Unopened(usize, io::Error),
    Done,
}

enum Cutter {
    Mapped(Ranges),
    Streamed { stream: Stream, consumed: u64 },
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
        let (source, cutter) = match &mut self.current {
            Some(current) => current,
            None => {
                let Some((index, source)) = self.waiting.next() else { return Next::Done };
                let cutter = match source.open(self.io) {
                    Ok(Opened::Mapped(map, range)) => {
                        Cutter::Mapped(Ranges::new(map, range, self.range_size))
                    }
                    Ok(Opened::Streamed(supply)) => {
                        Cutter::Streamed { stream: Stream::new(supply), consumed: 0 }
                    }
                    Err(error) => {
                        self.waiting.by_ref().for_each(drop);
                        return Next::Unopened(index, error);
                    }
                };
                self.current.insert((index, cutter))
            }
        };
        let (raw_bytes, end, text) = match cutter {
            Cutter::Mapped(ranges) => {
                let (range, advanced) = ranges.cut();
                (
                    advanced as u64,
                    ranges.is_done().then_some(End::Clean),
                    Text::Mapped(ranges.map.clone(), range),
                )
            }
            Cutter::Streamed { stream, consumed } => {
                let Some(piece) = stream.cut(buffer) else { return Next::Silence };
                let before = std::mem::replace(consumed, stream.consumed());
                (*consumed - before, piece.end, Text::Buffered(piece.context))
            }
        };
        let segment = Segment { source: *source, raw_bytes, end, text };
        if segment.end.is_some() {
            self.current = None;
        }
        Next::Segment(segment)
    }
}
