//! Answers as text.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::{Answer, Sink};
use crate::input::InputError;
use gridrush_engines::{Cell, Descriptor};

const BUFFER: usize = 64 << 10;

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

/// A sink that writes one line a case. Nothing is sure to be written before a flush.
///
/// Only one worker can run this at a time, so it spells lines out by hand. Every field is a number or a
/// fixed word, except an error's cause, which goes through the JSON encoder.
pub struct Printer<W> {
    out: W,
    format: Format,
    paths: bool,
    text: Text,
}

impl<W: Write + Send> Printer<W> {
    pub fn new(out: W, format: Format, paths: bool) -> Self {
        let mut text = Text(Vec::with_capacity(2 * BUFFER));
        if format == Format::Csv {
            text.put("case,problem,rows,cols,moves").put(if paths { ",path\n" } else { "\n" });
        }
        Self { out, format, paths, text }
    }

    /// Writes the line that stands in for a broken case.
    pub fn error(&mut self, case: u64, cause: &str) -> io::Result<()> {
        let text = &mut self.text;
        match self.format {
            Format::Plain => text.put("error"),
            Format::Csv => text.number(case).put(",,,,error").put(if self.paths { "," } else { "" }),
            Format::Jsonl => {
                text.put(r#"{"case":"#)
                    .number(case)
                    .put(r#","problem":null,"rows":null,"cols":null,"moves":null"#);
                text.put(if self.paths { r#","path":null"# } else { "" });
                text.put(r#","error":"#).put(&serde_json::to_string(cause)?).put("}")
            }
        };
        self.end_line()
    }

    #[inline]
    fn end_line(&mut self) -> io::Result<()> {
        self.text.0.push(b'\n');
        if self.text.0.len() < BUFFER { Ok(()) } else { self.flush() }
    }
}

impl<W: Write + Send> Sink for Printer<W> {
    #[inline]
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        let Answer { case, problem, rows, cols, moves, path, .. } = *answer;
        let text = &mut self.text;
        match self.format {
            Format::Plain => {
                text.moves(moves);
            }
            Format::Csv => {
                text.number(case).put(",").put(Descriptor::of(problem).name);
                text.put(",").number(rows).put(",").number(cols).put(",").moves(moves);
                match path {
                    Some(path) => text.put(",\"").path(path).put("\""),
                    None => text.put(if self.paths { "," } else { "" }),
                };
            }
            Format::Jsonl => {
                text.put(r#"{"case":"#).number(case).put(r#","problem":""#).put(Descriptor::of(problem).name);
                text.put(r#"","rows":"#)
                    .number(rows)
                    .put(r#","cols":"#)
                    .number(cols)
                    .put(r#","moves":"#)
                    .moves(moves);
                match path {
                    Some(path) => text.put(r#","path":"#).path(path).put("}"),
                    None => text.put(if self.paths { r#","path":null}"# } else { "}" }),
                };
            }
        }
        self.end_line()
    }

    fn fault(&mut self, error: &InputError, replaces: Option<u64>) -> io::Result<()> {
        replaces.map_or(Ok(()), |case| self.error(case, &error.fault.cause.to_string()))
    }

    fn flush(&mut self) -> io::Result<()> {
        let written = self.out.write_all(&self.text.0);
        self.text.0.clear();
        written.and_then(|()| self.out.flush())
    }
}

struct Text(Vec<u8>);

impl Text {
    #[inline]
    fn put(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    #[inline]
    fn moves(&mut self, moves: Option<u32>) -> &mut Self {
        match moves {
            Some(digit @ ..10) => {
                self.0.push(b'0' + digit as u8);
                self
            }
            Some(moves) => self.number(moves),
            None => self.put("-1"),
        }
    }

    fn path(&mut self, path: &[Cell]) -> &mut Self {
        for (index, cell) in path.iter().enumerate() {
            self.put(if index == 0 { "[[" } else { ",[" })
                .number(cell.row)
                .put(",")
                .number(cell.col)
                .put("]");
        }
        self.put("]")
    }
}
