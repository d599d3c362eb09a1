//! A way in for this crate's own tests, benchmarks and fuzz target. It is no part of the public API, and
//! changes without notice.

use std::fmt::Write;
use std::io;
use std::num::NonZeroUsize;
use std::path::Path;

use crate::batch::{self, Answer, Options, Sink};
use crate::grid::Engine;
use crate::grid::layout::Layout;
use crate::input::{Arrival, Context, InputError, Reader, Source, Supply};
use crate::solver::{Problem, TEXTBOOK, Variant};

/// How a dataset reaches the pool.
pub enum Delivery<'a> {
    /// A file, cut into ranges of this many bytes.
    Mapped(&'a Path, usize),
    /// A stream that brings these chunks. An empty one is a silence.
    Chunks(Vec<Vec<u8>>),
}

/// All that a run with `--keep-going` gives, a line or a message for each answer and fault.
pub fn transcript(delivery: Delivery<'_>, engine: &'static str, threads: usize) -> String {
    let (mut source, range_size) = match delivery {
        Delivery::Mapped(path, size) => (Source::file(path), NonZeroUsize::new(size)),
        Delivery::Chunks(chunks) => (Source::supplied("", Chunks(chunks.into_iter())), None),
    };
    source.name = "dataset".into();
    let (variant, threads) = (Variant { engine, ..Variant::default() }, NonZeroUsize::new(threads));
    let options = Options { variant, threads, range_size, keep_going: true, ..Options::default() };
    let mut transcript = Transcript(String::new());
    match batch::run(vec![source], &options, &mut transcript) {
        Ok(_) => transcript.0,
        Err(error) => format!("{}{error}\n", transcript.0),
    }
}

struct Chunks(std::vec::IntoIter<Vec<u8>>);

impl Supply for Chunks {
    fn more(&mut self, text: &mut Vec<u8>) -> Arrival {
        let Some(chunk) = self.0.next() else { return Arrival::End };
        text.extend_from_slice(&chunk);
        if chunk.is_empty() { Arrival::Silence } else { Arrival::Bytes }
    }

    fn consumed(&self) -> u64 {
        0
    }
}

struct Transcript(String);

impl Sink for Transcript {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        let Answer { case, problem, rows, cols, moves, .. } = answer;
        writeln!(self.0, "{case}: {problem} {rows}x{cols} {moves:?}").map_err(io::Error::other)
    }

    fn fault(&mut self, error: &InputError, _: Option<u64>) -> io::Result<()> {
        writeln!(self.0, "{error}").map_err(io::Error::other)
    }
}

/// One engine, with one layout, to be timed without the pool around it.
pub struct Contender {
    /// The engine's name, and the layout's if it has one.
    pub name: String,
    engine: Box<dyn Engine>,
}

impl Contender {
    /// Every engine and layout for the problem that a family's name starts with.
    pub fn all_for(family: &str) -> Vec<Self> {
        let problems = Problem::ALL.into_iter().filter(|problem| family.starts_with(problem.name()));
        let engines = problems.flat_map(Problem::engines).flat_map(|kind| {
            let layouts = if kind.name == TEXTBOOK { Layout::ALL } else { &Layout::ALL[..1] };
            layouts.iter().map(|&layout| Self {
                name: if kind.name == TEXTBOOK {
                    format!("{TEXTBOOK}-{}", layout.name())
                } else {
                    kind.name.into()
                },
                engine: (kind.build)(Variant::default().level, layout),
            })
        });
        engines.collect()
    }

    /// Parses each case of a clean dataset, or gives `None` if the engine refuses one.
    pub fn parse(&mut self, text: &[u8]) -> Option<usize> {
        clean_cases(text).try_fold(0, |cases, grid| self.engine.load(grid).ok().map(|()| cases + 1))
    }

    /// Parses and solves each case, and adds up the moves.
    pub fn solve(&mut self, text: &[u8]) -> Option<u64> {
        clean_cases(text).try_fold(0, |moves, grid| {
            self.engine.load(grid).ok()?;
            Some(moves + u64::from(self.engine.search(grid).unwrap_or(0)))
        })
    }
}

/// Counts the cases of a clean dataset.
pub fn split(text: &[u8]) -> usize {
    clean_cases(text).count()
}

fn clean_cases(text: &[u8]) -> impl Iterator<Item = crate::grid::Grid<'_>> {
    let mut reader = Reader::new(text, 0, usize::MAX, Context::Top);
    if reader.clean_case().is_none() {
        reader.next();
    }
    std::iter::from_fn(move || {
        let grid;
        (grid, reader) = reader.clean_case()?;
        Some(grid)
    })
}

/// The standard suite: each family's name and its dataset.
#[cfg(feature = "cli")]
pub fn standard_suite() -> Vec<(&'static str, Vec<u8>)> {
    let generate = |standard: &crate::dataset::Standard| {
        let mut text = Vec::new();
        standard.write(&mut text).expect("a vector takes any bytes");
        (standard.family, text)
    };
    crate::dataset::SUITE.iter().map(generate).collect()
}
