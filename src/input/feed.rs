//! Turns a list of sources into one sequence of segments, each of which a worker can read on its own.

use std::io;
use std::sync::Arc;

use super::frames::{Frames, Job, Unpacker};
use super::mapped::Ranges;
use super::reader_thread::ChunkSource;
use super::scenarios::Scenarios;
use super::segment::{Segment, Text};
use super::small_file::SmallFile;
use super::source::{OpenOptions, Opened, Source};
use super::stream::{End, Piece, Stream};

/// A worker takes about so many cells' worth of scenarios at once, within these bounds. It loads the map anew each time.
const SCENARIO_CELLS: usize = 16 << 20;
const FEWEST_SCENARIOS: usize = 8;
const MOST_SCENARIOS: usize = 256;

/// A segment as the feed hands it out, which may be packed or unread. It must be opened, or the later ones wait for ever.
pub enum Parcel {
    Ready(Segment),
    Packed { source: usize, job: Job },
    Unread { source: usize, file: SmallFile },
}

impl Parcel {
    /// About the most bytes that opening it takes.
    pub fn weight(&self) -> usize {
        match self {
            Self::Ready(_) | Self::Unread { .. } => 0,
            Self::Packed { job, .. } => job.weight(),
        }
    }

    /// `buffer` is the one that was given to [`Feed::next`]. A file that proves to be no single segment gives a feed of
    /// its own instead, whose parcels never do.
    pub fn open(self, unpacker: &mut Unpacker, buffer: &mut Vec<u8>) -> Result<Segment, Box<Feed>> {
        match self {
            Self::Ready(segment) => Ok(segment),
            Self::Packed { source, job } => {
                Ok(Segment::of_piece(source, job.bytes.len() as u64, job.unpack(unpacker, buffer)))
            }
            Self::Unread { source, file } => match file.read(buffer) {
                Some(raw_bytes) => {
                    Ok(Segment { is_awaited: false, ..Segment::of_piece(source, raw_bytes, Piece::WHOLE) })
                }
                None => Err(Box::new(
                    Feed::new(vec![file.source], file.options, usize::MAX / 2).numbered_from(source),
                )),
            },
        }
    }
}

#[expect(clippy::large_enum_variant, reason = "it is returned and matched at once, and never stored")]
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
    Streamed {
        stream: Stream,
        chunks: Box<dyn ChunkSource>,
        consumed: u64,
    },
    /// The scenarios whose lines start in this range are left.
    Scenarios(Arc<Scenarios>, std::ops::Range<u64>),
}

pub struct Feed {
    waiting: std::iter::Zip<std::ops::RangeFrom<usize>, std::vec::IntoIter<Source>>,
    current: Option<(usize, Cutter)>,
    options: OpenOptions,
    range_size: usize,
    /// Among several sources, the workers read the small ones themselves.
    has_several: bool,
}

impl Feed {
    /// Sources are opened one at a time, and mapped ones cut about every `range_size` bytes.
    pub fn new(sources: Vec<Source>, options: OpenOptions, range_size: usize) -> Self {
        Self {
            has_several: sources.len() > 1,
            waiting: (0..).zip(sources),
            current: None,
            options,
            range_size,
        }
    }

    /// Gives the first source this number.
    pub fn numbered_from(self, first: usize) -> Self {
        let sources: Vec<Source> = self.waiting.map(|(_, source)| source).collect();
        Self { waiting: (first..).zip(sources), ..self }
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
                if self.has_several && SmallFile::suits(&source, self.options) {
                    return Next::Parcel(Parcel::Unread {
                        source: index,
                        file: SmallFile { source, options: self.options },
                    });
                }
                (index, source.open(self.options).map(|opened| Cutter::new(opened, self.range_size)))
            }
        };
        match cutter.and_then(|cutter| cutter.cut(source, self.options, buffer)) {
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

    /// The next segment, for a reader that has the feed to itself. Fails with a source that cannot be opened.
    pub fn next_segment(
        &mut self,
        unpacker: &mut Unpacker,
        buffer: &mut Vec<u8>,
    ) -> Result<Option<Segment>, (usize, io::Error)> {
        self.has_several = false;
        loop {
            match self.next(buffer) {
                Next::Parcel(parcel) => return Ok(parcel.open(unpacker, buffer).ok()),
                Next::Silence => {}
                Next::Unopened(source, error) => return Err((source, error)),
                Next::Done => return Ok(None),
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
            Opened::Scenarios(scenarios, range) => Self::Scenarios(scenarios, range),
        }
    }

    /// Gives the cutter for what follows, and the next parcel unless a pipe has gone quiet.
    fn cut(
        mut self,
        source: usize,
        options: OpenOptions,
        buffer: &mut Vec<u8>,
    ) -> io::Result<(Self, Option<Parcel>)> {
        let ready = |raw_bytes, is_last: bool, text| Segment {
            source,
            raw_bytes,
            end: is_last.then_some(End::Clean),
            is_awaited: false,
            text,
        };
        let segment = match self {
            Self::Mapped(ref mut ranges) => {
                let (range, advanced) = ranges.cut();
                Some(ready(advanced as u64, ranges.is_done(), Text::Mapped(ranges.map.clone(), range)))
            }
            Self::Framed(mut frames) => {
                if let Some(job) = frames.next_job() {
                    return Ok((Self::Framed(frames), Some(Parcel::Packed { source, job })));
                }
                let (stream, chunks) = frames.into_stream(options.memory)?;
                return Self::Streamed { stream, chunks, consumed: 0 }.cut(source, options, buffer);
            }
            Self::Streamed { ref mut stream, ref mut chunks, ref mut consumed } => {
                stream.cut(chunks.as_mut(), buffer).map(|piece| {
                    let before = std::mem::replace(consumed, chunks.consumed());
                    Segment::of_piece(source, *consumed - before, piece)
                })
            }
            Self::Scenarios(ref all, ref mut left) => {
                let [first, end] = [left.start, left.end]
                    .map(|offset| all.trips.partition_point(|(line, _)| *line < offset));
                let largest = all.maps.iter().map(|(_, terrain)| terrain.grid().area()).max().unwrap_or(1);
                let trips = first
                    ..end.min(first + (SCENARIO_CELLS / largest).clamp(FEWEST_SCENARIOS, MOST_SCENARIOS));
                let cut = if trips.end == end { left.end } else { all.trips[trips.end].0 };
                Some(ready(
                    cut - std::mem::replace(&mut left.start, cut),
                    trips.end == end,
                    Text::Scenarios(all.clone(), trips),
                ))
            }
        };
        Ok((self, segment.map(Parcel::Ready)))
    }
}
