//! Reads an archive's frames in order, and groups them into jobs.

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

/// A job takes frames until they may hold this much text, or there are so many of them.
const JOB_TEXT: usize = 512 << 10;
const JOB_FRAMES: usize = 4096;

pub struct Frames {
    file: BufReader<Bytes>,
    wrapping: Wrapping,
    /// Where the next frame starts in the file.
    offset: u64,
    /// The seek tables' entries that are left, and where the first of their frames starts.
    listed: std::vec::IntoIter<Listed>,
    listed_offset: u64,
    /// The job that was read to tell whether the archive suits.
    first: Option<FrameJob>,
    /// What follows the last frame, once that has been read.
    unsplit: Option<Unsplit>,
    /// Whether its text is a stretch of a file, which goes on with a header.
    pub is_cut_short: bool,
}

impl Frames {
    /// Gives `None` for an archive that is one frame, starts with a large one, or holds something else than plain
    /// text. The file must then be rewound.
    pub fn open(mut file: File, wrapping: Wrapping) -> Option<Self> {
        let index = if wrapping == Wrapping::Zstd { Index::read(&mut file).ok()? } else { Index::default() };
        file.rewind().ok()?;
        let mut frames = Self::new(Box::new(file), wrapping, 0, index);
        let first = frames.next_job()?;
        let is_alone = first.frames.len() == 1 && frames.file.fill_buf().ok()?.is_empty();
        let mut head = Vec::new();
        let members = Members::new(&first.bytes[..], History::default(), Some(2 * LARGEST_FRAME));
        let is_readable = members.take(4).read_to_end(&mut head).is_ok();
        // A stream would not check listed frames until their table has come, so a worker reports their damage.
        let suits =
            !is_alone && Wrapping::of(&head).is_none() && (is_readable || first.frames[0].listed.is_some());
        frames.first = Some(first);
        suits.then_some(frames)
    }

    /// The frames in these bytes, which start at this `offset` of their file.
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

    /// The next job, or `None` once only [the rest](Self::into_rest) is left.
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

    /// A wrong table may put its first frame where none starts. Its entries then go unused, and the history finds it wrong.
    fn read_frame(&mut self, bytes: &mut Vec<u8>) -> Result<Frame, Unsplit> {
        if self.offset == self.listed_offset
            && let Some(listed) = self.listed.next()
        {
            self.listed_offset += u64::from(listed.frame.packed);
            return split::read_listed(listed, &mut self.file, bytes);
        }
        split::read_frame(self.wrapping, &mut self.file, bytes)
    }

    /// What follows the last job. `history` is that of all the jobs.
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
