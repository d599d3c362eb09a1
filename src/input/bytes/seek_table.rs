//! The table that ends a seekable zstd archive, and what it says of each frame.
//!
//! The table is a skippable frame. Its numbers have 32 bits, little-endian:
//!
//! ```text
//!   header     magic, length of the rest
//!   entries    packed size, unpacked size and, if the flags say so, a checksum
//!   footer     number of entries, a byte of flags, magic
//! ```
//!
//! The reference writer puts no checksum into the frames, so only the table's can show that their text is damaged. `zeekstd`,
//! which writes gridrush's tables, does not expose them.

use xxhash_rust::xxh64::Xxh64;

pub const HEADER_BYTES: usize = 8;
pub const FOOTER_BYTES: usize = 9;
pub const LONGEST_ENTRY: usize = 12;

pub const TABLE_MAGIC: [u8; 4] = 0x184d_2a5e_u32.to_le_bytes();
const FOOTER_MAGIC: [u8; 4] = 0x8f92_eab1_u32.to_le_bytes();

/// A frame's size in bytes, packed and unpacked, and the low 32 bits of its text's XXH64 hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameSummary {
    pub packed: u32,
    pub text: u32,
    /// A frame without text has none, since writers differ in what they list for it.
    pub checksum: Option<u32>,
}

/// A table's entry for one frame.
#[derive(Clone, Copy)]
pub struct Listed {
    /// Its number in the table, from 1.
    pub number: u32,
    pub frame: FrameSummary,
}

impl Listed {
    /// Says how the frame that was `found` differs from this entry, if it does.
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
    /// The footer with which these bytes end, if they do.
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

/// Sums up a zstd frame while it is unpacked.
///
/// A frame may end in a checksum of its own. That is the same number as the table's, and the decoder has verified it, so the text
/// of such a frame is not hashed a second time.
#[derive(Default)]
pub struct FrameMeter {
    packed: u64,
    text: u64,
    has_own_checksum: bool,
    last_four_bytes: u32,
    hash: Xxh64,
}

impl FrameMeter {
    /// The summary of a frame that has been unpacked at once. Its checksum takes time, so it must be asked for.
    pub fn measure(packed: &[u8], text: &[u8], with_checksum: bool) -> FrameSummary {
        if !with_checksum {
            return FrameSummary { packed: packed.len() as u32, text: text.len() as u32, checksum: None };
        }
        let mut meter = Self::default();
        meter.add_packed(packed);
        meter.add_text(text);
        meter.finish()
    }

    /// Takes the next bytes of the frame. They must come before the text that they hold.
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
        // No table can list a frame of 4 GiB.
        let size = |bytes| u32::try_from(bytes).unwrap_or(u32::MAX);
        FrameSummary {
            packed: size(self.packed),
            text: size(self.text),
            checksum: (self.text > 0).then_some(checksum),
        }
    }
}
