//! The scratch that one worker can use: its own for small cases, and a loan from the memory budget for large ones.

use gridrush_engines::{Grid, Problem, Refusal, Scratch, Solved};

use super::options::Options;
use super::shared_scratch::SharedScratch;
use crate::headroom::NoMemory;

/// A case that needs no more than this is solved in the worker's own scratch, outside the memory budget.
const OWN_SCRATCH: usize = 1 << 20;

/// Up to this many cells, a case is not worth asking about.
const SMALL_CASE: usize = 64 * 64;

pub struct Room<'a> {
    own: Scratch,
    shared: &'a SharedScratch,
    is_tracing: bool,
}

impl<'a> Room<'a> {
    pub fn new(options: &Options, shared: &'a SharedScratch) -> Self {
        Self { own: Scratch::new(options.variant), shared, is_tracing: options.paths || options.ends }
    }

    /// See [`Scratch::push_to_batch`]. Only small boards are batched, so the batches are in the worker's own scratch.
    #[inline(always)]
    pub fn push_to_batch(
        &mut self,
        problem: Problem,
        grid: &Grid<'_>,
        number: usize,
    ) -> Result<bool, Refusal> {
        self.own.push_to_batch(problem, grid, number)
    }

    pub fn finish_batches(&mut self) -> impl Iterator<Item = Solved> {
        self.own.finish_batches()
    }

    /// Runs `solve` in scratch that is large enough for this board.
    #[inline(always)]
    pub fn with_scratch<T>(
        &mut self,
        problem: Problem,
        grid: Grid<'_>,
        solve: impl FnOnce(&mut Scratch) -> T,
    ) -> Result<T, NoMemory> {
        // A board that has no footprint is refused before anything is allocated.
        let footprint = if grid.area() <= SMALL_CASE {
            0
        } else {
            self.own.footprint(problem, grid, self.is_tracing).unwrap_or(0)
        };
        if footprint <= OWN_SCRATCH {
            Ok(solve(&mut self.own))
        } else {
            self.shared.lend((problem, grid.rows(), grid.cols()), footprint, solve)
        }
    }
}
