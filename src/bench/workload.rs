//! The datasets of a run, each with its reference answers.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use gridrush_engines::{AUTO, Scratch, TEXTBOOK, Variant};
use gridrush_harness::measure::{Expected, Workload, hash_file};
use gridrush_harness::record::{DatasetInfo, plain_text};

use super::Request;
use crate::batch::format::{Printer, Settings};
use crate::batch::{self, Options, Sink};
use crate::dataset::{JudgesText, SUITE, Standard};
use crate::input::{self, Read, Source, Unobserved};

/// The default matrix has many variants and a minute for them, so it takes this share of the suite.
const DEFAULT_MATRIX_SCALE: f64 = 0.1;

/// Solves the request's files, or the standard suite after writing it into `scratch`. With contenders, all programs get
/// the judge's text of each file, which lasts as long as the second result.
pub fn prepare(
    request: &Request,
    scratch: &Path,
    mut note: impl FnMut(&str),
) -> Result<(Vec<Workload>, Vec<JudgesText>)> {
    let mut paths = request.files.clone();
    if paths.is_empty() {
        let scale = request.scale.unwrap_or(if request.is_default() { DEFAULT_MATRIX_SCALE } else { 1.0 });
        paths = SUITE.iter().map(|standard| generate(standard, scale, scratch)).collect::<Result<_>>()?;
    }
    paths.iter().try_for_each(|path| ensure_file(path))?;
    let names = numbered(paths.iter().map(|path| file_name(path)));
    let mut texts = Vec::new();
    for (path, name) in paths.iter_mut().zip(&names).filter(|_| !request.contenders.is_empty()) {
        let text = JudgesText::of(path, None)?;
        if text.is_copy() {
            note(&format!("all programs read a copy of {name} as plain text in the judge's format"));
        }
        *path = text.path.clone();
        texts.push(text);
    }
    Ok((paths.iter().zip(names).map(|(path, name)| solve(path, name)).collect::<Result<_>>()?, texts))
}

pub fn ensure_file(path: &Path) -> Result<()> {
    let is_file = path != Path::new("-")
        && path.metadata().with_context(|| format!("cannot read {}", path.display()))?.is_file();
    ensure!(is_file, "{} is not a file, and has to be read many times", path.display());
    Ok(())
}

fn generate(standard: &Standard, scale: f64, folder: &Path) -> Result<PathBuf> {
    // A second case gives a second thread something to do.
    let scaled = Standard { cases: (standard.cases as f64 * scale).round().max(2.0) as u64, ..*standard };
    let path = folder.join(standard.family);
    let write = || {
        let mut file = BufWriter::new(File::create(&path)?);
        scaled.write(&mut file)?;
        file.flush()
    };
    write().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}

pub fn file_name(path: &Path) -> String {
    plain_text(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// The names, numbered where they repeat.
pub fn numbered(wanted: impl Iterator<Item = String>) -> Vec<String> {
    let mut names = Vec::new();
    for name in wanted {
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let free = [name.clone()].into_iter().chain(numbered).find(|name| !names.contains(name));
        names.extend(free);
    }
    names
}

/// The reference answers are those of the textbook engine.
fn solve(path: &Path, name: String) -> Result<Workload> {
    let (mut answers, began) = (Vec::new(), Instant::now());
    let options =
        Options { variant: Variant { engine: TEXTBOOK, ..Variant::default() }, ..Options::default() };
    let mut printer = Printer::new(&mut answers, &Settings::PLAIN, std::iter::empty());
    let summary = batch::run(vec![Source::file(path)], &options, &mut printer)?;
    printer.flush()?;
    let reference_time = began.elapsed() * summary.workers.threads as u32;
    ensure!(summary.cases > 0, "{} holds no case to measure", path.display());
    let (hash, bytes) = (hash_file(path)?, path.metadata()?.len());
    let dataset = DatasetInfo { name, hash, bytes, cases: Some(summary.cases), cells: Some(summary.cells) };
    Ok(Workload {
        dataset,
        path: Some(std::path::absolute(path)?),
        expected: Expected::Answers(String::from_utf8(answers)?),
        reference_time: Some(reference_time),
    })
}

/// Whether the engine takes every case. A specialist only says so when it is shown one.
pub fn suits(path: &Path, engine: &'static str) -> bool {
    let mut scratch = Scratch::new(Variant { engine, ..Variant::default() });
    let load = |case: input::Case<'_>| match scratch.prepare(case.problem, case.grid) {
        Ok(_) => ControlFlow::Continue(()),
        Err(_) => ControlFlow::Break(()),
    };
    [AUTO, TEXTBOOK].contains(&engine)
        || !matches!(input::read_cases(Source::file(path), None, &Unobserved, load), Ok(Read::Stopped(())))
}

pub fn can_be_mapped(path: &Path) -> bool {
    Source::file(path).map().is_ok()
}
