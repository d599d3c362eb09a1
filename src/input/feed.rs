//! Splits a list of sources (files or streams) into one sequence of units of work. A thread can read each
//! unit independently of the other units.

use super::bytes::{ChunkSource, Unpacker};
use super::cases::{Event, Ranges, Relay, RelayedJob, Segment, Stream};
use super::end::End;
use super::scenarios::{MapCache, ScenarioFile, Scenarios};
use super::sources::{OpenOptions, Opened, SmallFile, Source};
use crate::Error;

/// The work that one worker takes at a time: a `Segment` (a run of whole cases), or a group of start and goal
/// pairs from a Moving AI `.scen` file.
pub struct Unit {
    /// The index of the source that the unit comes from.
    pub source: usize,
    pub work: Work,
}

pub enum Work {
    Text(Segment),
    Queries(Scenarios),
}

impl Unit {
    /// Returns a warning if this is the last unit of its source and the source may be incomplete. Report the
    /// warning before the unit's errors, because it may explain them.
    pub fn warning(&self) -> Option<Event> {
        match self.source_end()? {
            End::Reached { warning } => warning.map(Event::Warning),
            End::Failed(_) => None,
        }
    }

    fn source_end(&self) -> Option<&End> {
        match &self.work {
            Work::Text(segment) => segment.end.as_ref(),
            Work::Queries(queries) => queries.end.source_end.as_ref(),
        }
    }
}

/// A worker's buffers for the text of units that are not memory-mapped.
#[derive(Default)]
pub struct TextBuffers {
    pub text: Vec<u8>,
    unpacker: Unpacker,
}

/// A unit of work as `Feed::next` returns it, which may still have to be decompressed or read from disk. The
/// worker must call `open` on every parcel, because opening a `Packed` parcel waits for text from the
/// previous parcel.
pub enum Parcel {
    Ready(Unit),
    Packed { source: usize, job: RelayedJob },
    Unread { source: usize, file: SmallFile },
}

impl Parcel {
    /// Returns an upper bound on the bytes that `open` needs for a `Packed` parcel. Other parcels count as 0.
    pub fn weight(&self) -> usize {
        match self {
            Self::Ready(_) | Self::Unread { .. } => 0,
            Self::Packed { job, .. } => job.job.weight(),
        }
    }

    /// Decompresses or reads the parcel if necessary, and returns its unit. `buffers` must be the buffers
    /// that were passed to [`Feed::next`].
    ///
    /// If a small file turns out not to be readable as a single unit, this returns `Err` with a new feed for
    /// that file. Opening a parcel of the new feed never returns `Err`.
    pub fn open(self, buffers: &mut TextBuffers) -> Result<Unit, Box<Feed>> {
        match self {
            Self::Ready(unit) => Ok(unit),
            Self::Packed { source, job } => {
                let raw_bytes = job.job.bytes.len() as u64;
                let piece = job.unpack(&mut buffers.unpacker, &mut buffers.text);
                Ok(Unit { source, work: Work::Text(Segment::of_piece(piece, raw_bytes)) })
            }
            Self::Unread { source, file } => match file.read(&mut buffers.text) {
                Some(raw_bytes) => Ok(Unit { source, work: Work::Text(Segment::of_file(raw_bytes)) }),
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
    /// No data has arrived from a pipe for a while. Call `Feed::next` again.
    Silence,
    /// A source could not be opened, or a map that it names is unreadable or malformed. The feed returns no
    /// more parcels.
    Failed(Error),
    Done,
}

pub struct Feed {
    waiting: std::vec::IntoIter<Source>,
    /// The index of the first source in `waiting`.
    next_number: usize,
    current: Option<OpenSource>,
    maps: MapCache,
    options: OpenOptions,
    range_size: usize,
    /// Whether there is more than one source. If so, the workers open and read small files themselves.
    /// `next_unit` clears this flag, because it has no workers.
    has_several: bool,
}

struct OpenSource {
    number: usize,
    name: String,
    cutter: Cutter,
}

enum Cutter {
    Mapped(Ranges),
    Framed(Box<Relay>),
    Streamed { stream: Stream, chunks: Box<dyn ChunkSource>, consumed: u64 },
    Scenarios(Box<ScenarioFile>),
}

impl Feed {
    /// Creates a feed that opens `sources` one at a time. It splits memory-mapped sources into ranges of
    /// about `range_size` bytes.
    pub fn new(sources: Vec<Source>, options: OpenOptions, range_size: usize) -> Self {
        Self {
            has_several: sources.len() > 1,
            waiting: sources.into_iter(),
            next_number: 0,
            current: None,
            maps: MapCache::default(),
            options,
            range_size,
        }
    }

    /// Numbers the sources starting from `first` instead of 0.
    pub fn numbered_from(self, first: usize) -> Self {
        Self { next_number: first, ..self }
    }

    /// Records that a worker has read `source` up to `offset`, so that later ranges can skip that text.
    pub fn passed(&mut self, source: usize, offset: usize) {
        if let Some(OpenSource { number, cutter: Cutter::Mapped(ranges), .. }) = &mut self.current
            && *number == source
        {
            ranges.skip_to(offset);
        }
    }

    pub fn next(&mut self, buffers: &mut TextBuffers) -> Next {
        buffers.text.clear();
        let current = match self.current.take() {
            Some(current) => Ok(current),
            None => {
                let Some(source) = self.waiting.next() else { return Next::Done };
                let number = self.next_number;
                self.next_number += 1;
                if self.has_several && SmallFile::suits(&source, self.options) {
                    let file = SmallFile { source, options: self.options };
                    return Next::Parcel(Parcel::Unread { source: number, file });
                }
                self.open(source, number)
            }
        };
        match current.and_then(|current| self.cut(current, &mut buffers.text)) {
            Ok(parcel) => parcel.map_or(Next::Silence, Next::Parcel),
            Err(error) => {
                self.waiting = Vec::new().into_iter();
                Next::Failed(error)
            }
        }
    }

    /// Returns the next unit, already opened. Use this when only one thread reads from the feed.
    pub fn next_unit(&mut self, buffers: &mut TextBuffers) -> Result<Option<Unit>, Error> {
        self.has_several = false;
        loop {
            match self.next(buffers) {
                Next::Parcel(parcel) => return Ok(parcel.open(buffers).ok()),
                Next::Silence => {}
                Next::Failed(error) => return Err(error),
                Next::Done => return Ok(None),
            }
        }
    }

    fn open(&mut self, source: Source, number: usize) -> Result<OpenSource, Error> {
        let name = source.name.clone();
        let cutter = match source.open(self.options)? {
            Opened::Mapped(text, range) => Cutter::Mapped(Ranges::new(text, range, self.range_size)),
            Opened::Framed(frames) => Cutter::Framed(Box::new(Relay::new(*frames))),
            Opened::Streamed(chunks) => Cutter::Streamed { stream: Stream::default(), chunks, consumed: 0 },
            Opened::Scenarios(file) => {
                self.maps.start_file();
                Cutter::Scenarios(file)
            }
        };
        Ok(OpenSource { number, name, cutter })
    }

    /// Returns the next parcel of `current`, or `None` if it is a pipe that has no data yet. Stores the
    /// source back in `self.current` unless the parcel is its last.
    fn cut(&mut self, mut current: OpenSource, buffer: &mut Vec<u8>) -> Result<Option<Parcel>, Error> {
        let source = current.number;
        let ready = |work| Parcel::Ready(Unit { source, work });
        let parcel = match current.cutter {
            Cutter::Mapped(ref mut ranges) => {
                let (range, advanced) = ranges.cut();
                Some(ready(Work::Text(Segment::of_range(
                    ranges.text.clone(),
                    range,
                    advanced as u64,
                    ranges.is_done(),
                ))))
            }
            Cutter::Framed(mut relay) => {
                let Some(job) = relay.next_job() else {
                    let rest = relay.into_stream(self.options.memory);
                    let (stream, chunks) =
                        rest.map_err(|source| Error::Open { file: current.name.clone(), source })?;
                    current.cutter = Cutter::Streamed { stream, chunks, consumed: 0 };
                    return self.cut(current, buffer);
                };
                current.cutter = Cutter::Framed(relay);
                Some(Parcel::Packed { source, job })
            }
            Cutter::Streamed { ref mut stream, ref mut chunks, ref mut consumed } => {
                stream.cut(chunks.as_mut(), buffer).map(|piece| {
                    let before = std::mem::replace(consumed, chunks.consumed());
                    ready(Work::Text(Segment::of_piece(piece, *consumed - before)))
                })
            }
            Cutter::Scenarios(ref mut file) => Some(ready(Work::Queries(file.next_unit(&mut self.maps)?))),
        };
        if !matches!(&parcel, Some(Parcel::Ready(unit)) if unit.source_end().is_some()) {
            self.current = Some(current);
        }
        Ok(parcel)
    }
}
