//! Lets the workers unpack an archive that is made of independent frames: seekable zstd, pzstd's files and BGZF.
//!
//! The feed only finds where frames end, and hands a few at a time to a worker. A case may straddle two such jobs,
//! so the workers pass the text after their last header on, in order:
//!
//! ```text
//!   frames     │ job 0          │ job 1            │ job 2
//!   text       │ case case  ca··│··se case case  c·│··ase case
//!   segments   │ 0         │ 1                   │ 2
//! ```
//!
//! Whatever is no such frame ends this, and the rest of the file is read as a stream.

#[cfg(feature = "cli")]
mod seek;
mod seek_table;
mod split;
mod unpack;

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::fault::Cause;
use super::line::last_header;
use super::reader_thread::{ChunkSource, ReadEvent, ReaderThread};
use super::stream::{Piece, Stream};
use super::wrapping::{Bytes, Wrapping};
#[cfg(feature = "cli")]
pub use seek::Seekable;
use seek_table::SeenFrames;
use split::{Frame, Unsplit};
pub use unpack::Unpacker;

/// A job takes frames until they may hold this much text, or there are so many of them.
const JOB_TEXT: usize = 512 << 10;
const JOB_FRAMES: usize = 4096;

pub struct Frames {
    file: BufReader<Bytes>,
    /// The job that was read to tell whether the archive suits.
    first: Option<Job>,
    /// What follows the last frame, once that has been read.
    unsplit: Option<Unsplit>,
    jobs: u64,
    consumed: u64,
    relay: Arc<Relay>,
}

/// Some frames that follow each other.
pub struct Job {
    number: u64,
    /// Where its bytes start in the file.
    offset: u64,
    pub bytes: Vec<u8>,
    frames: Vec<Frame>,
    relay: Arc<Relay>,
}

/// What the jobs of one archive pass on to each other.
struct Relay {
    wrapping: Wrapping,
    baton: Mutex<Baton>,
    passed: Condvar,
}

#[derive(Default)]
struct Baton {
    /// The job that may take it.
    holder: u64,
    stream: Stream,
    seen: SeenFrames,
}

impl Frames {
    /// Gives `None` for an archive that is one frame, starts with a large one, or holds something else than plain
    /// text. The file must then be rewound.
    pub fn open(file: File, wrapping: Wrapping) -> Option<Self> {
        let mut frames = Self::new(Box::new(file), wrapping, 0, SeenFrames::default());
        let first = frames.next_job()?;
        let is_alone = first.frames.len() == 1 && io::BufRead::fill_buf(&mut frames.file).ok()?.is_empty();
        let mut head = Vec::new();
        wrapping
            .unwrap(&first.bytes[..], Some(split::LARGEST_FRAME * 2))
            .ok()?
            .take(4)
            .read_to_end(&mut head)
            .ok()?;
        frames.first = Some(first);
        (!is_alone && Wrapping::of(&head).is_none()).then_some(frames)
    }

    /// The frames in these bytes, which start at this `offset` of their file.
    fn new(bytes: Bytes, wrapping: Wrapping, offset: u64, seen: SeenFrames) -> Self {
        let baton = Mutex::new(Baton { seen, ..Baton::default() });
        let relay = Arc::new(Relay { wrapping, baton, passed: Condvar::new() });
        Self { file: BufReader::new(bytes), first: None, unsplit: None, jobs: 0, consumed: offset, relay }
    }

    /// The next job, or `None` once the rest must be read [as a stream](Self::into_stream).
    pub fn next_job(&mut self) -> Option<Job> {
        if let Some(first) = self.first.take() {
            return Some(first);
        }
        let (mut bytes, mut frames, mut text) = (Vec::new(), Vec::new(), 0);
        while self.unsplit.is_none() && text.max(bytes.len()) < JOB_TEXT && frames.len() < JOB_FRAMES {
            match split::read_frame(self.relay.wrapping, &mut self.file, &mut bytes) {
                Ok(frame) => {
                    text += frame.most_text;
                    frames.push(frame);
                }
                Err(unsplit) => self.unsplit = Some(unsplit),
            }
        }
        if frames.is_empty() {
            return None;
        }
        let (number, offset) = (self.jobs, self.consumed);
        (self.jobs, self.consumed) = (number + 1, offset + bytes.len() as u64);
        Some(Job { number, offset, bytes, frames, relay: self.relay.clone() })
    }

    /// Waits for the jobs to be unpacked, and gives the text that they have left over, with the rest of the file.
    pub fn into_stream(self, memory: Option<usize>) -> io::Result<(Stream, Box<dyn ChunkSource>)> {
        let stream = std::mem::take(&mut self.relay.take_baton(self.jobs).stream);
        let rest: Box<dyn ChunkSource> = match self.unsplit {
            Some(Unsplit::Rest(begun)) => {
                let bytes = Box::new(Cursor::new(begun).chain(self.file));
                Box::new(ReaderThread::start(bytes, Some(self.relay.wrapping), memory)?)
            }
            _ => Box::new(Nothing),
        };
        Ok((stream, rest))
    }
}

impl Job {
    /// The most bytes that it takes, packed and unpacked.
    pub fn weight(&self) -> usize {
        self.bytes.len() + self.frames.iter().map(|frame| frame.most_text).sum::<usize>()
    }

    /// Puts whole cases into `buffer`: the one that the jobs before have begun, and all but the last of its own.
    pub fn unpack(mut self, unpacker: &mut Unpacker, buffer: &mut Vec<u8>) -> Piece {
        let damage = unpacker.unpack(self.relay.wrapping, &self.bytes, &mut self.frames).err();
        let text = &unpacker.text[..];
        // The text is copied before and after this job has the baton, so that the others do not wait for that.
        let cut = last_header(text, 0).filter(|&header| header > 0);
        buffer.clear();
        buffer.extend_from_slice(&text[cut.unwrap_or(text.len())..]);

        let mut baton = self.relay.take_baton(self.number);
        let damage = damage.or_else(|| baton.seen.add(&self.bytes, &self.frames).err());
        let exchanged =
            cut.filter(|_| damage.is_none()).and_then(|cut| Some((baton.stream.exchange(buffer)?, cut)));
        let (piece, left) = match exchanged {
            Some((piece, cut)) => (Some(piece), &text[..cut]),
            None => {
                buffer.clear();
                let event =
                    damage.map_or(ReadEvent::Bytes, |damage| ReadEvent::Failure(self.cause_of(damage)));
                (baton.stream.add(text, event, buffer), &[][..])
            }
        };
        baton.holder += 1;
        drop(baton);
        self.relay.passed.notify_all();

        buffer.extend_from_slice(left);
        piece.unwrap_or(Piece::EMPTY)
    }

    fn cause_of(&self, Damage { frame, detail }: Damage) -> Cause {
        let offset = self.offset + self.frames[..frame].iter().map(|frame| frame.length as u64).sum::<u64>();
        Cause::ArchiveDamaged {
            format: self.relay.wrapping.name(),
            detail: format!("{detail} (at byte {offset})"),
        }
    }
}

/// A worker that panics never passes the baton on, and the others must not wait for it.
impl Drop for Job {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.relay.baton.lock().unwrap_or_else(PoisonError::into_inner).holder = u64::MAX / 2;
            self.relay.passed.notify_all();
        }
    }
}

impl Relay {
    fn take_baton(&self, job: u64) -> MutexGuard<'_, Baton> {
        let baton = self.baton.lock().unwrap_or_else(PoisonError::into_inner);
        self.passed.wait_while(baton, |baton| baton.holder < job).unwrap_or_else(PoisonError::into_inner)
    }
}

/// What is wrong with one of a job's frames.
struct Damage {
    frame: usize,
    detail: String,
}

/// What follows the last frame of a sound archive.
struct Nothing;

impl ChunkSource for Nothing {
    fn more(&mut self, _: &mut Vec<u8>) -> ReadEvent {
        ReadEvent::End
    }

    fn consumed(&self) -> u64 {
        0
    }
}
