//! Prepares the datasets of a run, and computes the reference answers for each.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use gridrush_engines::{AUTO, Ends, Layout, Scratch, TEXTBOOK, Variant};
use gridrush_harness::measure::{Expected, Workload, hash_file};
use gridrush_harness::record::{DatasetInfo, plain_text};

use super::glossary::Shapes;
use super::{Request, generated};
use crate::batch::{self, Options, Sink};
use crate::dataset::{JudgesText, write_for_judge};
use crate::files::{self, Read, Unobserved};
use crate::input::Source;
use crate::solve::format::{FormatSettings, Printer};

/// Cachegrind slows a program down about fifty times, so it gets only an excerpt of each dataset. The excerpt
/// is sized to take the reference engine about this long without cachegrind.
const EXCERPT_TIME: Duration = Duration::from_millis(30);

/// Computes the reference answers for the request's files. If there are no files, first generates datasets in
/// `scratch`, with enough cases for `threads` threads.
///
/// If the run includes external programs, every program reads the datasets as plain text in the contest's
/// input format, which may require temporary copies. Those copies exist until the returned `JudgesText`
/// values are dropped.
pub fn prepare(
    request: &Request,
    threads: usize,
    scratch: &Path,
    mut note: impl FnMut(&str),
) -> Result<(Vec<Workload>, Vec<JudgesText>)> {
    let mut files: Vec<_> = request.files.iter().map(|path| (path.clone(), None)).collect();
    if files.is_empty() {
        files = generated::write(request, threads, scratch)?;
    }
    files.iter().try_for_each(|(path, _)| ensure_file(path))?;
    let names = numbered(files.iter().map(|(path, _)| file_name(path)));
    let mut workloads = Vec::new();
    let mut texts = Vec::new();
    for ((mut path, side), name) in files.into_iter().zip(names) {
        if !request.contenders.is_empty() {
            let text = JudgesText::of(&path, None)?;
            if text.is_copy() {
                note(&format!("all programs read a copy of {name} as plain text in the judge's format"));
            }
            path = text.path.clone();
            texts.push(text);
        }
        let mut workload = solve(&path, name, side)?;
        if request.explains {
            workload.excerpt =
                Some(write_excerpt(&path, &workload, scratch.join(format!("excerpt-{}", workloads.len())))?);
        }
        workloads.push(workload);
    }
    Ok((workloads, texts))
}

/// Writes the first cases of `dataset` (at least one) to the file `excerpt`, and returns that path.
fn write_excerpt(dataset: &Path, workload: &Workload, excerpt: PathBuf) -> Result<PathBuf> {
    let share = EXCERPT_TIME.div_duration_f64(workload.reference_time.unwrap_or_default()).min(1.0);
    // Round up to a power of two, so that a resumed run gets the same excerpt unless the machine's speed has
    // changed a lot.
    let wanted = ((workload.dataset.cases.unwrap_or(1) as f64 * share) as u64).next_power_of_two();
    let mut text = Vec::new();
    files::read_cases(Source::file(dataset), None, &Unobserved, |case| {
        if case.ends == Ends::Apart {
            write_for_judge(case.problem, case.grid, &mut text).expect("a vector takes all that is written");
        }
        if case.number >= wanted && !text.is_empty() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    std::fs::write(&excerpt, text)
        .with_context(|| format!("cannot write {}", excerpt.display()))
        .map(|()| excerpt)
}

pub fn ensure_file(path: &Path) -> Result<()> {
    let is_file = path != Path::new("-")
        && path.metadata().with_context(|| format!("cannot read {}", path.display()))?.is_file();
    ensure!(is_file, "{} is not a file, and has to be read many times", path.display());
    Ok(())
}

pub fn file_name(path: &Path) -> String {
    plain_text(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Makes names unique by appending ` (2)`, ` (3)` and so on to duplicates.
pub fn numbered(wanted: impl Iterator<Item = String>) -> Vec<String> {
    let mut names = Vec::new();
    for name in wanted {
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let free = [name.clone()].into_iter().chain(numbered).find(|name| !names.contains(name));
        names.extend(free);
    }
    names
}

/// Builds a `Workload` by solving the dataset with the `textbook` engine, which provides the reference
/// answers and the reference time. That time is the wall-clock time multiplied by the number of threads.
fn solve(path: &Path, name: String, side: Option<u32>) -> Result<Workload> {
    let mut answers = Vec::new();
    let began = Instant::now();
    let options =
        Options { variant: Variant { engine: TEXTBOOK, ..Variant::default() }, ..Options::default() };
    let mut printer = Printer::new(&mut answers, &FormatSettings::PLAIN, std::iter::empty());
    let summary = batch::run(vec![Source::file(path)], &options, &mut printer)?;
    printer.flush()?;
    let reference_time = began.elapsed() * summary.workers.threads as u32;
    ensure!(summary.cases > 0, "{} holds no case to measure", path.display());
    let hash = hash_file(path)?;
    let bytes = path.metadata()?.len();
    let dataset =
        DatasetInfo { name, hash, bytes, cases: Some(summary.cases), units: Some(summary.cells), size: side };
    Ok(Workload {
        dataset,
        excerpt: None,
        path: Some(std::path::absolute(path)?),
        expected: Expected::Answers(String::from_utf8(answers)?),
        reference_time: Some(reference_time),
    })
}

pub fn shapes(path: &Path) -> Option<Shapes> {
    let mut shapes: Option<Shapes> = None;
    let order = |&(rows, cols): &(usize, usize)| (rows * cols, rows);
    let look = |case: files::Case<'_>| {
        let shape = (case.grid.rows(), case.grid.cols());
        let [smallest, largest] = shapes.unwrap_or([shape; 2]);
        shapes =
            Some([std::cmp::min_by_key(smallest, shape, order), std::cmp::max_by_key(largest, shape, order)]);
        ControlFlow::<()>::Continue(())
    };
    files::read_cases(Source::file(path), None, &Unobserved, look).ok()?;
    shapes
}

/// Returns whether `engine` supports every case in the dataset. For a specialised engine, the only way to
/// find out is to load each case.
pub fn suits(path: &Path, engine: &'static str) -> bool {
    let mut scratch = Scratch::new(Variant { engine, ..Variant::default() });
    let load = |case: files::Case<'_>| match scratch.prepare(case.problem, case.grid) {
        Ok(_) => ControlFlow::Continue(()),
        Err(_) => ControlFlow::Break(()),
    };
    [AUTO, TEXTBOOK].contains(&engine)
        || !matches!(files::read_cases(Source::file(path), None, &Unobserved, load), Ok(Read::Stopped(())))
}

/// Returns whether `layout` applies to any case in the dataset.
pub fn is_affected_by(path: &Path, layout: Layout) -> bool {
    let look = |case: files::Case<'_>| match layout.applies_to(case.problem) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    matches!(files::read_cases(Source::file(path), None, &Unobserved, look), Ok(Read::Stopped(())))
}

pub fn can_be_mapped(path: &Path) -> bool {
    files::map_plain(path).is_some()
}
