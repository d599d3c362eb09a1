//! Reads the seek tables of a zstd file in advance, starting from the end of the file. A seek table lists the
//! size and checksum of each frame, so each frame can then be verified before any of its cases is answered.
//!
//! A frame is an independently compressed part of a file. An archive is one complete zstd file. Several
//! archives may have been concatenated into the file that is read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use super::split::LARGEST_FRAME;
use crate::input::bytes::seek_table::{
    FOOTER_BYTES, Footer, FrameSummary, HEADER_BYTES, Listed, TABLE_MAGIC,
};
use crate::input::bytes::wrapping::is_filler;

/// The consecutive frames of a file from offset `start` onwards. The seek tables are frames too, and are
/// included.
#[derive(Default)]
pub struct Index {
    pub start: u64,
    pub frames: Vec<Listed>,
}

impl Index {
    /// Reads the seek tables backwards from the end of the file. A file of concatenated archives has one
    /// table per archive.
    ///
    /// Stops at an archive that has no table, or has a frame larger than `LARGEST_FRAME`. That archive and
    /// any before it are left out of the index, and are verified only when sequential reading reaches their
    /// ends.
    pub fn read(file: &mut File) -> io::Result<Self> {
        let mut index = Self { start: end_without_filler(file)?, frames: Vec::new() };
        while let Some(archive) = Self::of_archive(file, index.start) {
            index.start = archive.start;
            index.frames.extend(archive.frames.into_iter().rev());
        }
        index.frames.reverse();
        Ok(index)
    }

    /// Reads the seek table of the archive that ends at offset `end`, and returns the archive's frames.
    fn of_archive(file: &mut File, end: u64) -> Option<Self> {
        let footer =
            Footer::ending(&read_at(file, end.checked_sub(FOOTER_BYTES as u64)?, FOOTER_BYTES).ok()?)?;
        let payload_bytes =
            footer.payload_bytes().filter(|&bytes| bytes as usize <= LARGEST_FRAME - HEADER_BYTES)?;
        let packed = payload_bytes + HEADER_BYTES as u32;
        let table = read_at(file, end.checked_sub(packed.into())?, packed as usize).ok()?;
        let payload = table.strip_prefix(&TABLE_MAGIC)?.strip_prefix(&payload_bytes.to_le_bytes())?;
        let mut frames: Vec<Listed> = footer.entries(payload).collect();
        frames.push(Listed {
            number: footer.frames + 1,
            frame: FrameSummary { packed, text: 0, checksum: None },
        });
        let mut start = end;
        for Listed { frame, .. } in &frames {
            let suits = frame.packed > 0 && frame.packed.max(frame.text) as usize <= LARGEST_FRAME;
            start = start.checked_sub(frame.packed.into()).filter(|_| suits)?;
        }
        Some(Self { start, frames })
    }
}

fn end_without_filler(file: &mut File) -> io::Result<u64> {
    const BLOCK: u64 = 4096;
    let mut end = file.metadata()?.len();
    while end > 0 {
        let start = end.saturating_sub(BLOCK);
        match read_at(file, start, (end - start) as usize)?.iter().rposition(|&byte| !is_filler(byte)) {
            Some(last) => return Ok(start + last as u64 + 1),
            None => end = start,
        }
    }
    Ok(0)
}

pub fn read_at(file: &mut File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}
