//! Merges the part files of a sharded run into one output. All parts, and the dataset's count lines, are
//! validated before the first answer is written.
//!
//! A sharded run splits a dataset into byte ranges (shards), and writes each shard's answers to a part file.
//! A part's first line, its label, identifies the dataset, the shard and the options. A count line declares
//! how many cases follow it.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::part::{PartLabel, PartLine, PartPiece, PartReader, Tally};
use crate::batch::{Answer, Sink};
use crate::input::{Cause, DeclaredCount, Fault, InputError, Place};
use crate::solve::format::{Format, Printer};

struct Part<'a> {
    path: &'a Path,
    label: PartLabel,
    /// The totals from the end of the part, or `None` if the part is truncated or damaged.
    tally: Option<Tally>,
    pieces: Vec<PartPiece>,
}

/// A complete set of parts that have been checked.
pub struct Merge<'a> {
    parts: Vec<Part<'a>>,
    /// The name and the number of cases of each input file.
    files: Vec<(String, u64)>,
    /// The number of input errors that the run continued past under `--keep-going`.
    pub faults: u64,
}

impl<'a> Merge<'a> {
    /// Reads and validates all parts. `tell` is called with each warning, and with each error that
    /// `--keep-going` makes non-fatal.
    pub fn check(paths: &'a [PathBuf], mut tell: impl FnMut(&str)) -> anyhow::Result<Self> {
        let parts = complete_set(paths)?;
        let label = &parts[0].label;
        if parts.iter().any(|part| part.label.dataset.modified != label.dataset.modified) {
            tell(
                "warning: the parts saw different modification times; they fit only if the dataset was copied, not edited",
            );
        }
        if parts.iter().any(|part| part.label.engine != label.engine) {
            tell(
                "warning: some parts are of an older release and name no engine; their paths may differ from one run's",
            );
        }
        let mut faults: u64 = parts.iter().filter_map(|part| part.tally).map(|tally| tally.faults).sum();
        if faults > 0 {
            tell(&format!(
                "error: the shards went on after {faults} faults, which their own messages describe"
            ));
        }
        let pieces: Vec<&PartPiece> = parts.iter().flat_map(|part| &part.pieces).collect();
        let mut files = Vec::new();
        let mut earlier = 0;
        for file in pieces.chunk_by(|one, next| one.file == next.file) {
            let name = &file[0].name;
            let tallies = file.iter().map(|piece| &piece.tally);
            for error in count_errors(&name.escape_debug().to_string(), earlier, tallies.clone()) {
                if !label.options.keep_going {
                    return Err(error.into());
                }
                tell(&format!("error: {error}"));
                faults += 1;
            }
            let cases = tallies.map(|tally| tally.cases).sum::<u64>();
            earlier += cases;
            files.push((name.clone(), cases));
        }
        Ok(Self { parts, files, faults })
    }

    pub fn format(&self) -> Format {
        self.parts[0].label.options.format
    }

    /// Writes the same output that an unsharded run would have written.
    pub fn write(&self, out: impl Write + Send) -> anyhow::Result<()> {
        let names = self.files.iter().map(|(name, _)| name.clone());
        let mut printer = Printer::new(out, &self.parts[0].label.options, names);
        let in_files = self
            .files
            .iter()
            .enumerate()
            .flat_map(|(source, &(_, cases))| (1..=cases).map(move |case| (source, case)));
        let mut places =
            (1..).zip(in_files).map(|(case, (source, case_in_file))| Place { source, case, case_in_file });
        for part in &self.parts {
            let unreadable = || format!("cannot read {}", part.path.display());
            let mut reader = PartReader::open(part.path).with_context(unreadable)?;
            loop {
                let mut next_place = || places.next().with_context(unreadable);
                let written = match reader.next().with_context(unreadable)? {
                    PartLine::Answer(answer) => next_place()
                        .map(|place| printer.answer(&Answer { case: place.case, place, ..answer }))?,
                    PartLine::Error(cause) => printer.error(next_place()?, &cause),
                    PartLine::Piece(_) => continue,
                    PartLine::End(_) => break,
                };
                written.context("cannot write the answers")?;
            }
        }
        printer.flush().context("cannot write the answers")
    }
}

/// Returns exactly one complete part per shard, in shard order, or an error that lists every problem found.
fn complete_set(paths: &[PathBuf]) -> anyhow::Result<Vec<Part<'_>>> {
    let mut complaints = Vec::new();
    let mut parts = Vec::new();
    for path in paths {
        match inspect(path) {
            Ok(part) => parts.push(part),
            Err(error) => complaints.push(format!("{}: {error}", path.display())),
        }
    }
    // Use the label that most parts agree with as the reference. In a tie, prefer the part that was listed
    // first.
    let company = |part: &&Part<'_>| {
        parts.iter().filter(|other| difference(&part.label, &other.label).is_none()).count()
    };
    let Some(mut run) = parts.iter().rev().max_by_key(company).map(|part| part.label.clone()) else {
        bail!("no part can be merged:\n  {}", complaints.join("\n  "));
    };
    if run.engine.is_none() {
        // A part from an older release names no engine, and so matches any. Take the engine from a newer
        // part, so that parts from different engines are still detected.
        let fitting = parts.iter().filter(|part| difference(&run, &part.label).is_none());
        run.engine = fitting.filter_map(|part| part.label.engine.clone()).next();
    }

    let mut whole = BTreeMap::<u32, Part<'_>>::new();
    for part in parts {
        let path = part.path.display();
        let shard = part.label.shard;
        if let Some(difference) = difference(&run, &part.label) {
            complaints.push(format!("{path}: a foreign part: it has {difference} than the others"));
        } else if let Some(first) = whole.get(&shard) {
            complaints
                .push(format!("{path}: shard {shard} is repeated; {} holds it too", first.path.display()));
        } else if part.tally.is_some() {
            whole.insert(shard, part);
        } else {
            complaints.push(format!("{path}: shard {shard} is cut off or damaged"));
        }
    }
    if whole.len() < run.shards as usize {
        complaints
            .push(format!("missing; run these shards again: {}", gaps(whole.keys().copied(), run.shards)));
    }
    if !complaints.is_empty() {
        bail!("cannot merge {} shards of {:?}:\n  {}", run.shards, run.dataset.name, complaints.join("\n  "));
    }
    Ok(whole.into_values().collect())
}

fn inspect(path: &Path) -> io::Result<Part<'_>> {
    let mut reader = PartReader::open(path)?;
    let mut pieces = Vec::new();
    let tally = loop {
        match reader.next() {
            Ok(PartLine::End(tally)) => break Some(tally),
            Ok(PartLine::Piece(piece)) => pieces.push(piece),
            Ok(_) => {}
            Err(error) if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::InvalidData) => {
                break None;
            }
            Err(error) => return Err(error),
        }
    };
    let name = reader.label.dataset.name.clone();
    pieces.extend(tally.filter(|_| !reader.has_pieces).map(|tally| PartPiece { file: 0, name, tally }));
    Ok(Part { path, label: reader.label, tally, pieces })
}

fn difference(one: &PartLabel, other: &PartLabel) -> Option<&'static str> {
    if (one.dataset.bytes, &one.dataset.fingerprint) != (other.dataset.bytes, &other.dataset.fingerprint) {
        Some("another dataset")
    } else if one.shards != other.shards {
        Some("another number of shards")
    } else if one.options != other.options {
        Some("other options")
    } else {
        let engines = one.engine.as_ref().zip(other.engine.as_ref());
        engines.is_some_and(|(one, other)| one != other).then_some("another engine or layout")
    }
}

/// Formats the shard numbers below `count` that are missing from `present`, in the syntax of `sbatch --array`
/// (such as `1,4-6`). `present` must be in ascending order.
fn gaps(present: impl Iterator<Item = u32>, count: u32) -> String {
    let mut gaps = Vec::new();
    let mut expected = 0;
    for shard in present.chain([count]) {
        match shard - expected {
            0 => {}
            1 => gaps.push(expected.to_string()),
            _ => gaps.push(format!("{expected}-{}", shard - 1)),
        }
        expected = shard.saturating_add(1);
    }
    gaps.join(",")
}

/// Checks the last count line (declared number of cases) in each shard's share of one file. The shard could
/// not check that line itself, because the counted cases may continue into later shards. `earlier` is the
/// number of cases in the preceding files.
fn count_errors<'a>(file: &str, earlier: u64, tallies: impl Iterator<Item = &'a Tally>) -> Vec<InputError> {
    let mut errors = Vec::new();
    let mut open: Option<DeclaredCount> = None;
    let mut lines = 0;
    let mut cases = earlier;
    for tally in tallies {
        open = open.map(|count| DeclaredCount { found: count.found + tally.leading_cases, ..count });
        if let Some(next) = tally.last_count() {
            errors.extend(open.and_then(|count| count.broken(file, cases + tally.leading_cases)));
            open = Some(DeclaredCount { line: lines + next.line, ..next });
        }
        lines += tally.lines;
        cases += tally.cases;
    }
    errors.extend(open.and_then(|count| count.broken(file, cases)));
    if cases == earlier && open.is_none() {
        errors.push(InputError::in_file(file.into(), Fault::of_line(0, "", Cause::NoCase)));
    }
    errors
}
