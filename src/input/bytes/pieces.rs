//! Reads a stream one line or one word at a time. It is used for files that do not consist of cases, such as
//! maps, `.scen` files and answers.

use std::io::{self, BufRead, BufReader};

use gridrush_engines::MAX_CELLS;

use super::unwrapped::Unwrapped;
use super::wrapping::Bytes;
use crate::input::errors::Cause;

/// The maximum length of a line or word, in bytes. It is enough for the longest possible row of a board, plus
/// white space.
const LONGEST_PIECE: usize = MAX_CELLS + (16 << 20);

pub struct Pieces {
    text: BufReader<Unwrapped>,
    piece: Vec<u8>,
}

impl Pieces {
    /// Creates a reader for `bytes`, which may be compressed or encoded as UTF-16.
    pub fn new(bytes: Bytes) -> Result<Self, Cause> {
        Ok(Self { text: BufReader::new(Unwrapped::open(bytes, None)?), piece: Vec::new() })
    }

    pub fn stream(&self) -> &Unwrapped {
        self.text.get_ref()
    }

    /// Returns the next line, including its LF, CRLF or CR. Returns an empty slice at the end of the text.
    pub fn next_line(&mut self) -> Result<&[u8], Cause> {
        self.next_piece(|text| memchr::memchr2(b'\n', b'\r', text))
    }

    /// Returns the text up to and including the next whitespace character or CRLF. Returns an empty slice at
    /// the end of the text.
    pub fn next_word(&mut self) -> Result<&[u8], Cause> {
        self.next_piece(|text| text.iter().position(u8::is_ascii_whitespace))
    }

    fn next_piece(&mut self, find_end: impl Fn(&[u8]) -> Option<usize>) -> Result<&[u8], Cause> {
        self.fill_piece(find_end).map_err(|error| self.stream().cause_of(error))?;
        Ok(&self.piece)
    }

    fn fill_piece(&mut self, find_end: impl Fn(&[u8]) -> Option<usize>) -> io::Result<()> {
        self.piece.clear();
        let mut end = None;
        while end.is_none() {
            let buffered = self.text.fill_buf()?;
            if buffered.is_empty() {
                return Ok(());
            } else if self.piece.len() > LONGEST_PIECE {
                return Err(io::Error::other(Cause::Endless { mebibytes: LONGEST_PIECE >> 20 }));
            }
            end = find_end(buffered);
            let length = end.map_or(buffered.len(), |end| end + 1);
            self.piece.extend_from_slice(&buffered[..length]);
            self.text.consume(length);
        }
        if self.piece.ends_with(b"\r") && self.text.fill_buf()?.starts_with(b"\n") {
            self.piece.push(b'\n');
            self.text.consume(1);
        }
        Ok(())
    }
}
