//! A dataset's cases with their boards, read and answered just as `solve` does it.

use std::io;
use std::sync::mpsc::{SyncSender, sync_channel};

use anyhow::{Result, bail};

use crate::batch::{self, Answer, Options, Sink};
use crate::grid::Board;
use crate::input::Source;
use crate::solver::Problem;

/// A bundle has about this many cells for each thread that will examine it.
const CELLS_PER_THREAD: usize = 2 << 20;

#[derive(Clone, Debug)]
pub struct Case {
    /// From 1.
    pub number: u64,
    pub problem: Problem,
    pub board: Board,
    pub moves: Option<u32>,
}

impl Case {
    fn of(answer: &Answer<'_>) -> Self {
        let board = answer.board.expect("boards were asked for").clone();
        Self { number: answer.case, problem: answer.problem, board, moves: answer.moves }
    }

    /// The answer as a judge writes it.
    pub fn answer(&self) -> i64 {
        self.moves.map_or(-1, i64::from)
    }
}

/// Hears how the reading goes.
pub trait Observer: Sync {
    fn advance(&self, bytes: u64);

    fn note(&self, note: &str);
}

pub fn with_boards() -> Options {
    Options { boards: true, ..Options::default() }
}

/// Reads no further than the case with this number.
pub fn find_case(source: Source, number: u64) -> Result<Case> {
    let (name, mut found) = (source.name.clone(), None);
    let run = batch::run(vec![source], &with_boards(), &mut |answer: &Answer<'_>| {
        if answer.case < number {
            return Ok(());
        }
        found = Some(Case::of(answer));
        Err(io::Error::other("the case is found"))
    });
    match found {
        Some(case) => Ok(case),
        None => bail!("there is no case {number}: {name} has only {}", run?.cases),
    }
}

/// Shows the cases to `look` a bundle at a time, while the next is being read, until it finds something.
pub fn search<T>(
    source: Source,
    observer: &dyn Observer,
    mut look: impl FnMut(&[Case]) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let (sender, bundles) = sync_channel(0);
    std::thread::scope(|scope| {
        let reader = scope.spawn(move || {
            let mut bundler = Bundler { sender, observer, cases: Vec::new(), cells: 0 };
            let summary = batch::run(vec![source], &with_boards(), &mut bundler)?;
            bundler.send().map(|()| summary).map_err(batch::Error::Output)
        });
        // Leaving this loop early hangs up on the reader, which stops it.
        for bundle in bundles {
            if let Some(found) = look(&bundle)? {
                return Ok(Some(found));
            }
        }
        reader.join().expect("the reader panicked")?;
        Ok(None)
    })
}

struct Bundler<'a> {
    sender: SyncSender<Vec<Case>>,
    observer: &'a dyn Observer,
    cases: Vec<Case>,
    cells: usize,
}

impl Bundler<'_> {
    fn send(&mut self) -> io::Result<()> {
        self.cells = 0;
        self.sender.send(std::mem::take(&mut self.cases)).map_err(|_| io::Error::other("the search is over"))
    }
}

impl Sink for Bundler<'_> {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        self.cases.push(Case::of(answer));
        self.cells += answer.rows * answer.cols + size_of::<Case>();
        if self.cells < CELLS_PER_THREAD * rayon::current_num_threads() { Ok(()) } else { self.send() }
    }

    fn note(&mut self, note: &str) {
        self.observer.note(note);
    }

    fn advance(&mut self, bytes: u64) {
        self.observer.advance(bytes);
    }
}
