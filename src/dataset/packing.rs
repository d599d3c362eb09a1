//! Compresses text in chunks that can be unpacked on their own.

use std::io::{self, Write};
use std::path::Path;

use flate2::write::GzEncoder;
use zeekstd::SeekTable;

pub const CHUNK_BYTES: u64 = 2 << 20;

/// Both compressed formats allow one archive after another, which is what the chunks become. A zstd file ends in a
/// table of them, which makes it seekable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Plain,
    Gzip,
    Zstd,
}

impl Packing {
    /// What a file's name asks for.
    pub fn of(path: &Path) -> Self {
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("gz") => Self::Gzip,
            Some(extension) if extension.eq_ignore_ascii_case("zst") => Self::Zstd,
            _ => Self::Plain,
        }
    }

    /// Gives the packed bytes, and the length of the text.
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

/// Compresses what is written to it. The chunks have a fixed size, so the bytes do not depend on how the text came.
pub struct Packer<W> {
    out: W,
    /// This may be changed before the first write.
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

    /// A chunk that is not full stays back until the end.
    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
