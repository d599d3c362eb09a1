//! Reads a map or a scenario file one line at a time.

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;

use crate::Error;
use crate::input::bytes::{Bytes, Pieces, Unwrapped};
use crate::input::errors::{Cause, Fault, InputError, printable_name};
use crate::input::line::Line;

/// The lines that are not blank. Bytes that are no UTF-8 become U+FFFD, and offsets are those of the text after that.
pub struct Lines {
    text: Pieces,
    /// The current line without its padding. It is empty before the first line and after the last.
    pub current: String,
    /// The number of lines above the current one, and its offset. At the end, they are those of the end of the text.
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

    /// Goes to the next line, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool, Cause> {
        self.current.clear();
        while self.current.is_empty() {
            self.number = self.lines_read;
            self.offset = self.bytes_read;
            let raw = self.text.next_line()?;
            if raw.is_empty() {
                return Ok(false);
            }
            // The plain check is faster than the lossy conversion.
            let line = str::from_utf8(raw).map_or_else(|_| String::from_utf8_lossy(raw), Cow::from);
            self.lines_read += 1;
            self.bytes_read += line.len() as u64;
            // Padding is taken off bytewise, and may have been the end of a character.
            self.current
                .push_str(std::str::from_utf8(Line::at(line.as_bytes(), 0).content).unwrap_or("\u{fffd}"));
        }
        Ok(true)
    }
}

/// The error of a line that has so many lines above it.
pub fn located(path: &Path, line: u64, cause: Cause) -> Error {
    Error::Input(InputError::in_file(printable_name(path), Fault::of_line(line, "", cause)).into())
}
