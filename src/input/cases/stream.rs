//! Splits a stream into pieces, which are runs of text that contain only whole cases.
//!
//! Each case starts with a header, its `rows cols` line. Normally the text is split just before the last
//! header that has arrived, which is found by searching backwards. If the input pauses, or a lot of text
//! arrives without a header, a `Reader` parses the pending text instead. The split then comes before the
//! first case that still lacks rows, or before a final `0 0` line. If there is neither, it comes after the
//! last complete line.

use gridrush_engines::MAX_CELLS;

use super::reader::{Completeness, Context, Item, Reader};
use crate::headroom::NoMemory;
use crate::input::bytes::{CHUNK, ChunkSource, ReadEvent};
use crate::input::end::End;
use crate::input::errors::{Cause, Fault};
use crate::input::line::{Header, last_header, line_start};

/// The number of bytes that may be buffered beyond the size that the current header declares. `allowance`
/// adds up to 256 more for each row. This leaves room for white space around rows, blank lines, and free text
/// above the first case.
const SLACK: usize = 16 << 20;

pub struct Piece {
    pub context: Context,
    pub end: Option<End>,
    /// Whether the text after this piece starts with a header.
    pub is_before_header: bool,
    /// The number of bytes just before this piece that were discarded and belong to no piece.
    pub dropped: u64,
}

impl Piece {
    /// A piece that is a whole file.
    pub const WHOLE: Self =
        Self { context: Context::Top, end: Some(End::CLEAN), is_before_header: false, dropped: 0 };

    pub const EMPTY: Self =
        Self { context: Context::BetweenCases, end: None, is_before_header: false, dropped: 0 };
}

#[derive(Default)]
pub struct Stream {
    /// The text that has arrived since the last split.
    pending: Vec<u8>,
    context: Context,
    /// The number of bytes of `pending` that have already been searched for a header.
    searched: usize,
    /// The length of `pending` when parsing it last yielded no piece. This avoids parsing the same text
    /// again.
    unsettled: usize,
    /// Whether the last piece ended in a CR, in which case the LF of a CRLF may still arrive.
    after_cr: bool,
    /// The number of LFs discarded since the last piece because they completed a CRLF whose CR ended a piece.
    dropped: u64,
    /// Whether the stream covers only part of a file, and the file continues with a header after that part.
    pub is_cut_short: bool,
}

impl Stream {
    /// Reads from `chunks` until a piece is complete, and puts its text into `buffer`. Returns `None` if the
    /// input pauses and no piece is ready.
    pub fn cut(&mut self, chunks: &mut dyn ChunkSource, buffer: &mut Vec<u8>) -> Option<Piece> {
        loop {
            let event = match self.pending.try_reserve(CHUNK) {
                Ok(()) => chunks.more(&mut self.pending),
                // Report twice the current capacity, because a `Vec` grows by doubling.
                Err(_) => {
                    ReadEvent::Failure(Cause::NoMemory(NoMemory { bytes: 2 * self.pending.capacity() }))
                }
            };
            let is_silence = matches!(event, ReadEvent::Silence);
            let piece = self.add(&[], event, buffer);
            if piece.is_some() || is_silence {
                return piece;
            }
        }
    }

    /// Appends `text` to the pending text, and handles the `event` of the read that produced it. If this
    /// completes a piece, puts the piece's text into `buffer` and returns the piece.
    pub fn add(&mut self, text: &[u8], event: ReadEvent, buffer: &mut Vec<u8>) -> Option<Piece> {
        self.pending.extend_from_slice(text);
        if !self.pending.is_empty() && std::mem::take(&mut self.after_cr) && self.pending[0] == b'\n' {
            self.pending.remove(0);
            self.dropped += 1;
        }
        let length = self.pending.len();
        match event {
            ReadEvent::Bytes => {
                let header = last_header(&self.pending, std::mem::replace(&mut self.searched, length));
                if let Some(header) = header.filter(|&header| header > 0) {
                    return Some(Piece {
                        is_before_header: true,
                        ..self.split(header, Context::BetweenCases, None, buffer)
                    });
                }
                (length > self.allowance()).then(|| {
                    let (settled, context) = self.settled();
                    let end =
                        (settled == 0).then(|| self.failed(0, Cause::Endless { mebibytes: length >> 20 }));
                    self.split(settled, context, end, buffer)
                })
            }
            ReadEvent::Silence => {
                let (settled, context) =
                    if length == self.unsettled { (0, self.context) } else { self.settled() };
                self.unsettled = length;
                (settled > 0).then(|| self.split(settled, context, None, buffer))
            }
            ReadEvent::End { warning } => Some(Piece {
                is_before_header: self.is_cut_short,
                ..self.split(length, self.context, Some(End::Reached { warning }), buffer)
            }),
            ReadEvent::Failure(cause) => {
                let (settled, context) = self.settled();
                let end = self.failed(settled, cause);
                Some(self.split(settled, context, Some(end), buffer))
            }
        }
    }

    /// Swaps the pending text with `text`, which must start with a header. On return, `text` holds the start
    /// of the returned piece. The caller must complete the piece by appending the input that lies between the
    /// old and the new pending text.
    ///
    /// Returns `None` and changes nothing if the last piece ended in a CR, because the text to append might
    /// then start with the LF of a CRLF.
    pub fn exchange(&mut self, text: &mut Vec<u8>) -> Option<Piece> {
        (!self.after_cr).then(|| {
            std::mem::swap(&mut self.pending, text);
            self.searched = self.pending.len();
            self.unsettled = 0;
            let context = std::mem::replace(&mut self.context, Context::BetweenCases);
            Piece { context, end: None, is_before_header: true, dropped: std::mem::take(&mut self.dropped) }
        })
    }

    /// Returns the length to which `pending` may grow before it is checked for a line or case that never
    /// ends.
    fn allowance(&self) -> usize {
        let size = Header::at(&self.pending, 0).and_then(|header| header.size_within(MAX_CELLS));
        SLACK + size.map_or(0, |(rows, cols)| rows.saturating_mul(cols + 256).min(3 * MAX_CELLS))
    }

    /// Returns the length of the prefix of `pending` that can be parsed without further input, and the
    /// parser's context at the end of that prefix.
    fn settled(&self) -> (usize, Context) {
        let whole_lines = &self.pending[..line_start(&self.pending, self.pending.len())];
        let mut reader = Reader::of_piece(whole_lines, self.context, false);
        let unfinished = reader.find_map(|item| match item {
            Item::Case(case)
                if case.completeness == Completeness::Unfinished || case.from.at_terminator() =>
            {
                Some(case.from)
            }
            _ => None,
        });
        let reader = unfinished.unwrap_or(reader);
        (reader.at, reader.context)
    }

    fn failed(&self, at: usize, cause: Cause) -> End {
        End::Failed(Fault::new(&self.pending, 0, at, cause))
    }

    fn split(&mut self, at: usize, next_context: Context, end: Option<End>, buffer: &mut Vec<u8>) -> Piece {
        buffer.clear();
        // Keep the text after `at` for the next piece, unless the stream has ended. In that case the
        // remainder will never be read, and it may be too large to copy.
        if end.is_none() {
            buffer.extend_from_slice(&self.pending[at..]);
        }
        self.pending.truncate(at);
        std::mem::swap(&mut self.pending, buffer);
        self.after_cr = self.pending.is_empty() && buffer.last() == Some(&b'\r');
        self.searched = self.pending.len();
        self.unsettled = 0;
        let context = std::mem::replace(&mut self.context, next_context);
        Piece { context, end, is_before_header: false, dropped: std::mem::take(&mut self.dropped) }
    }
}
