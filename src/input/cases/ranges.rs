//! Splits a memory-mapped file into byte ranges for the workers.
//!
//! A case belongs to the range in which its header (its `rows cols` line) starts. The file can therefore be
//! split at any offset, without reading it first.

use std::ops::Range;
use std::sync::Arc;

use crate::input::bytes::SharedText;
use crate::input::line::{Header, after_line_end, next_header};

/// If a range would end inside a case of at least this many cells, it is extended where possible to the end
/// of that case, so that no other worker has to scan the case's rows for a header.
const LARGE_CASE: usize = 8 << 10;

pub struct Ranges {
    pub text: Arc<SharedText>,
    left: Range<usize>,
    /// The offset at which the previous range ended.
    cut_at: usize,
    size: usize,
    /// Whether `cut` should look for large cases to step over. Looking causes page faults while other workers
    /// are locked out of the `Feed`, so `cut` stops looking when it finds no large case. It looks again once
    /// `skip_to` has skipped more than `LARGE_CASE` bytes at once.
    among_large_cases: bool,
}

impl Ranges {
    pub fn new(text: Arc<SharedText>, all: Range<usize>, size: usize) -> Self {
        text.start_at(all.start);
        Self { text, cut_at: all.start, left: all, size, among_large_cases: true }
    }

    pub fn is_done(&self) -> bool {
        self.left.is_empty()
    }

    /// Returns the next range, and the number of bytes from the end of the previous range to the end of this
    /// range. The range ends at a header if a header can be found cheaply by stepping over large cases.
    pub fn cut(&mut self) -> (Range<usize>, usize) {
        let text = &self.text[..];
        let start = self.left.start;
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

    /// Starts the next range no earlier than `offset`. A worker has read past its own range up to `offset`,
    /// so no header starts in the skipped text.
    pub fn skip_to(&mut self, offset: usize) {
        self.among_large_cases |= offset > self.left.start + LARGE_CASE;
        self.left.start = offset.clamp(self.left.start, self.left.end);
    }
}

/// If a large case starts at offset `at`, computes the case's end from its header and first row, and returns
/// the offset of the header that follows. This works only if all rows have the same length in bytes.
fn end_of_large_case(text: &[u8], at: usize) -> Option<usize> {
    let header = Header::at(text, at)?;
    let (rows, cols) = header.size_within(text.len()).filter(|(rows, cols)| rows * cols >= LARGE_CASE)?;
    let end = rows.checked_mul(after_line_end(&text[header.body..], cols)?)?.checked_add(header.body)?;
    if end == text.len() { Some(end) } else { next_header(text, end, text.len().min(end + 64)) }
}
