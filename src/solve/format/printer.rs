//! Writes the answers, after a line of column names if their format has one.

use std::io::{self, Write};
use std::sync::Arc;

use super::extras::Extras;
use super::lines::LineFormatter;
use super::settings::{Format, FormatSettings};
use super::text::Text;
use crate::batch::{Answer, Formatter, Sink};
use crate::input::{InputError, Place};

const BUFFER: usize = 64 << 10;
/// Text of at least this many bytes is written directly to the output, without being copied into the buffer.
const WORTH_A_WRITE: usize = 16 << 10;

/// A `Sink` that writes one line per case. It buffers its output, so call `flush` at the end.
pub struct Printer<W> {
    out: W,
    lines: LineFormatter,
    buffer: Vec<u8>,
}

impl<W: Write + Send> Printer<W> {
    /// `files` yields the names of the input files. It is consumed only if the output includes file names.
    pub fn new(out: W, settings: &FormatSettings, files: impl Iterator<Item = String>) -> Self {
        let FormatSettings { format, paths, ref with, .. } = *settings;
        let extras = (!with.is_empty()).then(|| Arc::new(Extras::new(with, format, files)));
        let mut buffer = Vec::with_capacity(2 * BUFFER);
        if format == Format::Csv {
            let mut header = Text(&mut buffer);
            header.put("case,problem,rows,cols,moves").put(if paths { ",path" } else { "" });
            with.iter().flat_map(|field| field.columns()).for_each(|column| _ = header.put(",").put(column));
            header.put("\n");
        }
        Self { out, lines: LineFormatter { format, paths, extras }, buffer }
    }

    /// Omits the header. Use this when appending to an output that already has one.
    pub fn continuing(mut self) -> Self {
        self.buffer.clear();
        self
    }

    /// Writes the error line that replaces the answer of an invalid case.
    pub fn error(&mut self, place: Place, cause: &str) -> io::Result<()> {
        self.lines.error(place, cause, &mut Text(&mut self.buffer));
        self.flush_if_full()
    }

    fn flush_if_full(&mut self) -> io::Result<()> {
        if self.buffer.len() < BUFFER { Ok(()) } else { self.flush() }
    }
}

impl<W: Write + Send> Sink for Printer<W> {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        self.lines.answer(answer, &mut Text(&mut self.buffer));
        self.flush_if_full()
    }

    fn formatter(&self) -> Option<Box<dyn Formatter>> {
        Some(Box::new(self.lines.clone()))
    }

    fn text(&mut self, text: &[u8]) -> io::Result<()> {
        if text.len() >= WORTH_A_WRITE {
            return self.flush().and_then(|()| self.out.write_all(text));
        }
        self.buffer.extend_from_slice(text);
        self.flush_if_full()
    }

    fn fault(&mut self, error: &InputError, replaces: Option<Place>) -> io::Result<()> {
        replaces.map_or(Ok(()), |place| self.error(place, &error.reason()))
    }

    fn flush(&mut self) -> io::Result<()> {
        let written = self.out.write_all(&self.buffer);
        self.buffer.clear();
        written.and_then(|()| self.out.flush())
    }
}
