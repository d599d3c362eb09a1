//! A segment is a contiguous part of a source's text that contains only whole cases.
//!
//! A source is one input file or stream. A case's header is its `rows cols` line.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::reader::{Context, Item, Reader};
use super::stream::Piece;
use crate::input::bytes::SharedText;
use crate::input::end::{End, UnitEnd};
use crate::input::errors::{Cause, Fault};
use crate::input::line::next_header;

pub struct Segment {
    /// The number of bytes of the source that the segment covers, before decompression.
    raw_bytes: u64,
    /// How the source ended. It is set only on the last segment of a source.
    pub end: Option<End>,
    /// Whether the process that writes the input may be waiting for this segment's answers.
    is_awaited: bool,
    text: Location,
}

enum Location {
    Shared(Arc<SharedText>, Range<usize>),
    /// The text is in the worker's own buffer.
    Buffered(Piece),
}

impl Segment {
    /// Creates a segment of the cases whose headers start within `range` of `text`.
    pub fn of_range(text: Arc<SharedText>, range: Range<usize>, raw_bytes: u64, is_last: bool) -> Self {
        Self {
            raw_bytes,
            end: is_last.then_some(End::CLEAN),
            is_awaited: false,
            text: Location::Shared(text, range),
        }
    }

    pub fn of_piece(mut piece: Piece, raw_bytes: u64) -> Self {
        Self { raw_bytes, end: piece.end.take(), is_awaited: true, text: Location::Buffered(piece) }
    }

    /// Creates a segment for a whole file that has been read into the worker's buffer.
    pub fn of_file(raw_bytes: u64) -> Self {
        Self { is_awaited: false, ..Self::of_piece(Piece::WHOLE, raw_bytes) }
    }

    /// Counts the segment's cases, including malformed cases, without checking their cells.
    pub fn skim(&self, buffer: &[u8]) -> (u64, UnitEnd) {
        let mut reader = self.reader(buffer);
        let start = reader.offset();
        let cases = reader.by_ref().filter(|item| matches!(item, Item::Case(_) | Item::Stray(_))).count();
        (cases as u64, self.finish(start..reader.offset(), reader.lines_passed(), false))
    }

    pub(super) fn reader<'a>(&'a self, buffer: &'a [u8]) -> Reader<'a> {
        match &self.text {
            Location::Buffered(piece) => {
                Reader::of_piece(buffer, piece.context, self.end.is_some() && !piece.is_before_header)
            }
            Location::Shared(text, range) if range.start == 0 && !range.is_empty() => {
                Reader::new(text, 0, range.end, Context::Top)
            }
            Location::Shared(text, range) => match next_header(text, range.start, range.end) {
                Some(header) => Reader::new(text, header, range.end, Context::BetweenCases),
                None => Reader::new(&[], 0, 0, Context::BetweenCases),
            },
        }
    }

    /// Records that the fast parser scanned up to offset `until` before giving up on a case, for example
    /// because its header was wrong. The workers that read the file's other segments then parse that range
    /// line by line, which avoids quadratic rescans. Returns the largest such offset recorded so far.
    pub(super) fn share_doubt(&self, until: usize) -> usize {
        match &self.text {
            Location::Shared(text, _) => text.doubtful_until.fetch_max(until, Ordering::Relaxed).max(until),
            Location::Buffered(_) => until,
        }
    }

    pub(super) fn release_up_to(&self, offset: usize) {
        if let Location::Shared(text, range) = &self.text {
            text.release_behind(range.start..range.end.max(offset));
        }
    }

    /// Releases the pages that were read, and returns the segment's `UnitEnd`.
    ///
    /// Set `looked_wrong` if the segment had an error. A mapped file that has shrunk reads as zeros up to the
    /// end of its last page, so this function checks for truncation after an error, and also after the file's
    /// last segment.
    pub(super) fn finish(&self, read: Range<usize>, lines: u64, looked_wrong: bool) -> UnitEnd {
        self.release_up_to(read.end);
        let mut end = UnitEnd {
            lines,
            bytes: read.len() as u64,
            raw_bytes: self.raw_bytes,
            reached: read.end,
            is_awaited: self.is_awaited,
            is_resumable: true,
            is_truncated: false,
            source_end: self.end.clone(),
        };
        match &self.text {
            Location::Buffered(piece) => {
                end.bytes += piece.dropped;
                end.is_resumable = piece.is_before_header;
            }
            Location::Shared(text, _) if (looked_wrong || self.end.is_some()) && text.is_truncated() => {
                end.lines = 0;
                end.is_truncated = true;
                end.source_end = Some(End::Failed(Fault::of_line(0, "", Cause::Truncated)));
            }
            Location::Shared(..) => {}
        }
        end
    }
}
