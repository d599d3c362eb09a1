//! Provides a worker with scratch (the engines' reusable working memory). Small cases use the worker's own
//! scratch, and large cases borrow from the `SharedScratch`, which enforces the memory budget.
//!
//! A case's footprint is the most scratch memory that solving it could need.

use gridrush_engines::{Grid, Problem, Refusal, Scratch, Solved};

use super::options::Options;
use super::shared_scratch::SharedScratch;
use crate::headroom::NoMemory;

/// A case that needs at most this many bytes is solved in the worker's own scratch, outside the memory
/// budget.
const OWN_SCRATCH: usize = 1 << 20;

/// A case with at most this many cells uses the worker's own scratch without its memory need being computed.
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

    /// See [`Scratch::push_to_batch`]. Only small boards are batched, so batches always use the worker's own
    /// scratch.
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

    /// Calls `solve` with scratch that is large enough for `grid`.
    #[inline(always)]
    pub fn with_scratch<T>(
        &mut self,
        problem: Problem,
        grid: Grid<'_>,
        solve: impl FnOnce(&mut Scratch) -> T,
    ) -> Result<T, NoMemory> {
        // If `footprint` fails, the engine will also reject the board before it allocates anything, so treat
        // the footprint as 0.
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
