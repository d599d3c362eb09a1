//! A memory-mapped file, handed out by byte ranges.
//!
//! A range owns the cases whose headers start in it, so any cut is a correct one, and nothing has to
//! read the file to make it. Pages are given back behind the workers, which keeps resident memory level.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use memmap2::Mmap;

use super::line::{Header, after_line_end, next_header};

/// Pages are released in steps of this size, one step behind the latest range. Each release interrupts
/// the other cores, so they should be rare.
const RELEASE_STEP: usize = 16 << 20;

/// Cases this large are worth stepping over, so that no other worker searches them for a header.
const LARGE_CASE: usize = 8 << 10;

pub struct Map {
    pub bytes: Text,
    released: AtomicUsize,
    /// How far a false header has made any reader look ahead.
    pub(super) doubtful_until: AtomicUsize,
}

pub enum Text {
    Mapped(Mmap, File),
    /// Text that a caller holds in memory is shared out in the same way.
    Owned(Box<dyn AsRef<[u8]> + Send + Sync>),
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(bytes, _) => bytes,
            Self::Owned(bytes) => (**bytes).as_ref(),
        }
    }
}

impl From<Text> for Map {
    fn from(bytes: Text) -> Self {
        Self { bytes, released: AtomicUsize::new(0), doubtful_until: AtomicUsize::new(0) }
    }
}

impl Map {
    pub fn new(file: File) -> io::Result<Self> {
        // SAFETY: this holds while no other process writes the file. Nothing can enforce that, so it is a
        // documented condition of mapping, and reading is offered instead. To limit the harm where it is broken,
        // the bytes are only read by safe code, are never taken for `str`, and no `expect` or index relies on a
        // second look finding what the first did. A truncation raises SIGBUS, which the binary reports.
        let bytes = unsafe { Mmap::map(&file)? };
        Ok(Text::Mapped(bytes, file).into())
    }

    pub fn is_truncated(&self) -> bool {
        matches!(&self.bytes, Text::Mapped(bytes, file) if file.metadata().is_ok_and(|now| now.len() < bytes.len() as u64))
    }

    /// Gives back the pages that lie well behind a range that has just been read.
    pub fn release_behind(&self, read: Range<usize>) {
        let mark = (read.end / RELEASE_STEP).saturating_sub(1) * RELEASE_STEP;
        let released = self.released.fetch_max(mark, Ordering::Relaxed);
        // A slow worker may have touched pages again after a faster one released them.
        let from = released.min(read.start / RELEASE_STEP * RELEASE_STEP);
        let to = mark.max(released.min(read.end.next_multiple_of(RELEASE_STEP)));
        self.release(from..to);
    }

    /// Gives back the pages of this range, and those that the kernel may have mapped along with them.
    fn release(&self, range: Range<usize>) {
        const HUGE_PAGE: usize = 2 << 20;
        let from = range.start / HUGE_PAGE * HUGE_PAGE;
        let to = range.end.next_multiple_of(HUGE_PAGE).min(self.bytes.len());
        #[cfg(unix)]
        if let Text::Mapped(bytes, _) = &self.bytes
            && from < to
        {
            // SAFETY: the map is shared and read-only, so a released page comes back from the file unchanged.
            let _ =
                unsafe { bytes.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, from, to - from) };
        }
        #[cfg(not(unix))]
        let _ = (from, to);
    }
}

pub struct Ranges {
    pub map: Arc<Map>,
    left: Range<usize>,
    /// Where the last range ended.
    cut_at: usize,
    size: usize,
    /// Glancing at the text faults its pages in under the feed's lock, so it goes on only while it pays.
    among_large_cases: bool,
}

impl Ranges {
    pub fn new(map: Arc<Map>, all: Range<usize>, size: usize) -> Self {
        map.released.store(all.start / RELEASE_STEP * RELEASE_STEP, Ordering::Relaxed);
        Self { map, cut_at: all.start, left: all, size, among_large_cases: true }
    }

    pub fn is_done(&self) -> bool {
        self.left.is_empty()
    }

    /// The next range, and how far it ends from the last. It ends on a header if a few glances find one.
    pub fn cut(&mut self) -> (Range<usize>, usize) {
        let (text, start) = (&self.map.bytes[..], self.left.start);
        let target = (start + self.size).min(self.left.end);
        let mut end =
            self.among_large_cases.then(|| next_header(text, start, target.min(start + 256))).flatten();
        while let Some(header) = end.filter(|&end| end < target) {
            end = end_of_large_case(text, header);
        }
        self.among_large_cases = end.is_some();
        let end = end.unwrap_or(target);
        self.left.start = end.min(self.left.end);
        let last_cut = std::mem::replace(&mut self.cut_at, self.left.start);
        (start..self.cut_at, self.cut_at - last_cut)
    }

    /// Skips what a reader has passed beyond its own range: no header starts there.
    pub fn skip_to(&mut self, offset: usize) {
        self.among_large_cases |= offset > self.left.start + LARGE_CASE;
        self.left.start = offset.clamp(self.left.start, self.left.end);
    }
}

/// Where the next header is, if a large and clean case starts at `at`.
fn end_of_large_case(text: &[u8], at: usize) -> Option<usize> {
    let header = Header::at(text, at)?;
    let (rows, cols) = header.size_within(text.len()).filter(|(rows, cols)| rows * cols >= LARGE_CASE)?;
    let end = rows.checked_mul(after_line_end(&text[header.body..], cols)?)?.checked_add(header.body)?;
    if end == text.len() { Some(end) } else { next_header(text, end, text.len().min(end + 64)) }
}
