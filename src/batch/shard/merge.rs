//! Joins parts. All of them are checked, and their count lines too, before the first answer is written.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::part::{Entry, Label, PartReader, Piece, Tally};
use crate::batch::format::Printer;
use crate::batch::{Answer, Sink};
use crate::input::{Cause, DeclaredCount, Fault, InputError, Place};

struct Part<'a> {
    path: &'a Path,
    label: Label,
    /// `None` if the part is not whole.
    tally: Option<Tally>,
    pieces: Vec<Piece>,
}

/// Writes what an unsharded run would have, and gives the number of faults that it went on after.
pub fn merge(paths: &[PathBuf], out: impl Write + Send, mut tell: impl FnMut(&str)) -> anyhow::Result<u64> {
    let parts = complete_set(paths)?;
    let label = &parts[0].0.label;
    if parts.iter().any(|(part, _)| part.label.dataset.modified != label.dataset.modified) {
        tell(
            "warning: the parts saw different modification times; they fit only if the dataset was copied, not edited",
        );
    }
    let mut faults: u64 = parts.iter().map(|(_, tally)| tally.faults).sum();
    if faults > 0 {
        tell(&format!("error: the shards went on after {faults} faults, which their own messages describe"));
    }
    let pieces: Vec<&Piece> = parts.iter().flat_map(|(part, _)| &part.pieces).collect();
    let (mut errors, mut names, mut counts) = (Vec::new(), Vec::new(), Vec::new());
    let mut earlier = 0;
    for file in pieces.chunk_by(|one, next| one.file == next.file) {
        let (name, tallies) = (&file[0].name, file.iter().map(|piece| &piece.tally));
        let cases = tallies.clone().map(|tally| tally.cases).sum::<u64>();
        errors.extend(count_errors(&name.escape_debug().to_string(), earlier, tallies));
        earlier += cases;
        names.push(name.clone());
        counts.push(cases);
    }
    for error in errors {
        if !label.options.keep_going {
            return Err(error.into());
        }
        tell(&format!("error: {error}"));
        faults += 1;
    }

    let mut printer = Printer::new(out, &label.options, names.into_iter());
    let in_files = counts
        .into_iter()
        .enumerate()
        .flat_map(|(source, cases)| (1..=cases).map(move |case| (source, case)));
    let mut places =
        (1..).zip(in_files).map(|(case, (source, case_in_file))| Place { source, case, case_in_file });
    for (part, _) in &parts {
        let unreadable = || format!("cannot read {}", part.path.display());
        let mut reader = PartReader::open(part.path).with_context(unreadable)?;
        loop {
            let mut next_place = || places.next().with_context(unreadable);
            let written = match reader.next().with_context(unreadable)? {
                Entry::Answer(answer) => {
                    next_place().map(|place| printer.answer(&Answer { case: place.case, place, ..answer }))?
                }
                Entry::Error(cause) => printer.error(next_place()?, &cause),
                Entry::Piece(_) => continue,
                Entry::End(_) => break,
            };
            written.context("cannot write the answers")?;
        }
    }
    printer.flush().context("cannot write the answers")?;
    Ok(faults)
}

/// One whole part for each shard, in order, or all that stands in the way.
fn complete_set(paths: &[PathBuf]) -> anyhow::Result<Vec<(Part<'_>, Tally)>> {
    let mut complaints = Vec::new();
    let mut parts = Vec::new();
    for path in paths {
        match inspect(path) {
            Ok(part) => parts.push(part),
            Err(error) => complaints.push(format!("{}: {error}", path.display())),
        }
    }
    // The run is the one that most parts belong to, and among equals the one named first.
    let company = |part: &&Part<'_>| {
        parts.iter().filter(|other| difference(&part.label, &other.label).is_none()).count()
    };
    let Some(run) = parts.iter().rev().max_by_key(company).map(|part| part.label.clone()) else {
        bail!("no part can be merged:\n  {}", complaints.join("\n  "));
    };

    let mut whole = BTreeMap::<u32, (Part<'_>, Tally)>::new();
    for part in parts {
        let (path, shard) = (part.path.display(), part.label.shard);
        if let Some(difference) = difference(&run, &part.label) {
            complaints.push(format!("{path}: a foreign part: it has {difference} than the others"));
        } else if let Some((first, _)) = whole.get(&shard) {
            complaints
                .push(format!("{path}: shard {shard} is repeated; {} holds it too", first.path.display()));
        } else if let Some(tally) = part.tally {
            whole.insert(shard, (part, tally));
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
    let (mut reader, mut pieces) = (PartReader::open(path)?, Vec::new());
    let tally = loop {
        match reader.next() {
            Ok(Entry::End(tally)) => break Some(tally),
            Ok(Entry::Piece(piece)) => pieces.push(piece),
            Ok(_) => {}
            Err(error) if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::InvalidData) => {
                break None;
            }
            Err(error) => return Err(error),
        }
    };
    let name = reader.label.dataset.name.clone();
    pieces.extend(tally.filter(|_| !reader.has_pieces).map(|tally| Piece { file: 0, name, tally }));
    Ok(Part { path, label: reader.label, tally, pieces })
}

fn difference(one: &Label, other: &Label) -> Option<&'static str> {
    if (one.dataset.bytes, &one.dataset.fingerprint) != (other.dataset.bytes, &other.dataset.fingerprint) {
        Some("another dataset")
    } else if one.shards != other.shards {
        Some("another number of shards")
    } else {
        (one.options != other.options).then_some("other options")
    }
}

/// The numbers below `count` that are not among the ascending `present`, as `sbatch --array` takes them.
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

/// The count lines that no single shard could judge, because their cases run on into later ones. So many
/// cases come `earlier` than the file.
fn count_errors<'a>(file: &str, earlier: u64, tallies: impl Iterator<Item = &'a Tally>) -> Vec<InputError> {
    let mut errors = Vec::new();
    let mut open: Option<DeclaredCount> = None;
    let (mut lines, mut cases) = (0, earlier);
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
        errors.push(InputError {
            file: file.into(),
            case: None,
            fault: Fault::of_line(0, "", Cause::NoCase),
        });
    }
    errors
}
