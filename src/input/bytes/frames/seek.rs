//! Reads a stretch (a contiguous part of the text) of a seekable zstd file, for a shard or a resumed run.
//!
//! A stretch begins and ends at a case's header (its `rows cols` line), which may be in the middle of a
//! compressed frame. The needed parts of the first and last frames are recompressed as new frames, so that
//! the workers receive only whole frames:
//!
//! ```text
//!   archive    │ frame 3     │ frame 4     │ frame 5     │ frame 6     │
//!   stretch           │ head │ frame 4     │ frame 5     │ tail │
//! ```

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use super::index::{Index, read_at};
use super::job::{FrameJob, Unpacker};
use super::reader::Frames;
use super::split::Frame;
use crate::input::bytes::seek_table::{FrameMeter, Listed};
use crate::input::bytes::wrapping::Wrapping;
use crate::input::line::{line_start, next_header, starts_case};

pub struct Seekable {
    file: File,
    frames: Vec<Listed>,
    /// The file offset of each frame, followed by the offset of the end of the last frame.
    offsets: Vec<u64>,
}

/// A position in the decompressed text: the index of a frame, and an offset in that frame's text.
#[derive(Clone, Copy)]
struct Cut {
    frame: usize,
    offset: usize,
}

impl Seekable {
    /// Opens a seekable zstd file. Returns `None` unless seek tables cover the whole file, no frame exceeds
    /// `LARGEST_FRAME`, and the frames contain plain text.
    pub fn open(mut file: File) -> Option<Self> {
        let Index { frames, .. } = Index::read(&mut file).ok().filter(|index| index.start == 0)?;
        let mut offsets = vec![0];
        for listed in &frames {
            offsets.push(offsets.last()? + u64::from(listed.frame.packed));
        }
        let first = frames.iter().position(|listed| listed.frame.text > 0)?;
        let mut archive = Self { file, frames, offsets };
        // Ignore a corrupt first frame here. The error is reported later, when that frame's cases are read.
        let is_wrapped = archive.text(first).is_ok_and(|text| Wrapping::of(&text).is_some());
        (!is_wrapped).then_some(archive)
    }

    /// Returns the frames for the cases that belong to the byte range `range` of the compressed file. If a
    /// set of ranges partitions the file, each case belongs to exactly one range.
    pub fn within(mut self, range: Range<u64>) -> io::Result<Frames> {
        let from = self.cut_after(range.start)?;
        let to = self.cut_after(range.end)?;
        self.stretch(from, to)
    }

    /// Returns the frames for the text from `offset` to the end. `offset` is an offset in the decompressed
    /// text.
    pub fn onwards(self, mut offset: u64) -> io::Result<Frames> {
        let end = self.end();
        let mut from = end;
        for (frame, listed) in self.frames.iter().enumerate() {
            if offset < listed.frame.text.into() {
                from = Cut { frame, offset: offset as usize };
                break;
            }
            offset -= u64::from(listed.frame.text);
        }
        self.stretch(from, end)
    }

    fn end(&self) -> Cut {
        Cut { frame: self.frames.len(), offset: 0 }
    }

    /// Returns the position of the first case header in the frames that start at or after file offset `byte`.
    /// A header is skipped if its line spans two frames, or if recognising it would require an earlier frame.
    fn cut_after(&mut self, byte: u64) -> io::Result<Cut> {
        if byte == 0 {
            return Ok(Cut { frame: 0, offset: 0 });
        }
        let mut is_line_start = false;
        for frame in self.offsets.partition_point(|&offset| offset < byte)..self.frames.len() {
            let text = self.text(frame)?;
            let whole_lines = &text[..line_start(&text, text.len())];
            let at_start = (is_line_start && starts_case(whole_lines, 0)).then_some(0);
            if let Some(offset) = at_start.or_else(|| next_header(whole_lines, 1, whole_lines.len())) {
                return Ok(Cut { frame, offset });
            }
            is_line_start = text.last().map_or(is_line_start, |&last| last == b'\n');
        }
        Ok(self.end())
    }

    fn stretch(mut self, from: Cut, to: Cut) -> io::Result<Frames> {
        let is_in_one_frame = from.frame == to.frame;
        let whole = (from.frame + usize::from(from.offset > 0)).min(to.frame)..to.frame;
        let mut head = Vec::new();
        if from.frame < whole.start {
            head = self.text(from.frame)?.split_off(from.offset);
        }
        let mut tail = Vec::new();
        if to.offset > 0 {
            tail = self.text(to.frame)?[if is_in_one_frame { from.offset } else { 0 }..to.offset].to_vec();
        }
        let (head, head_entry) = pack(&head)?;
        let (tail, tail_entry) = pack(&tail)?;
        let listed = [&[head_entry], &self.frames[whole.clone()], &[tail_entry]].concat();

        let in_file = self.offsets[whole.start]..self.offsets[whole.end];
        self.file.seek(SeekFrom::Start(in_file.start))?;
        let start = in_file.start.saturating_sub(head.len() as u64);
        let bytes =
            Cursor::new(head).chain(self.file.take(in_file.end - in_file.start)).chain(Cursor::new(tail));
        let mut frames = Frames::new(Box::new(bytes), Wrapping::Zstd, start, Index { start, frames: listed });
        frames.is_cut_short = to.frame < self.frames.len();
        Ok(frames)
    }

    /// Decompresses one frame, verifies it against its seek table entry, and returns its text.
    fn text(&mut self, frame: usize) -> io::Result<Vec<u8>> {
        let offset = self.offsets[frame];
        let frame = Frame::of(self.frames[frame]);
        let bytes = read_at(&mut self.file, offset, frame.length)?;
        let mut unpacker = Unpacker::default();
        unpacker
            .unpack(&FrameJob { wrapping: Wrapping::Zstd, offset, bytes, frames: vec![frame] })
            .map_err(io::Error::other)?;
        Ok(unpacker.text)
    }
}

/// Compresses `text` as a new frame. Returns the frame and a made-up seek table entry that describes it.
fn pack(text: &[u8]) -> io::Result<(Vec<u8>, Listed)> {
    let packed = zstd::bulk::compress(text, 1)?;
    let frame = FrameMeter::measure(&packed, text, false);
    Ok((packed, Listed { number: 0, frame }))
}
