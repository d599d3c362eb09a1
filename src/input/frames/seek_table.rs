//! Holds a seekable zstd archive's table of frames to its word.
//!
//! Reading from the front needs no table. But one that is wrong means that frames were lost or added, and would
//! mislead any program that seeks.

use zeekstd::{BytesWrapper, SeekTable};

use super::Damage;
use super::split::Frame;

const FIRST_BYTES: [u8; 4] = 0x184d_2a5e_u32.to_le_bytes();
const LAST_BYTES: [u8; 4] = 0x8f92_eab1_u32.to_le_bytes();

/// A table of more frames is not checked, since their sizes would have to be kept.
const MOST_FRAMES: usize = 1 << 20;

/// A frame's size in bytes, packed and unpacked.
pub type Sizes = [u32; 2];

pub enum SeenFrames {
    /// The frames since the last table, in an archive that is read from the front.
    SinceTable(Vec<Sizes>),
    /// The frames that are to come, in one that was entered by its tables.
    #[cfg(feature = "cli")]
    Awaited(std::vec::IntoIter<Sizes>),
}

impl Default for SeenFrames {
    fn default() -> Self {
        Self::SinceTable(Vec::new())
    }
}

impl SeenFrames {
    /// Takes note of a job's frames, and checks them against the tables.
    pub(super) fn add(&mut self, mut bytes: &[u8], frames: &[Frame]) -> Result<(), Damage> {
        for (index, frame) in frames.iter().enumerate() {
            let (packed, sizes) = (&bytes[..frame.length], [frame.length as u32, frame.most_text as u32]);
            bytes = &bytes[frame.length..];
            self.add_one(packed, sizes).map_err(|detail| Damage { frame: index, detail })?;
        }
        Ok(())
    }

    fn add_one(&mut self, packed: &[u8], sizes: Sizes) -> Result<(), String> {
        match self {
            Self::SinceTable(seen) if is_table(packed) => check(packed, &std::mem::take(seen)),
            Self::SinceTable(seen) => {
                if seen.len() == 2 * MOST_FRAMES {
                    seen.drain(..MOST_FRAMES);
                }
                seen.push(sizes);
                Ok(())
            }
            #[cfg(feature = "cli")]
            Self::Awaited(listed) => compare("a frame", listed.next().unwrap_or_default(), sizes),
        }
    }
}

pub fn is_table(frame: &[u8]) -> bool {
    frame.starts_with(&FIRST_BYTES) && frame.ends_with(&LAST_BYTES)
}

/// The number of frames that a table with this end lists, and the table's own length.
pub fn measure(footer: &[u8; 9]) -> Option<(usize, u64)> {
    let &[a, b, c, d, flags, ref magic @ ..] = footer;
    let (count, entry) = (u32::from_le_bytes([a, b, c, d]), if flags >> 7 == 1 { 12 } else { 8 });
    (*magic == LAST_BYTES).then_some((count as usize, 8 + u64::from(count) * entry + 9))
}

/// The frames that a table lists, or `None` if it cannot be read.
pub fn parse(table: &[u8]) -> Option<Vec<Sizes>> {
    // The parser sets memory aside for the stated number of frames, so that is checked first.
    let (count, _) = measure(table.last_chunk()?).filter(|&(_, length)| length == table.len() as u64)?;
    let table = SeekTable::from_seekable(&mut BytesWrapper::new(table)).ok()?;
    let sizes = |index| {
        Some([table.frame_size_comp(index).ok()? as u32, table.frame_size_decomp(index).ok()? as u32])
    };
    (0..count as u32).map(sizes).collect()
}

/// A table lists the frames just before it. Those need not be all, since archives can be joined.
fn check(table: &[u8], seen: &[Sizes]) -> Result<(), String> {
    let listed = parse(table).ok_or("its seek table cannot be read")?;
    if listed.len() > MOST_FRAMES {
        return Ok(());
    }
    let Some(first) = seen.len().checked_sub(listed.len()) else {
        return Err(format!("its seek table lists {} frames, but there are {}", listed.len(), seen.len()));
    };
    let differing = (1..).zip(listed.iter().zip(&seen[first..])).find(|(_, (listed, found))| listed != found);
    differing.map_or(Ok(()), |(number, (&listed, &found))| compare(&format!("frame {number}"), listed, found))
}

pub fn compare(frame: &str, listed: Sizes, found: Sizes) -> Result<(), String> {
    match (0..2).find(|&size| listed[size] != found[size]) {
        None => Ok(()),
        Some(size) => Err(format!(
            "its seek table gives {frame} {} bytes {}, but it has {}",
            listed[size],
            ["packed", "unpacked"][size],
            found[size]
        )),
    }
}
