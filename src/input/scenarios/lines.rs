//! Reads a Moving AI `.map` or `.scen` file one line at a time.

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;

use crate::Error;
use crate::input::bytes::{Bytes, Pieces, Unwrapped};
use crate::input::errors::{Cause, Fault, InputError, printable_name};
use crate::input::line::Line;

/// Reads the non-blank lines of a file. Invalid UTF-8 is replaced with U+FFFD, and offsets refer to the text
/// after that replacement.
pub struct Lines {
    text: Pieces,
    /// The current line without white space at its ends. It is empty before the first line and after the
    /// last.
    pub current: String,
    /// The zero-based line number and the byte offset of the current line. After the last line, both refer to
    /// the end of the text.
    pub number: u64,
    pub offset: u64,
    lines_read: u64,
    bytes_read: u64,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(|source| Error::Open { file: printable_name(path), source })?;
        Self::new(Box::new(file)).map_err(|cause| located(path, 0, cause))
    }

    pub fn new(bytes: Bytes) -> Result<Self, Cause> {
        Ok(Self {
            text: Pieces::new(bytes)?,
            current: String::new(),
            number: 0,
            offset: 0,
            lines_read: 0,
            bytes_read: 0,
        })
    }

    pub fn stream(&self) -> &Unwrapped {
        self.text.stream()
    }

    /// Moves to the next non-blank line. Returns false at the end of the text.
    pub fn advance(&mut self) -> Result<bool, Cause> {
        self.current.clear();
        while self.current.is_empty() {
            self.number = self.lines_read;
            self.offset = self.bytes_read;
            let raw = self.text.next_line()?;
            if raw.is_empty() {
                return Ok(false);
            }
            // Try `from_utf8` first, because it is faster than the lossy conversion.
            let line = str::from_utf8(raw).map_or_else(|_| String::from_utf8_lossy(raw), Cow::from);
            self.lines_read += 1;
            self.bytes_read += line.len() as u64;
            // Padding is stripped byte by byte, which can remove the last byte of a multi-byte character.
            // Validate the UTF-8 again for that reason.
            self.current
                .push_str(std::str::from_utf8(Line::at(line.as_bytes(), 0).content).unwrap_or("\u{fffd}"));
        }
        Ok(true)
    }
}

/// Builds the error for `cause` at the zero-based `line` of the file at `path`.
pub fn located(path: &Path, line: u64, cause: Cause) -> Error {
    Error::Input(InputError::in_file(printable_name(path), Fault::of_line(line, "", cause)).into())
}
