//! Cuts a stream into pieces that hold whole cases.
//!
//! The usual cut is before the last header that has arrived, found by looking back from the end. When the
//! writer falls silent, or no header comes for long, the reader is asked how far the text is settled.

use gridrush_engines::MAX_CELLS;

use super::reader::{Completeness, Context, Item, Reader};
use crate::headroom::NoMemory;
use crate::input::bytes::{CHUNK, ChunkSource, ReadEvent};
use crate::input::end::End;
use crate::input::errors::{Cause, Fault};
use crate::input::line::{Header, last_header, line_start};

/// How much text may wait beyond what its header announces: padding, blank lines, a title.
const SLACK: usize = 16 << 20;

pub struct Piece {
    pub context: Context,
    pub end: Option<End>,
    /// Whether the text after it starts with a header.
    pub is_before_header: bool,
    /// The bytes before it that belong to no piece.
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
    /// What has arrived since the last cut.
    pending: Vec<u8>,
    context: Context,
    /// How much of `pending` has been searched for a header.
    searched: usize,
    /// How long `pending` was when it was last found unsettled.
    unsettled: usize,
    /// The last piece ended in a CR, whose LF may still come.
    after_cr: bool,
    /// The LFs that have been left out for that reason since the last piece.
    dropped: u64,
    /// Whether its text is a stretch of a file, which goes on with a header.
    pub is_cut_short: bool,
}

impl Stream {
    /// Puts the next piece into `buffer`, or gives `None` after a silence with nothing to hand out.
    pub fn cut(&mut self, chunks: &mut dyn ChunkSource, buffer: &mut Vec<u8>) -> Option<Piece> {
        loop {
            let event = match self.pending.try_reserve(CHUNK) {
                Ok(()) => chunks.more(&mut self.pending),
                // A vector grows by doubling.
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

    /// Takes more text and what has come with it, and puts a piece into `buffer` if there is one.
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

    /// Swaps what is pending for `text`, which starts with a header, and gives the piece that was pending. The
    /// caller must append what lies between the two. It declines where that might begin in the middle of a line end.
    pub fn exchange(&mut self, text: &mut Vec<u8>) -> Option<Piece> {
        (!self.after_cr).then(|| {
            std::mem::swap(&mut self.pending, text);
            self.searched = self.pending.len();
            self.unsettled = 0;
            let context = std::mem::replace(&mut self.context, Context::BetweenCases);
            Piece { context, end: None, is_before_header: true, dropped: std::mem::take(&mut self.dropped) }
        })
    }

    /// How long `pending` may grow before it is suspect.
    fn allowance(&self) -> usize {
        let size = Header::at(&self.pending, 0).and_then(|header| header.size_within(MAX_CELLS));
        SLACK + size.map_or(0, |(rows, cols)| rows.saturating_mul(cols + 256).min(3 * MAX_CELLS))
    }

    /// How much of `pending` needs no more text to be judged, and the context there.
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
        // After the end nothing more is read, and what is left may be too large to copy.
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
