//! Finds the end of a compressed frame without decompressing it. The length comes from the frame's seek table
//! entry, from the block headers of a zstd frame (RFC 8878), or from the size field of a BGZF block.

use std::io::Read;

use crate::input::bytes::seek_table::Listed;
use crate::input::bytes::wrapping::Wrapping;
use crate::input::errors::Cause;

/// The maximum size of a frame in bytes. It limits both the compressed and the decompressed size. With its
/// usual settings, pzstd writes frames of up to 32 MiB.
pub const LARGEST_FRAME: usize = 40 << 20;

const ZSTD_BLOCK: usize = 128 << 10;
const BGZF_BLOCK: usize = 64 << 10;

#[derive(Clone, Copy)]
pub struct Frame {
    pub length: usize,
    /// An upper bound on the frame's decompressed size.
    pub most_text: usize,
    /// The frame's seek table entry, if a table that lists the frame was read in advance.
    pub listed: Option<Listed>,
    /// Whether this is a zstd skippable frame (a frame without text) that has no seek table entry. Such a
    /// frame may itself be a seek table.
    pub is_skippable: bool,
}

impl Frame {
    pub fn of(listed: Listed) -> Self {
        let length = listed.frame.packed as usize;
        Self { length, most_text: listed.frame.text as usize, listed: Some(listed), is_skippable: false }
    }
}

/// The reason why no frame could be read.
pub enum Unsplit {
    End,
    /// The next data is too large, truncated, or not a supported kind of frame. Holds the bytes of it that
    /// were already read.
    Rest(Vec<u8>),
    Failed(Cause),
}

/// Appends the next frame to `bytes`, taking its length from the seek table entry `listed`. Even a frame with
/// corrupt headers is therefore verified as a whole, and no part of it is read as a stream.
pub fn read_listed(listed: Listed, file: &mut impl Read, bytes: &mut Vec<u8>) -> Result<Frame, Unsplit> {
    let frame = Frame::of(listed);
    bytes.reserve(frame.length);
    match file.take(frame.length as u64).read_to_end(bytes) {
        Ok(read) if read == frame.length => Ok(frame),
        Ok(_) => Err(Unsplit::Failed(Cause::Truncated)),
        Err(error) => Err(Unsplit::Failed(Cause::Unreadable(error.to_string()))),
    }
}

/// Appends the next frame to `bytes`.
pub fn read_frame(wrapping: Wrapping, file: &mut impl Read, bytes: &mut Vec<u8>) -> Result<Frame, Unsplit> {
    let mut reader = FrameReader { file, start: bytes.len(), bytes, has_failed: false };
    let frame = match wrapping {
        Wrapping::Zstd => reader.zstd(),
        Wrapping::Gzip => reader.bgzf(),
        Wrapping::Utf16 => None,
    };
    frame.ok_or_else(|| match reader.bytes.split_off(reader.start) {
        begun if begun.is_empty() && !reader.has_failed => Unsplit::End,
        begun => Unsplit::Rest(begun),
    })
}

struct FrameReader<'a, R> {
    file: &'a mut R,
    bytes: &'a mut Vec<u8>,
    start: usize,
    has_failed: bool,
}

impl<R: Read> FrameReader<'_, R> {
    fn zstd(&mut self) -> Option<Frame> {
        match self.number(4)? {
            0xfd2f_b528 => {}
            0x184d_2a50..=0x184d_2a5f => {
                let length = self.number(4)?;
                self.take(length)?;
                return Some(Frame { is_skippable: true, ..self.frame(0) });
            }
            _ => return None,
        }
        let flags = self.number(1)?;
        let is_one_segment = flags >> 5 & 1;
        let has_checksum = flags >> 2 & 1;
        self.take(1 - is_one_segment + [0, 1, 2, 4][flags & 3] + [is_one_segment, 2, 4, 8][flags >> 6])?;
        let stated = zstd::zstd_safe::get_frame_content_size(&self.bytes[self.start..]).ok()?;
        let mut in_blocks = 0;
        loop {
            let header = self.number(3)?;
            let (packed, text) = match (header >> 1 & 3, header >> 3) {
                (0, raw) => (raw, raw),
                (1, repeated) => (1, repeated),
                (2, packed) => (packed, ZSTD_BLOCK),
                _ => return None,
            };
            in_blocks += text as u64;
            let most_text =
                usize::try_from(stated.unwrap_or(in_blocks)).ok().filter(|&it| it <= LARGEST_FRAME)?;
            self.take(packed)?;
            if header & 1 == 1 {
                self.take(4 * has_checksum)?;
                return Some(self.frame(most_text));
            }
        }
    }

    /// Reads a BGZF block, which is a gzip member whose only extra field, `BC`, holds the block's length
    /// minus one.
    fn bgzf(&mut self) -> Option<Frame> {
        let [0x1f, 0x8b, 8, 4, _, _, _, _, _, _, 6, 0, b'B', b'C', 2, 0] = self.take(16)? else {
            return None;
        };
        let length = self.number(2)? + 1;
        self.take(length.checked_sub(16 + 2 + 4)?)?;
        self.number(4).filter(|&text| text <= BGZF_BLOCK).map(|text| self.frame(text))
    }

    fn frame(&self, most_text: usize) -> Frame {
        Frame { length: self.bytes.len() - self.start, most_text, listed: None, is_skippable: false }
    }

    /// Reads a little-endian number of up to four bytes.
    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn take(&mut self, length: usize) -> Option<&[u8]> {
        let from = self.bytes.len();
        if length > LARGEST_FRAME - (from - self.start) {
            return None;
        }
        self.bytes.reserve(length);
        let read = self.file.take(length as u64).read_to_end(self.bytes);
        self.has_failed = read.is_err();
        (read.ok()? == length).then(|| &self.bytes[from..])
    }
}
