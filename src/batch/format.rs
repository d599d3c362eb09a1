//! Answers as text.

use std::io::{self, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::fields::{Extras, Field};
use super::text::Text;
use super::{Answer, Answers, Formatter, Sink};
use crate::input::{InputError, Place};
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

/// The options that change a run's output. Parts and progress files keep them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub format: Format,
    pub paths: bool,
    pub problem: Option<String>,
    pub keep_going: bool,
    /// These are in the order of their columns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<Field>,
}

impl Settings {
    pub const PLAIN: Self =
        Self { format: Format::Plain, paths: false, problem: None, keep_going: false, with: Vec::new() };
}

/// Spells one line for each case. Its own fields are numbers and fixed words, except an error's cause, which goes
/// through the JSON encoder.
#[derive(Clone)]
struct Lines {
    format: Format,
    paths: bool,
    extras: Option<Arc<Extras>>,
}

impl Lines {
    #[inline(always)]
    fn answer(&self, answer: &Answer<'_>, text: &mut Text<'_>) {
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
                    Some(path) => as_pairs(path, text.put(",\"")).put("\""),
                    None if self.paths => text.put(","),
                    None => text,
                };
                self.extras.as_ref().inspect(|extras| extras.spell(answer.place, answer.details, None, text));
                text.put("\n")
            }
            Format::Jsonl => {
                text.put(r#"{"case":"#).number(case).put(r#","problem":""#).put(name);
                text.put(r#"","rows":"#).number(rows).put(r#","cols":"#).number(cols);
                text.put(r#","moves":"#).moves(moves);
                match path {
                    Some(path) => as_pairs(path, text.put(r#","path":"#)),
                    None if self.paths => text.put(r#","path":null"#),
                    None => text,
                };
                self.extras.as_ref().inspect(|extras| extras.spell(answer.place, answer.details, None, text));
                text.put("}\n")
            }
        };
    }

    fn error(&self, place: Place, cause: &str, text: &mut Text<'_>) {
        let has_own_field = self.extras.as_ref().is_some_and(|extras| extras.has(Field::Error));
        match self.format {
            Format::Plain => text.put("error"),
            Format::Csv => text
                .number(place.case)
                .put(if has_own_field { ",,,," } else { ",,,,error" })
                .put(if self.paths { "," } else { "" }),
            Format::Jsonl => {
                text.put(r#"{"case":"#).number(place.case);
                text.put(r#","problem":null,"rows":null,"cols":null,"moves":null"#);
                text.put(if self.paths { r#","path":null"# } else { "" })
            }
        };
        self.extras.as_ref().inspect(|extras| extras.spell(place, None, Some(cause), text));
        if self.format == Format::Jsonl && !has_own_field {
            text.put(r#","error":"#).put(&serde_json::Value::from(cause).to_string());
        }
        text.put(if self.format == Format::Jsonl { "}\n" } else { "\n" });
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
    /// `files` are the sources' names, which are asked for only if the output has them.
    pub fn new(out: W, settings: &Settings, files: impl Iterator<Item = String>) -> Self {
        let Settings { format, paths, ref with, .. } = *settings;
        let extras = (!with.is_empty()).then(|| Arc::new(Extras::new(with, format, files)));
        let mut buffer = Vec::with_capacity(2 * BUFFER);
        if format == Format::Csv {
            let mut header = Text(&mut buffer);
            header.put("case,problem,rows,cols,moves").put(if paths { ",path" } else { "" });
            with.iter().flat_map(|field| field.columns()).for_each(|column| _ = header.put(",").put(column));
            header.put("\n");
        }
        Self { out, lines: Lines { format, paths, extras }, buffer }
    }

    /// Leaves the header out, for an output that has one already.
    pub fn continuing(mut self) -> Self {
        self.buffer.clear();
        self
    }

    /// Writes the line that stands in for a broken case.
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
