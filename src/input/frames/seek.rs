//! Reads a stretch of a seekable zstd archive, for a shard or a resumed run.
//!
//! A stretch begins and ends at a header, which may lie inside a frame. The parts of those two frames are packed anew, so
//! that the workers get nothing but whole frames:
//!
//! ```text
//!   archive    │ frame 3     │ frame 4     │ frame 5     │ frame 6     │
//!   stretch           │ head │ frame 4     │ frame 5     │ tail │
//! ```

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use super::super::line::{line_start, next_header, starts_case};
use super::super::wrapping::Wrapping;
use super::Frames;
use super::seek_table::{self, SeenFrames, Sizes};
use super::split::LARGEST_FRAME;

pub struct Seekable {
    file: File,
    /// Each frame's offset in the file and its sizes. The tables are frames too.
    frames: Vec<(u64, Sizes)>,
    length: u64,
}

/// A frame, and an offset in its text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place(usize, usize);

impl Seekable {
    /// Gives `None` unless seek tables cover the whole file, in frames of plain text that are not too large. Joined
    /// archives have a table after each.
    pub fn open(file: File) -> Option<Self> {
        let length = file.metadata().ok()?.len();
        let (mut archive, mut end) = (Self { file, frames: Vec::new(), length }, length);
        while end > 0 {
            let (_, table_length) =
                seek_table::measure(archive.bytes(end.checked_sub(9)?, 9).ok()?.last_chunk()?)?;
            let table_length = u32::try_from(table_length).ok().filter(|&it| it as usize <= LARGEST_FRAME)?;
            let table = archive.bytes(end.checked_sub(table_length.into())?, table_length).ok()?;
            let listed = seek_table::parse(&table).filter(|_| seek_table::is_table(&table))?;
            for sizes in listed.into_iter().chain([[table_length, 0]]).rev() {
                end = end
                    .checked_sub(sizes[0].into())
                    .filter(|_| sizes[0] > 0 && sizes[0].max(sizes[1]) as usize <= LARGEST_FRAME)?;
                archive.frames.push((end, sizes));
            }
        }
        archive.frames.reverse();
        let first = archive.frames.iter().position(|(_, [_, text])| *text > 0)?;
        Wrapping::of(&archive.text(first).ok()?).is_none().then_some(archive)
    }

    /// The cases that belong to these bytes of the file. Ranges that follow each other share them all out.
    pub fn within(mut self, range: Range<u64>) -> io::Result<Frames> {
        let (from, to) = (self.cut_after(range.start)?, self.cut_after(range.end)?);
        self.stretch(from, to)
    }

    /// The text from this offset in it.
    pub fn onwards(self, mut offset: u64) -> io::Result<Frames> {
        let mut frame = 0;
        while let Some(rest) =
            self.frames.get(frame).and_then(|(_, [_, text])| offset.checked_sub((*text).into()))
        {
            (frame, offset) = (frame + 1, rest);
        }
        let end = Place(self.frames.len(), 0);
        self.stretch(Place(frame, offset as usize).min(end), end)
    }

    /// The first header that is seen to be one by reading on from the first frame at or after this byte.
    fn cut_after(&mut self, byte: u64) -> io::Result<Place> {
        if byte == 0 {
            return Ok(Place(0, 0));
        }
        let mut is_line_start = false;
        for frame in self.frames.partition_point(|(offset, _)| *offset < byte)..self.frames.len() {
            let text = self.text(frame)?;
            let whole_lines = &text[..line_start(&text, text.len())];
            let at_start = (is_line_start && starts_case(whole_lines, 0)).then_some(0);
            if let Some(header) = at_start.or_else(|| next_header(whole_lines, 1, whole_lines.len())) {
                return Ok(Place(frame, header));
            }
            is_line_start = text.last().map_or(is_line_start, |&last| last == b'\n');
        }
        Ok(Place(self.frames.len(), 0))
    }

    fn stretch(mut self, from: Place, to: Place) -> io::Result<Frames> {
        let whole = if from.0 == to.0 { to.0..to.0 } else { from.0 + usize::from(from.1 > 0)..to.0 };
        let head = if from.0 < whole.start { self.text(from.0)?.split_off(from.1) } else { Vec::new() };
        let tail = if to.1 > 0 {
            self.text(to.0)?[if from.0 == to.0 { from.1 } else { 0 }..to.1].to_vec()
        } else {
            Vec::new()
        };
        let ((head, head_sizes), (tail, tail_sizes)) = (pack(&head)?, pack(&tail)?);
        let listed = self.frames[whole.clone()].iter().map(|&(_, sizes)| sizes);
        let listed: Vec<Sizes> = [head_sizes].into_iter().chain(listed).chain([tail_sizes]).collect();

        let [start, end] =
            [whole.start, whole.end].map(|frame| self.frames.get(frame).map_or(self.length, |it| it.0));
        self.file.seek(SeekFrom::Start(start))?;
        let offset = start.saturating_sub(head.len() as u64);
        let bytes = Cursor::new(head).chain(self.file.take(end - start)).chain(Cursor::new(tail));
        let frames =
            Frames::new(Box::new(bytes), Wrapping::Zstd, offset, SeenFrames::Awaited(listed.into_iter()));
        frames.relay.take_baton(0).stream.is_cut_short = to.0 < self.frames.len();
        Ok(frames)
    }

    fn text(&mut self, frame: usize) -> io::Result<Vec<u8>> {
        let (offset, listed @ [packed, length]) = self.frames[frame];
        let damaged =
            |detail| io::Error::other(format!("the zstd archive is damaged: {detail} (at byte {offset})"));
        let text = zstd::bulk::decompress(&self.bytes(offset, packed)?, length as usize)
            .map_err(|error| damaged(error.to_string()))?;
        seek_table::compare("a frame", listed, [packed, text.len() as u32]).map(|()| text).map_err(damaged)
    }

    fn bytes(&mut self, offset: u64, length: u32) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut bytes).map(|()| bytes)
    }
}

fn pack(text: &[u8]) -> io::Result<(Vec<u8>, Sizes)> {
    let frame = zstd::bulk::compress(text, 1)?;
    let sizes = [frame.len() as u32, text.len() as u32];
    Ok((frame, sizes))
}
