//! Reads a dataset's cases, and computes a cross-checked answer for each.

use std::ops::ControlFlow;

use anyhow::Result;
use gridrush_engines::{Board, Ends, Problem};

use super::{Finding, cross_check};
use crate::files::{self, Read, ReadObserver};
use crate::input::Source;
use crate::threads;

/// Cases are cross-checked in batches of about this many cells per thread.
const CELLS_PER_THREAD: usize = 2 << 20;

#[derive(Clone, Debug)]
pub struct SolvedCase {
    /// The case's 1-based number in the dataset.
    pub number: u64,
    pub problem: Problem,
    pub board: Board,
    /// Whether the start and the goal are distinct, equal or blocked. If they are equal or blocked, which
    /// happens only in cases from a Moving AI `.scen` file, the case needs no search and is not passed to the
    /// tested program. Blocked means that either is on a wall.
    pub ends: Ends,
    pub moves: Option<u32>,
}

impl SolvedCase {
    /// Returns the answer in the judge's convention: the number of moves, or -1 if there is no path.
    pub fn answer(&self) -> i64 {
        self.moves.map_or(-1, i64::from)
    }

    pub fn is_answered_by(&self, word: &str) -> bool {
        word == self.answer().to_string()
    }
}

/// Solves and cross-checks the cases in batches, and calls `check` on each case in order. Stops at the first
/// `Finding` (discrepancy) and returns it.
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
