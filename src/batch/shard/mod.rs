//! Solves one byte range of a dataset into a part, and merges parts into the output of a whole run.

mod merge;
mod part;

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

pub use merge::merge;
use part::{DatasetId, Label, PartLines, PartWriter, Settings};
use xxhash_rust::xxh3::Xxh3;

use super::format::Format;
use super::{Answer, Formatter, Options, Sink, Summary};
use crate::Error;
use crate::input::{InputError, Map, Source, count_before};

/// The `index`-th of `count` equal byte ranges, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    fn range(self, length: u64) -> Range<u64> {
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

/// Writes the shard's part to `out`. `observer` gets what a sink would, for messages and progress.
pub fn solve(
    path: &Path,
    shard: Shard,
    format: Format,
    options: &Options,
    out: impl Write + Send,
    observer: &mut impl Sink,
) -> Result<Summary, Error> {
    let source = Source::argument(path);
    let name = source.name.clone();
    let map = source.map().map_err(|source| Error::Open { file: name.clone(), source })?;
    let range = shard.range(map.bytes.len() as u64);
    let label = Label {
        dataset: describe(path, &map),
        shard: shard.index,
        shards: shard.count,
        range: range.clone(),
        options: Settings {
            format,
            paths: options.paths,
            problem: options.problem.map(|problem| problem.to_string()),
            keep_going: options.keep_going,
        },
    };
    let range = range.start as usize..range.end as usize;
    let part = PartWriter::new(out, &label).map_err(Error::Output)?;
    let mut sink = ShardSink { part, observer, map: map.clone(), start: range.start, earlier: None };
    let options = Options { partial: true, ..options.clone() };
    match super::run(vec![Source::range(&name, map, range)], &options, &mut sink) {
        Ok(summary) => sink.part.finish(&summary).map(|()| summary).map_err(Error::Output),
        Err(Error::Input(error)) => Err(Error::Input(sink.in_whole_file(&error).into())),
        Err(error) => Err(error),
    }
}

/// A shard may not read the whole file, so a large one is known by evenly spread samples.
fn describe(path: &Path, map: &Map) -> DatasetId {
    const SAMPLES: usize = 64;
    const SAMPLE: usize = 16 << 10;
    let text = &map.bytes[..];
    let mut hash = Xxh3::new();
    let sampled = text.len() > SAMPLES * SAMPLE;
    if sampled {
        for sample in 0..SAMPLES as u64 {
            let start = ((text.len() - SAMPLE) as u64 * sample / (SAMPLES as u64 - 1)) as usize;
            hash.update(&text[start..][..SAMPLE]);
            map.release(start..start + SAMPLE);
        }
    } else {
        hash.update(text);
    }
    let modified = || path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok();
    DatasetId {
        name: path.file_name().unwrap_or_default().to_string_lossy().into(),
        bytes: text.len() as u64,
        fingerprint: format!("{:016x}", hash.digest()),
        modified: modified().filter(|_| sampled).map(|since| since.as_secs()),
    }
}

struct ShardSink<'a, W: Write, O> {
    part: PartWriter<W>,
    observer: &'a mut O,
    map: Arc<Map>,
    start: usize,
    /// The lines and cases before the shard. Counting them means reading them, so it waits for an error.
    earlier: Option<(u64, u64)>,
}

impl<W: Write, O> ShardSink<'_, W, O> {
    fn in_whole_file(&mut self, error: &InputError) -> InputError {
        let (lines, cases) = *self.earlier.get_or_insert_with(|| count_before(&self.map, self.start));
        let mut error = error.clone();
        error.fault.line += lines;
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

    fn fault(&mut self, error: &InputError, replaces: Option<u64>) -> io::Result<()> {
        if replaces.is_some() {
            self.part.error(&error.fault.cause.to_string())?;
        }
        let error = self.in_whole_file(error);
        self.observer.fault(&error, None)
    }

    fn note(&mut self, note: &str) {
        self.observer.note(note);
    }

    fn advance(&mut self, bytes: u64) {
        self.observer.advance(bytes);
    }
}
