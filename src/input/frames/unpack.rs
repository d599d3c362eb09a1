//! Unpacks the frames of one job.

use std::io::{self, Cursor, Read};

use flate2::bufread::GzDecoder;
use zstd::bulk::Decompressor;

use super::super::wrapping::Wrapping;
use super::Damage;
use super::split::Frame;

/// What one worker keeps from job to job.
#[derive(Default)]
pub struct Unpacker {
    pub(super) text: Vec<u8>,
    zstd: Option<Decompressor<'static>>,
}

impl Unpacker {
    /// Fills `text`, and tells each frame its text's length. None of a damaged frame's text is kept.
    pub(super) fn unpack(
        &mut self,
        wrapping: Wrapping,
        mut bytes: &[u8],
        frames: &mut [Frame],
    ) -> Result<(), Damage> {
        self.text.clear();
        self.text.reserve_exact(frames.iter().map(|frame| frame.most_text).sum());
        for (index, frame) in frames.iter_mut().enumerate() {
            let (before, packed) = (self.text.len(), &bytes[..frame.length]);
            bytes = &bytes[frame.length..];
            let unpacked = match wrapping {
                _ if frame.is_skippable => Ok(()),
                Wrapping::Zstd => self.zstd(packed),
                _ => self.gzip(packed, frame.most_text),
            };
            if let Err(error) = unpacked {
                self.text.truncate(before);
                return Err(Damage { frame: index, detail: error.to_string() });
            }
            frame.most_text = self.text.len() - before;
        }
        Ok(())
    }

    fn zstd(&mut self, frame: &[u8]) -> io::Result<()> {
        let decoder = match &mut self.zstd {
            Some(decoder) => decoder,
            none => none.insert(Decompressor::new()?),
        };
        let end = self.text.len() as u64;
        let mut text = Cursor::new(&mut self.text);
        text.set_position(end);
        decoder.decompress_to_buffer(frame, &mut text).map(drop)
    }

    fn gzip(&mut self, mut block: &[u8], length: usize) -> io::Result<()> {
        let read = GzDecoder::new(&mut block).take(length as u64 + 1).read_to_end(&mut self.text)?;
        let is_sound = read == length && block.is_empty();
        is_sound.then_some(()).ok_or_else(|| io::Error::other("a block is not of the size that it states"))
    }
}
