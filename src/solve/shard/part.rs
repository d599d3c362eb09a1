//! Reads and writes part files, each of which holds the answers of one shard. Version 1 of the text format is:
//!
//! ```text
//! {"kind":"gridrush-part","version":1,"dataset":{...},"shard":2,"shards":8,...}     the label
//! queen 3 4 2 0 0 0 3 2 3          problem, rows, columns, moves, then any path as rows and columns
//! error "no start `0`: ..."        a broken case, under --keep-going
//! {"cases":2,"faults":1,...}       the tally
//! end 4e3f0c6b1a2d9e77             XXH3 of all that is above
//! ```
//!
//! Cases are not numbered, since a shard cannot know how many come before it.
//!
//! Version 2 is written only for several files or for `--with`. It adds a `piece` line after the cases of each
//! input file, and an answer may have details after a tab:
//!
//! ```text
//! queen 3 4 2⇥0 0 2 3 850          the start, the finish and the nanoseconds; a missing end is -1 -1
//! piece {"file":7,"name":...}      the file's number and name, and the tally of its cases in this shard
//! ```
//!
//! Version 3 is written only for `--paths` or `--with ends`. It is version 2 with the engine in its label.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use gridrush_engines::{Cell, Descriptor};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::batch::{Answer, CaseTimes, Details, Formatter, RecordAnswers, Summary};
use crate::input::{Count, DeclaredCount, Place};
use crate::solve::format::{FormatSettings, Text};
use crate::solve::identity::DatasetId;

const KIND: &str = "gridrush-part";
const NEWEST_VERSION: u32 = 3;
const LONGEST_LABEL: u64 = 64 << 10;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    kind: String,
    version: u32,
    #[serde(flatten)]
    label: T,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartLabel {
    pub dataset: DatasetId,
    pub shard: u32,
    pub shards: u32,
    pub range: Range<u64>,
    pub options: FormatSettings,
    /// The engine, recorded only with `--paths` or `--with ends`, where it affects the output. Format
    /// versions 1 and 2 do not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
}

/// Describes the cases that a shard has read from one input file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartPiece {
    pub file: usize,
    pub name: String,
    pub tally: Tally,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub cases: u64,
    pub faults: u64,
    pub lines: u64,
    /// The number of cases before the first count line (which declares how many cases follow), or of all
    /// cases if there is no count line.
    pub leading_cases: u64,
    /// Describes the last count line: the number of lines before it, the count that it declares, and the
    /// number of cases found after it. Lines and cases are counted only within this shard's share of the
    /// file.
    last_count: Option<[u64; 3]>,
}

impl Tally {
    pub fn last_count(&self) -> Option<DeclaredCount> {
        self.last_count.map(|[line, counted, found]| DeclaredCount { line, counted, found })
    }
}

pub struct PartLines;

impl PartLines {
    #[inline]
    fn answer(answer: &Answer<'_>, text: &mut Text<'_>) {
        text.put(Descriptor::of(answer.problem).name).put(" ").number(answer.rows as u64);
        text.put(" ").number(answer.cols as u64).put(" ").moves(answer.moves);
        answer.path.inspect(|path| _ = text.cells(path, [" "; 2]));
        if let Some(Details { ends, timing }) = answer.details {
            text.put("\t");
            for end in ends {
                match *end {
                    Some(end) => text.cells(&[end], ["", " "]).put(" "),
                    None => text.put("-1 -1 "),
                };
            }
            text.number((timing.parse + timing.search).as_nanos() as u64);
        }
    }
}

impl Formatter for PartLines {
    fn format(&self, answers: &mut RecordAnswers<'_>, text: &mut Vec<u8>) {
        for answer in answers {
            Self::answer(&answer, &mut Text(text));
            text.push(b'\n');
        }
    }
}

pub struct PartWriter<W: Write> {
    out: BufWriter<W>,
    hash: Xxh3,
    line: Vec<u8>,
    names_files: bool,
    /// The tally of the single input file. It is used only for version 1 parts, which have no `piece` lines.
    only_piece: Tally,
}

impl<W: Write> PartWriter<W> {
    /// Starts a part by writing its label. It uses the oldest format version that can represent this label
    /// and this number of input `files`.
    pub fn new(out: W, label: &PartLabel, files: usize) -> io::Result<Self> {
        let version = match label.engine {
            Some(_) => 3,
            None if files > 1 || !label.options.with.is_empty() => 2,
            None => 1,
        };
        let names_files = version > 1;
        let line = serde_json::to_vec(&Versioned { kind: KIND.into(), version, label })?;
        let out = BufWriter::with_capacity(64 << 10, out);
        let mut part = Self { out, hash: Xxh3::new(), line, names_files, only_piece: Tally::default() };
        part.end_line().map(|()| part)
    }

    pub fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        PartLines::answer(answer, &mut Text(&mut self.line));
        self.end_line()
    }

    /// Appends complete lines that [`PartLines`] has formatted.
    pub fn lines(&mut self, text: &[u8]) -> io::Result<()> {
        self.hash.update(text);
        self.out.write_all(text)
    }

    pub fn error(&mut self, cause: &str) -> io::Result<()> {
        write!(self.line, "error {}", serde_json::to_string(cause)?)?;
        self.end_line()
    }

    pub fn end_piece(&mut self, file: usize, name: String, count: &Count) -> io::Result<()> {
        let Count { cases_in_file: cases, file: boundary, .. } = *count;
        let last_count = boundary.last_count.map(|count| [count.line, count.counted, count.found]);
        let tally = Tally {
            cases,
            faults: 0,
            lines: boundary.lines,
            leading_cases: boundary.leading_cases,
            last_count,
        };
        if !self.names_files {
            self.only_piece = tally;
            return Ok(());
        }
        write!(self.line, "piece {}", serde_json::to_string(&PartPiece { file, name, tally })?)?;
        self.end_line()
    }

    pub fn finish(mut self, summary: &Summary) -> io::Result<()> {
        let tally = Tally { cases: summary.cases, faults: summary.faults, ..self.only_piece };
        serde_json::to_writer(&mut self.line, &tally)?;
        self.end_line()?;
        self.out.write_all(seal(&self.hash).as_bytes())?;
        self.out.flush()
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.line.push(b'\n');
        self.hash.update(&self.line);
        self.out.write_all(&self.line)?;
        self.line.clear();
        Ok(())
    }
}

fn seal(hash: &Xxh3) -> String {
    format!("end {:016x}\n", hash.digest())
}

pub enum PartLine<'a> {
    /// An answer whose `case` and `place` fields are still zero, because parts do not store case numbers.
    Answer(Answer<'a>),
    Error(String),
    Piece(PartPiece),
    End(Tally),
}

pub struct PartReader {
    pub label: PartLabel,
    /// Whether the part has `piece` lines (version 2 and later). If not, all its cases come from a single
    /// file.
    pub has_pieces: bool,
    text: BufReader<File>,
    hash: Xxh3,
    line: String,
    path: Vec<Cell>,
    details: Details,
}

impl PartReader {
    /// Opens a part and reads its label (the first line). Fails with [`io::ErrorKind::UnexpectedEof`] if the
    /// label is truncated.
    pub fn open(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("not a regular file; a part is read twice"));
        }
        let mut text = BufReader::with_capacity(64 << 10, File::open(path)?);
        let mut line = Vec::new();
        text.by_ref().take(LONGEST_LABEL).read_until(b'\n', &mut line)?;
        let opening = format!(r#"{{"kind":"{KIND}""#);
        if !line.iter().zip(opening.as_bytes()).all(|(found, expected)| found == expected) {
            return Err(io::Error::other("not a part: `solve --shard` writes those"));
        }
        let Versioned::<serde_json::Value> { version, label, .. } =
            serde_json::from_slice(&line).map_err(|_| damaged())?;
        if !(1..=NEWEST_VERSION).contains(&version) {
            return Err(io::Error::other(format!(
                "a part of version {version}, which needs a newer gridrush"
            )));
        }
        let label = serde_json::from_value(label).ok().filter(|label: &PartLabel| label.shard < label.shards);
        let mut hash = Xxh3::new();
        hash.update(&line);
        Ok(Self {
            label: label.ok_or_else(damaged)?,
            has_pieces: version > 1,
            text,
            hash,
            line: String::new(),
            path: Vec::new(),
            details: Details::default(),
        })
    }

    /// Reads the next entry. The part is known to be complete and intact only after this has returned
    /// [`PartLine::End`].
    pub fn next(&mut self) -> io::Result<PartLine<'_>> {
        self.line.clear();
        self.text.read_line(&mut self.line)?;
        self.hash.update(self.line.as_bytes());
        let line = self.line.strip_suffix('\n').ok_or_else(damaged)?;
        if let Some(cause) = line.strip_prefix("error ") {
            Ok(PartLine::Error(serde_json::from_str(cause).map_err(|_| damaged())?))
        } else if let Some(piece) = line.strip_prefix("piece ") {
            Ok(PartLine::Piece(serde_json::from_str(piece).map_err(|_| damaged())?))
        } else if line.starts_with('{') {
            let mut rest = Vec::new();
            self.text.by_ref().take(LONGEST_LABEL).read_to_end(&mut rest)?;
            let tally = serde_json::from_str(line).ok().filter(|_| rest == seal(&self.hash).as_bytes());
            tally.map(PartLine::End).ok_or_else(damaged)
        } else {
            parse_answer(line, &mut self.path, &mut self.details).map(PartLine::Answer).ok_or_else(damaged)
        }
    }
}

fn parse_answer<'a>(line: &str, path: &'a mut Vec<Cell>, details: &'a mut Details) -> Option<Answer<'a>> {
    let (line, details) = match line.split_once('\t') {
        Some((line, rest)) => {
            *details = parse_details(rest)?;
            (line, Some(&*details))
        }
        None => (line, None),
    };
    let mut fields = line.split(' ');
    let problem = Descriptor::named(fields.next()?)?.problem;
    let rows = fields.next()?.parse().ok()?;
    let cols = fields.next()?.parse().ok()?;
    let moves = u32::try_from(fields.next()?.parse::<i64>().ok()?).ok();
    path.clear();
    while let Some(row) = fields.next() {
        path.push(Cell::new(row.parse().ok()?, fields.next()?.parse().ok()?));
    }
    let path = Some(&path[..]).filter(|path| !path.is_empty());
    Some(Answer { case: 0, problem, rows, cols, moves, path, place: Place::default(), details })
}

fn parse_details(text: &str) -> Option<Details> {
    let mut fields = text.split(' ');
    let mut end = || {
        Some(
            fields
                .next()?
                .parse()
                .ok()
                .zip(fields.next()?.parse().ok())
                .map(|(row, col)| Cell::new(row, col)),
        )
    };
    let ends = [end()?, end()?];
    Some(Details {
        ends,
        timing: CaseTimes {
            search: Duration::from_nanos(fields.next()?.parse().ok()?),
            ..CaseTimes::default()
        },
    })
}

fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "cut off or damaged")
}
