//! Decompresses and verifies a job, which is a group of consecutive frames that one worker handles.
//!
//! A frame is an independently compressed part of a file. A zstd seek table lists the sizes and checksum of
//! each frame.

use std::io::{self, Cursor, Read};

use flate2::bufread::GzDecoder;
use zstd::bulk::Decompressor;

use super::split::Frame;
use crate::input::bytes::history::History;
use crate::input::bytes::seek_table::{FrameMeter, FrameSummary};
use crate::input::bytes::wrapping::{Wrapping, needs_dictionary};
use crate::input::errors::Cause;

pub struct FrameJob {
    pub(super) wrapping: Wrapping,
    /// The offset of `bytes` in the file.
    pub(super) offset: u64,
    pub bytes: Vec<u8>,
    pub(super) frames: Vec<Frame>,
}

impl FrameJob {
    /// Returns an upper bound on the job's memory use in bytes: its compressed size plus its decompressed
    /// size.
    pub fn weight(&self) -> usize {
        self.bytes.len() + self.most_text()
    }

    fn most_text(&self) -> usize {
        self.frames.iter().map(|frame| frame.most_text).sum()
    }

    /// Returns each frame with its compressed bytes and its offset in the file.
    fn packed_frames(&self) -> impl Iterator<Item = (&Frame, &[u8], u64)> {
        self.frames.iter().scan(0, |end, frame| {
            let start = *end;
            *end += frame.length;
            Some((frame, &self.bytes[start..*end], self.offset + start as u64))
        })
    }

    fn cause_of(&self, error: io::Error, offset: u64) -> Cause {
        if needs_dictionary(&error) {
            return Cause::NeedsDictionary;
        }
        Cause::ArchiveDamaged { format: self.wrapping.name(), detail: format!("{error} (at byte {offset})") }
    }
}

/// A worker's decompression buffers and decoder, which it reuses from job to job.
#[derive(Default)]
pub struct Unpacker {
    /// The decompressed text of the last job. `summaries` has the sizes and checksum of each of that job's
    /// frames.
    pub text: Vec<u8>,
    summaries: Vec<FrameSummary>,
    zstd: Option<Decompressor<'static>>,
}

impl Unpacker {
    /// Decompresses `job` into `text`. Stops with an error at the first frame that is corrupt or does not
    /// match its entry in a seek table.
    pub fn unpack(&mut self, job: &FrameJob) -> Result<(), Cause> {
        self.text.clear();
        self.summaries.clear();
        self.text.reserve_exact(job.most_text());
        for (frame, packed, offset) in job.packed_frames() {
            let before = self.text.len();
            if let Err(error) = self.unpack_frame(job.wrapping, frame, packed) {
                self.text.truncate(before);
                return Err(job.cause_of(error, offset));
            }
        }
        Ok(())
    }

    /// Adds the frames of `job`, which must be the job that was just decompressed, to `history`, the file's
    /// record of the frames read so far. Fails if the job contains a seek table that does not match the
    /// frames in `history`.
    pub fn record(&self, job: &FrameJob, history: &mut History) -> Result<(), Cause> {
        for ((frame, mut packed, offset), &summary) in job.packed_frames().zip(&self.summaries) {
            if job.wrapping == Wrapping::Gzip {
                history.bgzf_end.add_block(summary.text > 0);
            } else if frame.is_skippable {
                history.read_skippable(&mut packed).map_err(|error| job.cause_of(error, offset))?;
            } else if frame.listed.is_none() {
                history.add_frame(summary);
            }
        }
        Ok(())
    }

    fn unpack_frame(&mut self, wrapping: Wrapping, frame: &Frame, packed: &[u8]) -> io::Result<()> {
        let before = self.text.len();
        match wrapping {
            _ if frame.is_skippable => {}
            Wrapping::Zstd => self.zstd(packed)?,
            _ => self.gzip(packed, frame.most_text)?,
        }
        // Also compute the checksum of a frame that has no entry yet, because a seek table later in the file
        // may list it.
        let with_checksum =
            wrapping == Wrapping::Zstd && frame.listed.is_none_or(|listed| listed.frame.checksum.is_some());
        let summary = FrameMeter::measure(packed, &self.text[before..], with_checksum);
        self.summaries.push(summary);
        frame.listed.map_or(Ok(()), |listed| listed.check(summary).map_err(io::Error::other))
    }

    fn zstd(&mut self, frame: &[u8]) -> io::Result<()> {
        let decoder = match &mut self.zstd {
            Some(decoder) => decoder,
            none => none.insert(Decompressor::new()?),
        };
        let end = self.text.len() as u64;
        let mut text = Cursor::new(&mut self.text);
        text.set_position(end);
        decoder.decompress_to_buffer(frame, &mut text).map(drop)
    }

    fn gzip(&mut self, mut block: &[u8], length: usize) -> io::Result<()> {
        let read = GzDecoder::new(&mut block).take(length as u64 + 1).read_to_end(&mut self.text)?;
        let is_sound = read == length && block.is_empty();
        is_sound.then_some(()).ok_or_else(|| io::Error::other("a block is not of the size that it states"))
    }
}
