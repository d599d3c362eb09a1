//! Sharding: solves one byte range of a dataset (a shard) and writes its answers to a part file. Merging all
//! parts gives the same output as an unsharded run.
//!
//! Multiple input files are treated as if they were concatenated. Among several files, one that cannot be
//! read by byte ranges (it is neither plain text nor seekable zstd) is assigned entirely to the shard in
//! which it starts.

mod merge;
mod part;

use std::io::{self, Write};
use std::ops::Range;
use std::str::FromStr;

pub use merge::Merge;
use part::{PartLabel, PartLines, PartWriter};

use super::format::FormatSettings;
use super::identity::DatasetId;
use crate::Error;
use crate::batch::{self, Answer, Formatter, Options, Record, Sink, Summary};
use crate::files::{self, Extent, Input};
use crate::input::{Count, InputError, InputRemark, Place, Span};

/// One of `count` equal byte ranges of a dataset. `index` starts at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Returns this shard's share of `0..length`, where `length` is a number of bytes or of cases.
    pub fn range(self, length: u64) -> Range<u64> {
        let cut = |index: u32| (u128::from(length) * u128::from(index) / u128::from(self.count)) as u64;
        cut(self.index)..cut(self.index + 1)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse).filter(|shard| shard.index < shard.count);
        shard.ok_or("expected I/N with I from 0 to N-1, such as 0/8")
    }
}

/// Solves one shard and writes its part file to `out`. `maps` are the map files that any `.scen` inputs name.
/// `observer` receives errors, remarks and progress updates, so that it can show them to the user.
pub fn solve(
    inputs: &[Input],
    maps: &[Input],
    shard: Shard,
    settings: &FormatSettings,
    options: &Options,
    out: impl Write + Send,
    observer: &mut impl Sink,
) -> Result<Summary, Error> {
    let dataset = DatasetId::of(&[inputs, maps].concat())?;
    let range = shard.range(inputs.iter().map(|input| weight(input, inputs)).sum());
    let pieces = pieces(inputs, &range)?;
    let engine = options.visible_engine();
    let label = PartLabel {
        dataset,
        shard: shard.index,
        shards: shard.count,
        range,
        options: settings.clone(),
        engine,
    };
    let part = PartWriter::new(out, &label, inputs.len()).map_err(Error::Output)?;
    let sources = pieces.iter().map(|(file, span)| inputs[*file].source(span.clone())).collect();
    let mut sink = ShardSink { part, observer, inputs, pieces, is_in_first_piece: true, earlier: None };
    match batch::run(sources, &Options { partial: true, ..options.clone() }, &mut sink) {
        Ok(summary) => sink.part.finish(&summary).map(|()| summary).map_err(Error::Output),
        Err(Error::Input(error)) => Err(Error::Input(sink.in_whole_dataset(&error).into())),
        Err(error) => Err(error),
    }
}

/// Returns the file's length for the purpose of splitting the input into shards. If there are several files,
/// an empty one counts as one byte, so that some shard is responsible for it.
fn weight(input: &Input, all: &[Input]) -> u64 {
    input.length.unwrap_or(0).max(u64::from(all.len() > 1))
}

/// Finds the files that a shard must read, given its byte `range` in the concatenated inputs. Returns each
/// file's index in `inputs`, and the span of that file to solve.
fn pieces(inputs: &[Input], range: &Range<u64>) -> Result<Vec<(usize, Span)>, Error> {
    if inputs.len() == 1 {
        return Ok(vec![(0, Span::Bytes(range.clone()))]);
    }
    let mut pieces = Vec::new();
    let mut end = 0;
    for (file, input) in inputs.iter().enumerate() {
        let start = end;
        let length = weight(input, inputs);
        end += length;
        let own = range.start.clamp(start, end) - start..range.end.clamp(start, end) - start;
        if own.is_empty() {
            continue;
        } else if own != (0..length) && input.is_splittable()? {
            pieces.push((file, Span::Bytes(own)));
        } else if own.start == 0 {
            pieces.push((file, Span::Whole));
        }
    }
    Ok(pieces)
}

struct ShardSink<'a, W: Write, O> {
    part: PartWriter<W>,
    observer: &'a mut O,
    inputs: &'a [Input],
    pieces: Vec<(usize, Span)>,
    is_in_first_piece: bool,
    /// The offsets that convert this shard's line and case numbers to those of the whole dataset: the lines
    /// before the shard in its first file, and all cases before the shard. Counting them requires reading the
    /// earlier input, so it is done only when an error must be reported.
    earlier: Option<Extent>,
}

impl<W: Write, O> ShardSink<'_, W, O> {
    fn in_whole_dataset(&mut self, error: &InputError) -> InputError {
        let Extent { lines, cases } = *self.earlier.get_or_insert_with(|| {
            let Some((file, span)) = self.pieces.first() else { return Extent::default() };
            let in_file = match span {
                Span::Bytes(range) => files::measure(self.inputs[*file].source(Span::Bytes(0..range.start))),
                _ => Extent::default(),
            };
            let in_files =
                self.inputs[..*file].iter().map(|input| files::measure(input.source(Span::Whole)).cases);
            Extent { cases: in_file.cases + in_files.sum::<u64>(), ..in_file }
        });
        let mut error = error.clone();
        error.fault.line += if self.is_in_first_piece { lines } else { 0 };
        error.case = error.case.map(|case| case + cases);
        error
    }
}

impl<W: Write + Send, O: Sink> Sink for ShardSink<'_, W, O> {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        self.part.answer(answer)
    }

    fn formatter(&self) -> Option<Box<dyn Formatter>> {
        Some(Box::new(PartLines))
    }

    fn text(&mut self, text: &[u8]) -> io::Result<()> {
        self.part.lines(text)
    }

    fn fault(&mut self, error: &InputError, replaces: Option<Place>) -> io::Result<()> {
        let located = self.in_whole_dataset(error);
        self.observer.fault(&located, None)?;
        replaces.map_or(Ok(()), |_| self.part.error(&error.reason()))
    }

    fn end_source(&mut self, source: usize, count: &Count) -> io::Result<()> {
        let file = self.pieces[source].0;
        self.is_in_first_piece = false;
        self.part.end_piece(file, self.inputs[file].name(), count)
    }

    fn records(&mut self, first_case: u64, records: &[Record]) {
        self.observer.records(first_case, records);
    }

    fn remark(&mut self, remark: &InputRemark) {
        self.observer.remark(remark);
    }

    fn advance(&mut self, bytes: u64) {
        self.observer.advance(bytes);
    }
}
