//! What one worker takes at a time: whole cases, or a run of scenarios.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::fault::{Cause, Fault};
use super::line::next_header;
use super::mapped::Map;
use super::reader::{Context, Reader};
use super::scenarios::Scenarios;
use super::stream::{End, Piece};

pub struct Segment {
    /// Which source it comes from.
    pub source: usize,
    /// How many of the source's bytes it stands for.
    pub(super) raw_bytes: u64,
    /// This is set on a source's last segment.
    pub(super) end: Option<End>,
    /// Whether the source's writer may be waiting for its answers.
    pub(super) is_awaited: bool,
    pub(super) text: Text,
}

pub(super) enum Text {
    Mapped(Arc<Map>, Range<usize>),
    /// The text is in the buffer that was given to [`Feed::next`](super::Feed::next).
    Buffered(Piece),
    Scenarios(Arc<Scenarios>, Range<usize>),
}

/// What there is to know of a segment once it has been read.
#[derive(Default)]
pub struct SegmentEnd {
    pub lines: u64,
    /// Its bytes of text, and the bytes of the source that they were unpacked from.
    pub bytes: u64,
    pub raw_bytes: u64,
    /// The offset at which reading has stopped.
    pub reached: usize,
    pub is_awaited: bool,
    /// Whether a reader that knew nothing of the text so far could go on from here.
    pub is_resumable: bool,
    /// The file has shrunk, so what was read of this segment means nothing.
    pub is_truncated: bool,
    pub(super) source_end: Option<End>,
}

impl SegmentEnd {
    pub fn ends_source(&self) -> bool {
        self.source_end.is_some()
    }
}

impl Segment {
    pub(super) fn of_piece(source: usize, raw_bytes: u64, mut piece: Piece) -> Self {
        Self { source, raw_bytes, end: piece.end.take(), is_awaited: true, text: Text::Buffered(piece) }
    }

    /// Its scenarios, if it has those in place of text, as a range of their file's.
    pub fn scenarios(&self) -> Option<(&Scenarios, Range<usize>)> {
        match &self.text {
            Text::Scenarios(all, trips) => Some((all, trips.clone())),
            _ => None,
        }
    }

    pub(super) fn reader<'a>(&'a self, buffer: &'a [u8]) -> Reader<'a> {
        let nothing = Reader::new(&[], 0, 0, Context::BetweenCases);
        match &self.text {
            Text::Buffered(piece) => {
                Reader::of_piece(buffer, piece.context, self.end.is_some() && !piece.is_before_header)
            }
            Text::Mapped(map, range) if range.start == 0 && !range.is_empty() => {
                Reader::new(&map.bytes, 0, range.end, Context::Top)
            }
            Text::Mapped(map, range) => next_header(&map.bytes, range.start, range.end)
                .map_or(nothing, |header| Reader::new(&map.bytes, header, range.end, Context::BetweenCases)),
            Text::Scenarios(..) => nothing,
        }
    }

    /// Tells the file's other segments how far a header has misled this one, and gives the furthest so far.
    pub(super) fn share_doubt(&self, until: usize) -> usize {
        match &self.text {
            Text::Mapped(map, _) => map.doubtful_until.fetch_max(until, Ordering::Relaxed).max(until),
            _ => until,
        }
    }

    pub(super) fn release_up_to(&self, offset: usize) {
        if let Text::Mapped(map, range) = &self.text {
            map.release_behind(range.start..range.end.max(offset));
        }
    }

    /// A file that has shrunk reads as zeros up to the end of its last page, so a segment that `looked_wrong`
    /// may really have been truncated.
    pub(super) fn finish(&self, read: Range<usize>, lines: u64, looked_wrong: bool) -> SegmentEnd {
        self.release_up_to(read.end);
        let (bytes, is_resumable, is_truncated) = match &self.text {
            Text::Mapped(map, _) => {
                (read.len() as u64, true, (looked_wrong || self.end.is_some()) && map.is_truncated())
            }
            Text::Buffered(piece) => (piece.dropped + read.len() as u64, piece.is_before_header, false),
            Text::Scenarios(..) => (self.raw_bytes, true, false),
        };
        let truncation = || End::Failed(Fault::of_line(0, "", Cause::Truncated));
        SegmentEnd {
            lines: if is_truncated { 0 } else { lines },
            bytes,
            raw_bytes: self.raw_bytes,
            reached: read.end,
            is_awaited: self.is_awaited,
            is_resumable,
            is_truncated,
            source_end: if is_truncated { Some(truncation()) } else { self.end.clone() },
        }
    }
}
