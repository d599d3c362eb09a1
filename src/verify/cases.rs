//! A dataset's cases with their boards and their proven answers.

use std::ops::ControlFlow;

use anyhow::Result;
use gridrush_engines::{Board, Ends, Problem};

use super::{Finding, cross_check};
use crate::files::{self, Read, ReadObserver};
use crate::input::Source;
use crate::threads;

/// A bundle has about this many cells for each thread that will examine it.
const CELLS_PER_THREAD: usize = 2 << 20;

#[derive(Clone, Debug)]
pub struct SolvedCase {
    /// Its number in the dataset, from 1.
    pub number: u64,
    pub problem: Problem,
    pub board: Board,
    /// A scenario whose ends are not apart needs no search, and no program is given it.
    pub ends: Ends,
    pub moves: Option<u32>,
}

impl SolvedCase {
    /// The answer as a judge writes it.
    pub fn answer(&self) -> i64 {
        self.moves.map_or(-1, i64::from)
    }

    pub fn is_answered_by(&self, word: &str) -> bool {
        word == self.answer().to_string()
    }
}

/// Proves the cases' answers a bundle at a time, and shows each case to `check` until there is a finding.
pub fn examine(
    source: Source,
    problem: Option<Problem>,
    observer: &dyn ReadObserver,
    mut check: impl FnMut(&SolvedCase) -> Result<Option<Finding>>,
) -> Result<Option<Finding>> {
    let pool = threads::pool()?;
    let mut settle = |bundle: &mut Vec<SolvedCase>| match pool.install(|| cross_check::solve(bundle)) {
        Some(finding) => Ok(Some(finding)),
        None => bundle.drain(..).find_map(|case| check(&case).transpose()).transpose(),
    };
    let mut bundle = Vec::new();
    let mut cells = 0;
    let read =
        files::read_cases(source, problem, observer, |files::Case { number, problem, grid, ends }| {
            bundle.push(SolvedCase { number, problem, board: grid.into(), ends, moves: None });
            cells += grid.area() + size_of::<SolvedCase>();
            if cells < CELLS_PER_THREAD * pool.current_num_threads() {
                return ControlFlow::Continue(());
            }
            cells = 0;
            settle(&mut bundle).transpose().map_or(ControlFlow::Continue(()), ControlFlow::Break)
        })?;
    match read {
        Read::Stopped(finding) => finding.map(Some),
        Read::Whole { .. } => settle(&mut bundle),
    }
}
