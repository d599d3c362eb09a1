//! Records the frames of a compressed file while it is read sequentially, so that the end of the file can be
//! verified. A zstd seek table must match the frames before it, and a BGZF (blocked gzip) file should end
//! with an end-of-file block.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use xxhash_rust::xxh64::Xxh64;

use super::seek_table::{FOOTER_BYTES, Footer, FrameSummary, HEADER_BYTES, LONGEST_ENTRY, TABLE_MAGIC};

/// The number of most recent frames whose summaries (sizes and checksum) are stored individually. That many
/// summaries take 16 MiB. Unit tests use a smaller limit, so that they can exceed it.
const RECENT_FRAMES: usize = if cfg!(test) { 1 << 8 } else { 1 << 20 };

#[derive(Default)]
pub struct History {
    since_table: SeenFrames,
    pub bgzf_end: BgzfEnd,
}

impl History {
    pub fn with_bgzf_end(bgzf_end: BgzfEnd) -> Self {
        Self { bgzf_end, ..Self::default() }
    }

    pub fn add_frame(&mut self, frame: FrameSummary) {
        let seen = &mut self.since_table;
        if seen.recent.len() == RECENT_FRAMES {
            seen.recent.pop_front();
        }
        seen.recent.push_back(frame);
        seen.count += 1;
        add_to_hash(&mut seen.hash, frame);
    }

    /// Reads a zstd skippable frame. Fails if the frame is a seek table that does not match the frames before
    /// it.
    pub fn read_skippable(&mut self, bytes: &mut impl Read) -> io::Result<()> {
        let mut header = [0; HEADER_BYTES];
        bytes.read_exact(&mut header)?;
        let [0x50..=0x5f, 0x2a, 0x4d, 0x18, length @ ..] = header else {
            return Err(io::Error::other("other bytes follow its end"));
        };
        let length = u32::from_le_bytes(length);
        // Keep the whole payload only if it could be a table of the frames seen so far. Otherwise keep only
        // the footer, which is enough to report that a table lists too many frames.
        let may_be_table = header.starts_with(&TABLE_MAGIC);
        let longest_table = self.since_table.count * LONGEST_ENTRY as u64 + FOOTER_BYTES as u64;
        let is_kept = may_be_table && u64::from(length) <= longest_table;
        let skipped = if is_kept { 0 } else { length.saturating_sub(FOOTER_BYTES as u32) };
        let mut payload = bytes.take(length.into());
        io::copy(&mut payload.by_ref().take(skipped.into()), &mut io::sink())?;
        let mut kept = Vec::new();
        payload.read_to_end(&mut kept)?;
        if payload.limit() > 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        match Footer::ending(&kept).filter(|_| may_be_table) {
            Some(footer) if footer.payload_bytes() == Some(length) => {
                std::mem::take(&mut self.since_table).check(footer, &kept).map_err(io::Error::other)
            }
            Some(_) => Err(io::Error::other("its seek table cannot be read")),
            None => {
                let packed = length.saturating_add(HEADER_BYTES as u32);
                self.add_frame(FrameSummary { packed, text: 0, checksum: None });
                Ok(())
            }
        }
    }
}

/// The zstd frames that have been read since the last seek table.
#[derive(Default)]
struct SeenFrames {
    count: u64,
    recent: VecDeque<FrameSummary>,
    /// A hash of the summaries of all these frames. It is used to verify frames that are no longer in
    /// `recent`.
    hash: Xxh64,
}

impl SeenFrames {
    /// Verifies a seek table against the frames just before it. The table may list fewer frames than were
    /// seen, because the file may be a concatenation of several zstd files.
    fn check(&self, footer: Footer, payload: &[u8]) -> Result<(), String> {
        if u64::from(footer.frames) > self.count {
            return Err(format!(
                "its seek table lists {} frames, but there are {}",
                footer.frames, self.count
            ));
        }
        let entries = footer.entries(payload);
        let forgotten = (footer.frames as usize).saturating_sub(self.recent.len());
        let unlisted = self.recent.len().saturating_sub(footer.frames as usize);
        for (listed, &found) in entries.clone().skip(forgotten).zip(self.recent.iter().skip(unlisted)) {
            listed.check(found)?;
        }
        if forgotten > 0 && footer.has_checksums() {
            let mut hash = Xxh64::default();
            entries.for_each(|listed| add_to_hash(&mut hash, listed.frame));
            if u64::from(footer.frames) < self.count {
                return Err(
                    "its seek table is too long to be checked after other frames in one stream".into()
                );
            } else if hash.digest() != self.hash.digest() {
                return Err(format!(
                    "one of its first {forgotten} frames does not match its checksum in the seek table"
                ));
            }
        }
        Ok(())
    }
}

fn add_to_hash(hash: &mut Xxh64, frame: FrameSummary) {
    hash.update([frame.packed, frame.text, frame.checksum.unwrap_or(0)].map(u32::to_le_bytes).as_flattened());
}

/// Tracks whether a BGZF file still lacks its end-of-file block, which is a block without text. The SAM
/// specification asks readers to warn if that block is missing, because nothing else reveals a truncation
/// between two blocks.
///
/// Clones share the flag, so that code outside the nested decoders can read it.
#[derive(Clone, Default)]
pub struct BgzfEnd {
    is_missing: Arc<AtomicBool>,
}

impl BgzfEnd {
    pub fn add_block(&self, has_text: bool) {
        self.is_missing.store(has_text, Ordering::Relaxed);
    }

    pub fn warning(&self) -> Option<&'static str> {
        let is_missing = self.is_missing.load(Ordering::Relaxed);
        is_missing.then_some("BGZF's end-of-file block is missing, so the file may be cut off")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Records `seen` frames, and then verifies a seek table that lists the last `listed` of them. If
    /// `damaged` is set, that frame's entry has a wrong checksum.
    fn check(seen: usize, listed: usize, damaged: Option<usize>) -> Result<(), String> {
        let mut history = History::default();
        for frame in 0..seen as u32 {
            history.add_frame(FrameSummary { packed: 20, text: 10, checksum: Some(frame) });
        }
        let entries =
            (seen - listed..seen).flat_map(|frame| [20, 10, frame ^ usize::from(damaged == Some(frame))]);
        let numbers = [12 * listed + 9].into_iter().chain(entries).chain([listed]);
        let mut table = TABLE_MAGIC.to_vec();
        table.extend(numbers.flat_map(|number| (number as u32).to_le_bytes()));
        table.extend([0x80, 0xb1, 0xea, 0x92, 0x8f]);
        history.read_skippable(&mut &table[..]).map_err(|error| error.to_string())
    }

    #[test]
    fn every_checksum_counts_however_many_frames_there_are() {
        for frames in [RECENT_FRAMES, RECENT_FRAMES + 1, 3 * RECENT_FRAMES] {
            assert_eq!(check(frames, frames, None), Ok(()));
            for damaged in [0, 1, frames - 1] {
                assert!(
                    check(frames, frames, Some(damaged)).unwrap_err().contains("does not match its checksum")
                );
            }
        }
    }

    #[test]
    fn a_table_after_unlisted_frames_is_checked_or_else_refused() {
        let seen = 2 * RECENT_FRAMES;
        assert_eq!(check(seen, RECENT_FRAMES, None), Ok(()));
        assert!(
            check(seen, RECENT_FRAMES, Some(RECENT_FRAMES))
                .unwrap_err()
                .starts_with("frame 1 does not match")
        );
        assert!(check(seen, RECENT_FRAMES + 1, None).unwrap_err().contains("too long to be checked"));
    }
}
