//! The datasets of a run, each with its reference answers.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::Request;
use super::answers::Answers;
use super::build::hash_file;
use crate::batch::{self, Answer, Options, Sink, Summary};
use crate::dataset::{SUITE, Standard};
use crate::input::{Cause, Source};
use crate::record::{Dataset, plain_text};
use crate::solver::{self, AUTO, TEXTBOOK};

/// The default matrix has many variants and a minute for them, so it takes this share of the suite.
const DEFAULT_MATRIX_SCALE: f64 = 0.1;

pub struct Workload {
    pub dataset: Dataset,
    pub path: PathBuf,
    /// From the textbook engine.
    pub answers: Answers,
    /// How long that took on one thread.
    pub effort: Duration,
}

/// Solves the request's files, or the standard suite after writing it into `scratch`.
pub fn prepare(request: &Request, scratch: &Path) -> Result<Vec<Workload>> {
    let mut paths = request.files.clone();
    if paths.is_empty() {
        let scale = request.scale.unwrap_or(if request.is_default() { DEFAULT_MATRIX_SCALE } else { 1.0 });
        paths = SUITE.iter().map(|standard| generate(standard, scale, scratch)).collect::<Result<_>>()?;
    }
    for path in &paths {
        let is_file = path != Path::new("-")
            && path.metadata().with_context(|| format!("cannot read {}", path.display()))?.is_file();
        ensure!(is_file, "{} is not a file; bench has to read its datasets many times", path.display());
    }
    paths.iter().zip(names(&paths)).map(|(path, name)| Workload::new(path, name)).collect()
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

/// The files' names, numbered where they repeat.
fn names(paths: &[PathBuf]) -> Vec<String> {
    let mut names = Vec::new();
    for path in paths {
        let name = plain_text(&path.file_name().unwrap_or_default().to_string_lossy());
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let free = [name.clone()].into_iter().chain(numbered).find(|name| !names.contains(name));
        names.extend(free);
    }
    names
}

impl Workload {
    fn new(path: &Path, name: String) -> Result<Self> {
        let (mut answers, began) = (Answers::default(), Instant::now());
        let summary = solve(path, TEXTBOOK, &mut |answer: &Answer<'_>| {
            answers.push(answer.moves);
            Ok(())
        })?;
        let effort = began.elapsed() * summary.threads as u32;
        ensure!(summary.cases > 0, "{} holds no case to measure", path.display());
        let (hash, bytes) = (hash_file(path)?, path.metadata()?.len());
        let dataset = Dataset { name, hash, bytes, cases: summary.cases, cells: summary.cells };
        Ok(Self { dataset, path: std::path::absolute(path)?, answers, effort })
    }

    /// Whether the engine takes every case. A specialist only says so when it meets one.
    pub fn suits(&self, engine: &'static str) -> bool {
        let is_unsuited = |error| matches!(error, batch::Error::Input(input) if matches!(input.fault.cause, Cause::Unsuited { .. }));
        [AUTO, TEXTBOOK].contains(&engine)
            || !solve(&self.path, engine, &mut |_: &Answer<'_>| Ok(())).is_err_and(is_unsuited)
    }

    pub fn can_be_mapped(&self) -> bool {
        Source::file(&self.path).map().is_ok()
    }
}

fn solve(path: &Path, engine: &'static str, sink: &mut impl Sink) -> Result<Summary, batch::Error> {
    let options = Options { variant: solver::Variant { engine, ..Default::default() }, ..Default::default() };
    batch::run(vec![Source::file(path)], &options, sink)
}
