//! Reads a map or a scenario file one line at a time.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use gridrush_engines::MAX_CELLS;

use crate::input::bytes::Unwrapped;
use crate::input::errors::Cause;
use crate::input::line::Line;

/// This holds the longest row of a map, with padding.
const LONGEST_LINE: usize = MAX_CELLS + (16 << 20);

/// The lines that are not blank. Bytes that are no UTF-8 become U+FFFD, and offsets are those of the text after that.
pub struct Lines {
    text: BufReader<Unwrapped>,
    raw: Vec<u8>,
    /// The current line without its padding. It is empty before the first line and after the last.
    pub current: String,
    /// The number of lines above the current one, and its offset. At the end, they are those of the end of the text.
    pub number: u64,
    pub offset: u64,
    lines_read: u64,
    bytes_read: u64,
}

impl Lines {
    pub fn open(path: &Path) -> io::Result<Self> {
        let text = Unwrapped::open(Box::new(File::open(path)?), None).map_err(io::Error::other)?;
        Ok(Self {
            text: BufReader::new(text),
            raw: Vec::new(),
            current: String::new(),
            number: 0,
            offset: 0,
            lines_read: 0,
            bytes_read: 0,
        })
    }

    pub fn stream(&self) -> &Unwrapped {
        self.text.get_ref()
    }

    /// Goes to the next line, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool, Cause> {
        self.current.clear();
        while self.current.is_empty() {
            self.number = self.lines_read;
            self.offset = self.bytes_read;
            self.read_raw_line().map_err(|error| self.stream().cause_of(error))?;
            if self.raw.is_empty() {
                return Ok(false);
            }
            // The plain check is faster than the lossy conversion.
            let line =
                str::from_utf8(&self.raw).map_or_else(|_| String::from_utf8_lossy(&self.raw), Cow::from);
            self.lines_read += 1;
            self.bytes_read += line.len() as u64;
            // Padding is taken off bytewise, and may have been the end of a character.
            self.current
                .push_str(std::str::from_utf8(Line::at(line.as_bytes(), 0).content).unwrap_or("\u{fffd}"));
        }
        Ok(true)
    }

    /// Fills `raw` with a line and its LF, CRLF or CR.
    fn read_raw_line(&mut self) -> io::Result<()> {
        self.raw.clear();
        while !matches!(self.raw.last(), Some(b'\n' | b'\r')) {
            let buffered = self.text.fill_buf()?;
            let length = memchr::memchr2(b'\n', b'\r', buffered).map_or(buffered.len(), |end| end + 1);
            if length == 0 {
                return Ok(());
            } else if self.raw.len() > LONGEST_LINE {
                return Err(io::Error::other(Cause::Endless { mebibytes: LONGEST_LINE >> 20 }));
            }
            self.raw.extend_from_slice(&buffered[..length]);
            self.text.consume(length);
        }
        if self.raw.ends_with(b"\r") && self.text.fill_buf()?.starts_with(b"\n") {
            self.raw.push(b'\n');
            self.text.consume(1);
        }
        Ok(())
    }
}
