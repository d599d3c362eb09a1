//! Reads the frames of a compressed file in order, and groups them into jobs for the workers to decompress.
//!
//! A frame is an independently compressed part of a file. A job is a group of consecutive frames. A zstd seek
//! table lists the sizes and checksum of each frame.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};

use super::index::Index;
use super::job::FrameJob;
use super::split::{self, Frame, LARGEST_FRAME, Unsplit};
use crate::input::bytes::chunks::{ChunkSource, ReadEvent};
use crate::input::bytes::history::History;
use crate::input::bytes::members::Members;
use crate::input::bytes::reader_thread::ReaderThread;
use crate::input::bytes::seek_table::Listed;
use crate::input::bytes::unwrapped::Unwrapped;
use crate::input::bytes::wrapping::{Bytes, Wrapping};

/// Frames are added to a job until it reaches either limit: `JOB_TEXT` bytes (its compressed size, or the
/// upper bound on its decompressed size), or `JOB_FRAMES` frames.
const JOB_TEXT: usize = 512 << 10;
const JOB_FRAMES: usize = 4096;

pub struct Frames {
    file: BufReader<Bytes>,
    wrapping: Wrapping,
    /// The file offset of the next frame.
    offset: u64,
    /// The seek table entries that have not been used yet. `listed_offset` is the file offset of the first
    /// entry's frame.
    listed: std::vec::IntoIter<Listed>,
    listed_offset: u64,
    /// The first job, which `open` read in advance to decide whether the file can be decompressed in
    /// parallel.
    first: Option<FrameJob>,
    /// The reason why no further frame could be read, or `None` if there may be more frames.
    unsplit: Option<Unsplit>,
    /// Whether these frames cover only part of a file, and the file continues with a case's `rows cols` line
    /// after that part.
    pub is_cut_short: bool,
}

impl Frames {
    /// Prepares `file` for parallel decompression. Returns `None` if the file has only one frame, does not
    /// start with a usable frame (for example, the frame is too large or is ordinary gzip), or decompresses
    /// to something other than plain text. The caller must then rewind the file.
    pub fn open(mut file: File, wrapping: Wrapping) -> Option<Self> {
        let index = if wrapping == Wrapping::Zstd { Index::read(&mut file).ok()? } else { Index::default() };
        file.rewind().ok()?;
        let mut frames = Self::new(Box::new(file), wrapping, 0, index);
        let first = frames.next_job()?;
        let is_alone = first.frames.len() == 1 && frames.file.fill_buf().ok()?.is_empty();
        let mut head = Vec::new();
        let members = Members::new(&first.bytes[..], History::default(), Some(2 * LARGEST_FRAME));
        let is_readable = members.take(4).read_to_end(&mut head).is_ok();
        // Accept a corrupt first frame if a seek table lists it, so that a worker reports the corruption.
        // Streaming would not verify the frames until it reached their table.
        let suits =
            !is_alone && Wrapping::of(&head).is_none() && (is_readable || first.frames[0].listed.is_some());
        frames.first = Some(first);
        suits.then_some(frames)
    }

    /// Creates a reader for the frames in `bytes`, which start at `offset` in their file.
    pub(super) fn new(bytes: Bytes, wrapping: Wrapping, offset: u64, index: Index) -> Self {
        Self {
            file: BufReader::new(bytes),
            wrapping,
            offset,
            listed: index.frames.into_iter(),
            listed_offset: index.start,
            first: None,
            unsplit: None,
            is_cut_short: false,
        }
    }

    /// Returns the next job, or `None` when no more frames can be split off. The caller then reads
    /// [the rest](Self::into_rest) of the file.
    pub fn next_job(&mut self) -> Option<FrameJob> {
        if let Some(first) = self.first.take() {
            return Some(first);
        }
        let mut job =
            FrameJob { wrapping: self.wrapping, offset: self.offset, bytes: Vec::new(), frames: Vec::new() };
        let mut text = 0;
        while self.unsplit.is_none() && text.max(job.bytes.len()) < JOB_TEXT && job.frames.len() < JOB_FRAMES
        {
            match self.read_frame(&mut job.bytes) {
                Ok(frame) => {
                    text += frame.most_text;
                    self.offset += frame.length as u64;
                    job.frames.push(frame);
                }
                Err(unsplit) => self.unsplit = Some(unsplit),
            }
        }
        (!job.frames.is_empty()).then_some(job)
    }

    /// Appends the next frame to `bytes`, using its seek table entry if there is one.
    ///
    /// A corrupt table may place its first frame at an offset where no frame starts. Its entries are then
    /// never used here, and `History` reports the mismatch when reading reaches the table.
    fn read_frame(&mut self, bytes: &mut Vec<u8>) -> Result<Frame, Unsplit> {
        if self.offset == self.listed_offset
            && let Some(listed) = self.listed.next()
        {
            self.listed_offset += u64::from(listed.frame.packed);
            return split::read_listed(listed, &mut self.file, bytes);
        }
        split::read_frame(self.wrapping, &mut self.file, bytes)
    }

    /// Returns a stream of whatever follows the last job in the file. `history` must include the frames of
    /// all the jobs.
    pub fn into_rest(self, history: History, memory: Option<usize>) -> io::Result<Box<dyn ChunkSource>> {
        Ok(match self.unsplit {
            Some(Unsplit::Rest(begun)) => {
                let bytes = Box::new(Cursor::new(begun).chain(self.file));
                let unwrap = move |bytes| Ok(Unwrapped::rest_of(self.wrapping, bytes, history, memory));
                Box::new(ReaderThread::start(bytes, unwrap)?)
            }
            Some(Unsplit::Failed(cause)) => Box::new(ReadEvent::Failure(cause)),
            Some(Unsplit::End) | None => Box::new(ReadEvent::End { warning: history.bgzf_end.warning() }),
        })
    }
}
