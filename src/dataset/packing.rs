//! Compresses text in chunks that can be decompressed independently.

use std::io::{self, Write};
use std::path::Path;

use flate2::write::GzEncoder;
use zeekstd::SeekTable;

pub const CHUNK_BYTES: u64 = 2 << 20;

/// The compression format of an output file.
///
/// Each chunk becomes a separate gzip member or zstd frame, since both formats allow these to be
/// concatenated. A zstd file also ends with a seek table that lists the frames, so a reader can start at any
/// frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Plain,
    Gzip,
    Zstd,
}

impl Packing {
    /// Chooses the format from the file extension: `.gz`, `.zst`, or anything else for plain text.
    pub fn of(path: &Path) -> Self {
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("gz") => Self::Gzip,
            Some(extension) if extension.eq_ignore_ascii_case("zst") => Self::Zstd,
            _ => Self::Plain,
        }
    }

    /// Compresses `text` as one chunk. Returns the compressed bytes and the uncompressed length.
    pub(super) fn pack(self, text: Vec<u8>) -> io::Result<(Vec<u8>, usize)> {
        let length = text.len();
        let packed = match self {
            Self::Plain => Ok(text),
            Self::Gzip => {
                let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::new(3));
                encoder.write_all(&text)?;
                encoder.finish()
            }
            Self::Zstd => {
                let mut encoder = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                encoder.compress(&text)
            }
        };
        Ok((packed?, length))
    }
}

/// A writer that compresses its input in fixed-size chunks, so the output does not depend on how the input
/// was split across `write` calls.
pub struct Packer<W> {
    out: W,
    /// The compression format. It may be changed only before the first write.
    pub packing: Packing,
    chunk: Vec<u8>,
    table: SeekTable,
}

impl<W: Write> Packer<W> {
    pub fn new(out: W, packing: Packing) -> Self {
        Self { out, packing, chunk: Vec::new(), table: SeekTable::new() }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.packing != Packing::Plain {
            self.end_chunk()?;
        }
        if self.packing == Packing::Zstd {
            io::copy(&mut self.table.into_serializer(), &mut self.out)?;
        }
        self.out.flush()
    }

    fn end_chunk(&mut self) -> io::Result<()> {
        let (packed, length) = self.packing.pack(std::mem::take(&mut self.chunk))?;
        self.table.log_frame(packed.len() as u32, length as u32).map_err(io::Error::other)?;
        self.out.write_all(&packed)
    }
}

impl<W: Write> Write for Packer<W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        if self.packing == Packing::Plain {
            return self.out.write(text);
        } else if self.chunk.len() as u64 == CHUNK_BYTES {
            self.end_chunk()?;
        }
        self.chunk.write(&text[..text.len().min(CHUNK_BYTES as usize - self.chunk.len())])
    }

    /// Flushes the underlying writer only. A partly filled chunk stays buffered until it is full or `finish`
    /// is called.
    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
