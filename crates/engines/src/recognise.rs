//! Detects which problem a board belongs to.

use crate::{Descriptor, Grid, PROBLEMS, Problem, Refusal};

/// Returns the problems that automatic detection tries when the user has not chosen a problem.
pub fn recognised_problems() -> impl DoubleEndedIterator<Item = &'static Descriptor> {
    PROBLEMS.into_iter().filter(|descriptor| descriptor.is_recognised)
}

/// Detects a valid board's problem by trying to load the board as each problem in turn. Loading validates the
/// board anyway, so detection needs no separate pass.
#[derive(Clone, Copy, Debug)]
pub struct Recogniser {
    forced: Option<Problem>,
    /// The problem of the previous board, which is tried first because consecutive cases usually share a
    /// problem.
    last: Problem,
}

impl Recogniser {
    /// Creates a recogniser. If `forced` is given, only that problem is ever tried.
    pub fn new(forced: Option<Problem>) -> Self {
        Self { forced, last: forced.unwrap_or(PROBLEMS[0].problem) }
    }

    /// Calls `attempt` with each candidate problem until a call succeeds. If every call fails, returns the
    /// `Refusal` from the problem that the board most resembles.
    #[inline(always)]
    pub fn find<T>(
        &mut self,
        grid: Grid<'_>,
        mut attempt: impl FnMut(Problem) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        match attempt(self.last) {
            Err(refusal) if self.forced.is_none() => self.find_other(grid, refusal, attempt),
            settled => settled,
        }
    }

    #[inline(never)]
    fn find_other<T>(
        &mut self,
        grid: Grid<'_>,
        refusal: Refusal,
        mut attempt: impl FnMut(Problem) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let tried = self.last;
        let mut refusals = [refusal; PROBLEMS.len()];
        for problem in recognised_problems().map(|descriptor| descriptor.problem).filter(|&it| it != tried) {
            match attempt(problem) {
                Ok(result) => {
                    self.last = problem;
                    return Ok(result);
                }
                Err(refusal) => refusals[problem as usize] = refusal,
            }
        }
        Err(refusals[likeliest_problem((0..grid.rows()).map(|row| grid.row(row))) as usize])
    }
}

/// Guesses which problem these rows were meant for. A problem whose start character occurs in the rows is
/// preferred. If that does not decide, the problem whose typical characters (`Descriptor::clues`) occur more
/// often wins. A remaining tie goes to the problem that comes first in `PROBLEMS`.
pub fn likeliest_problem<'a>(rows: impl Iterator<Item = &'a [u8]>) -> Problem {
    let mut counts = [0usize; 256];
    rows.flatten().for_each(|&byte| counts[usize::from(byte)] += 1);
    let count = |bytes: &[u8]| bytes.iter().map(|&byte| counts[usize::from(byte)]).sum::<usize>();
    let likeliest = recognised_problems().rev().max_by_key(|descriptor| {
        (
            descriptor.unique.first().is_some_and(|start| count(start.spellings) > 0),
            descriptor.clues.map(count),
        )
    });
    likeliest.unwrap_or(PROBLEMS[0]).problem
}
