//! Tells which problem a board poses.

use crate::{Descriptor, Grid, PROBLEMS, Problem, Refusal};

/// The problems that a board is tried as, unless one has been chosen.
pub fn recognised_problems() -> impl DoubleEndedIterator<Item = &'static Descriptor> {
    PROBLEMS.into_iter().filter(|descriptor| descriptor.is_recognised)
}

/// Finds a valid board's problem by trying each, since loading a board checks it at no further cost.
#[derive(Clone, Copy, Debug)]
pub struct Recogniser {
    forced: Option<Problem>,
    /// Cases come in runs of one problem, so the last one is the best guess at the next.
    last: Problem,
}

impl Recogniser {
    /// With a `forced` problem, no other is tried.
    pub fn new(forced: Option<Problem>) -> Self {
        Self { forced, last: forced.unwrap_or(PROBLEMS[0].problem) }
    }

    /// Calls `attempt` with one problem after another until it succeeds. If it never does, the refusal is
    /// that for the problem which the board looks most like.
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

/// The problem that these rows were probably meant for: the one whose start is there, or failing that the
/// one with more clues. The earlier problem wins a tie.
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
