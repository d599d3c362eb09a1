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

/// The packed and unpacked size of each frame since the last table.
#[derive(Default)]
pub struct SeenFrames(Vec<[u32; 2]>);

impl SeenFrames {
    /// Takes note of a job's frames, and checks any table among them.
    pub(super) fn add(&mut self, mut bytes: &[u8], frames: &[Frame]) -> Result<(), Damage> {
        for (index, frame) in frames.iter().enumerate() {
            let packed = &bytes[..frame.length];
            bytes = &bytes[frame.length..];
            if packed.starts_with(&FIRST_BYTES) && packed.ends_with(&LAST_BYTES) {
                self.check(packed).map_err(|detail| Damage { frame: index, detail })?;
                self.0.clear();
                continue;
            }
            if self.0.len() == 2 * MOST_FRAMES {
                self.0.drain(..MOST_FRAMES);
            }
            self.0.push([frame.length as u32, frame.most_text as u32]);
        }
        Ok(())
    }

    /// A table lists the frames just before it. Those need not be all, since archives can be joined.
    fn check(&self, table: &[u8]) -> Result<(), String> {
        let unreadable = || "its seek table cannot be read".to_owned();
        // The parser sets memory aside for the stated number of frames, so that is checked first.
        let &[a, b, c, d, ..] = table.last_chunk::<9>().ok_or_else(unreadable)?;
        let count = u32::from_le_bytes([a, b, c, d]) as usize;
        if count > table.len() / 8 {
            return Err(unreadable());
        } else if count > MOST_FRAMES {
            return Ok(());
        }
        let table = SeekTable::from_seekable(&mut BytesWrapper::new(table)).map_err(|_| unreadable())?;
        let Some(first) = self.0.len().checked_sub(count) else {
            return Err(format!("its seek table lists {count} frames, but there are {}", self.0.len()));
        };
        for (index, sizes) in (0..).zip(&self.0[first..]) {
            let listed = [table.frame_size_comp(index), table.frame_size_decomp(index)];
            for ((listed, found), state) in listed.into_iter().zip(*sizes).zip(["packed", "unpacked"]) {
                let listed = listed.map_err(|_| unreadable())?;
                if listed != u64::from(found) {
                    let frame = index + 1;
                    return Err(format!(
                        "its seek table gives frame {frame} {listed} bytes {state}, but it has {found}"
                    ));
                }
            }
        }
        Ok(())
    }
}
