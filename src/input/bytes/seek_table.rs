//! Parses the seek table at the end of a seekable zstd file, which lists the sizes and checksum of each
//! frame.
//!
//! The table is stored in a zstd skippable frame. Its numbers are 32-bit little-endian:
//!
//! ```text
//!   header     magic, length of the rest
//!   entries    packed size, unpacked size and, if the flags say so, a checksum
//!   footer     number of entries, a byte of flags, magic
//! ```
//!
//! The format's reference implementation writes no checksums into the frames themselves, so only the table's
//! checksums can reveal corrupt text. The `zeekstd` crate, which gridrush uses to write tables, does not
//! expose those checksums.

use xxhash_rust::xxh64::Xxh64;

pub const HEADER_BYTES: usize = 8;
pub const FOOTER_BYTES: usize = 9;
pub const LONGEST_ENTRY: usize = 12;

pub const TABLE_MAGIC: [u8; 4] = 0x184d_2a5e_u32.to_le_bytes();
const FOOTER_MAGIC: [u8; 4] = 0x8f92_eab1_u32.to_le_bytes();

/// A frame's compressed and decompressed sizes in bytes, and the low 32 bits of the XXH64 hash of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameSummary {
    pub packed: u32,
    pub text: u32,
    /// Always `None` for a frame without text, because writers disagree on which checksum to list for such a
    /// frame.
    pub checksum: Option<u32>,
}

/// The entry for one frame in a seek table.
#[derive(Clone, Copy)]
pub struct Listed {
    /// The entry's position in the table, starting at 1.
    pub number: u32,
    pub frame: FrameSummary,
}

impl Listed {
    /// Compares the actual frame, `found`, with this entry. Returns a description of the difference if they
    /// do not match.
    pub fn check(&self, found: FrameSummary) -> Result<(), String> {
        let Self { number, frame } = *self;
        for (state, listed, found) in
            [("packed", frame.packed, found.packed), ("unpacked", frame.text, found.text)]
        {
            if listed != found {
                return Err(format!(
                    "its seek table gives frame {number} {listed} bytes {state}, but it has {found}"
                ));
            }
        }
        if frame.checksum.is_some() && frame.checksum != found.checksum {
            return Err(format!("frame {number} does not match its checksum in the seek table"));
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Footer {
    pub frames: u32,
    flags: u8,
}

impl Footer {
    /// Parses the footer at the end of `bytes`. Returns `None` if `bytes` does not end with a footer.
    pub fn ending(bytes: &[u8]) -> Option<Self> {
        let &[a, b, c, d, flags, ref magic @ ..] = bytes.last_chunk::<FOOTER_BYTES>()?;
        (*magic == FOOTER_MAGIC).then_some(Self { frames: u32::from_le_bytes([a, b, c, d]), flags })
    }

    pub fn has_checksums(self) -> bool {
        self.flags & 0x80 != 0
    }

    /// The length of the table without its header, or `None` if a reserved flag is set.
    pub fn payload_bytes(self) -> Option<u32> {
        let entries =
            self.frames.checked_mul(self.entry_bytes() as u32).filter(|_| self.flags & 0x7c == 0)?;
        entries.checked_add(FOOTER_BYTES as u32)
    }

    /// The entries at the start of a table's `payload`.
    pub fn entries(self, payload: &[u8]) -> impl DoubleEndedIterator<Item = Listed> + Clone {
        let entries = payload.chunks_exact(self.entry_bytes()).take(self.frames as usize);
        entries.enumerate().map(|(index, entry)| {
            let numbers = entry.as_chunks().0;
            let text = u32::from_le_bytes(numbers[1]);
            let checksum = numbers.get(2).copied().map(u32::from_le_bytes).filter(|_| text > 0);
            Listed {
                number: index as u32 + 1,
                frame: FrameSummary { packed: u32::from_le_bytes(numbers[0]), text, checksum },
            }
        })
    }

    fn entry_bytes(self) -> usize {
        if self.has_checksums() { LONGEST_ENTRY } else { 8 }
    }
}

/// Computes the `FrameSummary` (sizes and checksum) of a zstd frame while the frame is being decompressed.
///
/// A frame may end with its own checksum, which has the same value as the checksum in the seek table. The
/// decoder has already verified that checksum, so it is reused instead of hashing the text a second time.
#[derive(Default)]
pub struct FrameMeter {
    packed: u64,
    text: u64,
    has_own_checksum: bool,
    last_four_bytes: u32,
    hash: Xxh64,
}

impl FrameMeter {
    /// Returns the summary of a frame that was decompressed in one call. The checksum takes time to compute,
    /// so it is included only if `with_checksum` is true.
    pub fn measure(packed: &[u8], text: &[u8], with_checksum: bool) -> FrameSummary {
        if !with_checksum {
            return FrameSummary { packed: packed.len() as u32, text: text.len() as u32, checksum: None };
        }
        let mut meter = Self::default();
        meter.add_packed(packed);
        meter.add_text(text);
        meter.finish()
    }

    /// Adds the next compressed bytes of the frame. Call this before calling `add_text` with their
    /// decompressed text.
    pub fn add_packed(&mut self, bytes: &[u8]) {
        const FLAGS_AT: u64 = 4;
        if let Some(flags) = FLAGS_AT.checked_sub(self.packed).and_then(|at| bytes.get(at as usize)) {
            self.has_own_checksum = flags & 4 != 0;
        }
        for &byte in &bytes[bytes.len().saturating_sub(4)..] {
            self.last_four_bytes = self.last_four_bytes >> 8 | u32::from(byte) << 24;
        }
        self.packed += bytes.len() as u64;
    }

    pub fn add_text(&mut self, text: &[u8]) {
        if !self.has_own_checksum {
            self.hash.update(text);
        }
        self.text += text.len() as u64;
    }

    pub fn finish(self) -> FrameSummary {
        let checksum = if self.has_own_checksum { self.last_four_bytes } else { self.hash.digest() as u32 };
        // Saturate the sizes, because a seek table cannot list a frame of 4 GiB or more anyway.
        let size = |bytes| u32::try_from(bytes).unwrap_or(u32::MAX);
        FrameSummary {
            packed: size(self.packed),
            text: size(self.text),
            checksum: (self.text > 0).then_some(checksum),
        }
    }
}
