//! Cuts a mapped file into byte ranges.
//!
//! A range owns the cases whose headers start in it, so any cut is a correct one, and nothing has to read the file to make it.

use std::ops::Range;
use std::sync::Arc;

use crate::input::bytes::SharedText;
use crate::input::line::{Header, after_line_end, next_header};

/// Cases this large are worth stepping over, so that no other worker searches them for a header.
const LARGE_CASE: usize = 8 << 10;

pub struct Ranges {
    pub text: Arc<SharedText>,
    left: Range<usize>,
    /// Where the last range ended.
    cut_at: usize,
    size: usize,
    /// Glancing at the text faults its pages in under the feed's lock, so it goes on only while it pays.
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

    /// The next range, and how far it ends from the last. It ends on a header if a few glances find one.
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
