//! Answers as text.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::text::Text;
use super::{Answer, Answers, Formatter, Sink};
use crate::input::InputError;
use gridrush_engines::{Cell, Descriptor};

const BUFFER: usize = 64 << 10;
/// So much text is written from where it lies, and not copied into the buffer first.
const WORTH_A_WRITE: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Plain,
    Csv,
    Jsonl,
}

impl Format {
    pub const ALL: &[Self] = &[Self::Plain, Self::Csv, Self::Jsonl];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
        }
    }
}

/// Spells one line for each case. Every field is a number or a fixed word, except an error's cause, which goes
/// through the JSON encoder.
#[derive(Clone, Copy)]
struct Lines {
    format: Format,
    paths: bool,
}

impl Lines {
    #[inline(always)]
    fn answer(self, answer: &Answer<'_>, text: &mut Text<'_>) {
        let Answer { case, problem, rows, cols, moves, path, .. } = *answer;
        let (name, rows, cols) = (Descriptor::of(problem).name, rows as u64, cols as u64);
        match self.format {
            Format::Plain => text.moves(moves).put("\n"),
            Format::Csv => {
                text.number(case)
                    .put(",")
                    .put(name)
                    .put(",")
                    .number(rows)
                    .put(",")
                    .number(cols)
                    .put(",")
                    .moves(moves);
                match path {
                    Some(path) => as_pairs(path, text.put(",\"")).put("\"\n"),
                    None if self.paths => text.put(",\n"),
                    None => text.put("\n"),
                }
            }
            Format::Jsonl => {
                text.put(r#"{"case":"#).number(case).put(r#","problem":""#).put(name);
                text.put(r#"","rows":"#).number(rows).put(r#","cols":"#).number(cols);
                text.put(r#","moves":"#).moves(moves);
                match path {
                    Some(path) => as_pairs(path, text.put(r#","path":"#)).put("}\n"),
                    None if self.paths => text.put(",\"path\":null}\n"),
                    None => text.put("}\n"),
                }
            }
        };
    }

    fn error(self, case: u64, cause: &str, text: &mut Text<'_>) -> io::Result<()> {
        match self.format {
            Format::Plain => text.put("error"),
            Format::Csv => text.number(case).put(",,,,error").put(if self.paths { "," } else { "" }),
            Format::Jsonl => {
                text.put(r#"{"case":"#).number(case);
                text.put(r#","problem":null,"rows":null,"cols":null,"moves":null"#);
                text.put(if self.paths { r#","path":null"# } else { "" });
                text.put(r#","error":"#).put(&serde_json::to_string(cause)?).put("}")
            }
        }
        .put("\n");
        Ok(())
    }
}

impl Formatter for Lines {
    fn format(&self, answers: &mut Answers<'_>, text: &mut Vec<u8>) {
        answers.for_each(|answer| self.answer(&answer, &mut Text(text)));
    }
}

#[inline(never)]
fn as_pairs<'t, 'a>(path: &[Cell], text: &'t mut Text<'a>) -> &'t mut Text<'a> {
    let Some((start, rest)) = path.split_first() else { return text.put("[]") };
    text.put("[[")
        .number(start.row as u64)
        .put(",")
        .number(start.col as u64)
        .cells(rest, ["],[", ","])
        .put("]]")
}

/// A sink that writes one line a case. Nothing is sure to be written before a flush.
pub struct Printer<W> {
    out: W,
    lines: Lines,
    buffer: Vec<u8>,
}

impl<W: Write + Send> Printer<W> {
    pub fn new(out: W, format: Format, paths: bool) -> Self {
        let mut buffer = Vec::with_capacity(2 * BUFFER);
        if format == Format::Csv {
            Text(&mut buffer).put("case,problem,rows,cols,moves").put(if paths { ",path\n" } else { "\n" });
        }
        Self { out, lines: Lines { format, paths }, buffer }
    }

    /// Writes the line that stands in for a broken case.
    pub fn error(&mut self, case: u64, cause: &str) -> io::Result<()> {
        self.lines.error(case, cause, &mut Text(&mut self.buffer))?;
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
        Some(Box::new(self.lines))
    }

    fn text(&mut self, text: &[u8]) -> io::Result<()> {
        if text.len() >= WORTH_A_WRITE {
            return self.flush().and_then(|()| self.out.write_all(text));
        }
        self.buffer.extend_from_slice(text);
        self.flush_if_full()
    }

    fn fault(&mut self, error: &InputError, replaces: Option<u64>) -> io::Result<()> {
        replaces.map_or(Ok(()), |case| self.error(case, &error.fault.cause.to_string()))
    }

    fn flush(&mut self) -> io::Result<()> {
        let written = self.out.write_all(&self.buffer);
        self.buffer.clear();
        written.and_then(|()| self.out.flush())
    }
}
