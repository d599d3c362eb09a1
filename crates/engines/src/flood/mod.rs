//! BFS for problems in which a move is one step to a neighbouring cell and there are no keys: the king's
//! problem, and mazes without keys or doors.
//!
//! There are two implementations. One stores the board as *squares* of 32x32 cells, and counts one *step* for
//! each BFS level in each square. The other uses a queue. They are chosen as follows:
//!
//! 1. A board of up to 32x32 cells uses the bit-parallel BFS in [`squares`].
//! 2. A larger board uses the ordinary BFS in [`queue`] if it looks like a labyrinth, or if it is under 8
//!    cells wide and over 64 long. Otherwise it starts with `squares`.
//! 3. If `squares` visits too few cells per step, it is abandoned and `queue` searches again from the start.
//!    This never happens on a board of up to 64x64 cells.

mod cells;
mod depths;
mod engine;
mod queue;
mod squares;

use fearless_simd::dispatch;

use crate::corridors::seems_labyrinth;
use crate::engine::Attempt;
use crate::field::FieldFinder;
use crate::step_limit::StepLimit;
use crate::{Cell, Descriptor, Grid, Method, SearchLog, Variant};
use cells::SIDE;
pub use engine::FloodEngine;
use queue::Queue;
use squares::{Squares, Target};

/// The break-even point: if the `squares` BFS visits fewer cells per step than this, the `queue` BFS is
/// faster.
const CELLS_PER_STEP: f64 = 1.5;
/// Every frontier is small at first, so the `squares` BFS gets an initial allowance of steps, regardless of
/// how many cells it visits: `FREE_STEPS`, plus `FREE_STEPS_PER_SQUARE` for each square of the board. The
/// per-square steps take about as long as initialising the `queue` BFS.
const FREE_STEPS: usize = 128;
const FREE_STEPS_PER_SQUARE: usize = 16;

pub struct Flood {
    descriptor: &'static Descriptor,
    variant: Variant,
    squares: Squares,
    queue: Queue,
    /// Whether the most recent board was loaded into `squares`. If not, only `queue` can search it.
    has_squares: bool,
}

impl Flood {
    pub fn new(descriptor: &'static Descriptor, variant: &Variant) -> Self {
        Self {
            descriptor,
            variant: *variant,
            squares: Squares::new(descriptor.has_diagonals),
            queue: Queue::new(descriptor, variant.instruction_set),
            has_squares: false,
        }
    }

    /// Loads the board's walls. Any number of searches can follow.
    pub fn load(&mut self, grid: Grid<'_>) {
        self.has_squares = grid.rows().max(grid.cols()) <= SIDE
            || (Squares::takes(grid.rows(), grid.cols()) && !seems_labyrinth(grid, self.descriptor));
        if self.has_squares {
            dispatch!(self.variant.instruction_set, simd => self.squares.load(simd, grid));
        }
    }

    fn try_squares(
        &mut self,
        grid: Grid<'_>,
        sources: &[Cell],
        target: Target,
        log: &mut SearchLog,
    ) -> Attempt {
        if !self.has_squares {
            return Attempt::Unfinished;
        }
        log.start(Method::Squares);
        let free_steps = FREE_STEPS + FREE_STEPS_PER_SQUARE * Squares::count_for(grid.rows(), grid.cols());
        let limit = StepLimit::new(free_steps, CELLS_PER_STEP, &self.variant.limits);
        self.squares.begin(sources);
        dispatch!(self.variant.instruction_set, simd => self.squares.search(simd, target, limit, &mut log.steps))
    }

    /// Returns the fewest moves from `start` to `goal` on the loaded board. If `path` is given, a shortest
    /// path is appended to it.
    pub fn shortest(
        &mut self,
        grid: Grid<'_>,
        start: Cell,
        goal: Cell,
        log: &mut SearchLog,
        path: Option<&mut Vec<Cell>>,
    ) -> Option<u32> {
        let attempt = self.try_squares(grid, &[start], Target::Goal(goal), log);
        let moves = match attempt {
            Attempt::Done(moves) => moves?,
            Attempt::Unfinished => {
                self.queue.search(grid, &[start], Some(goal), log);
                self.queue.depth_of(goal)?
            }
        };
        if let Some(path) = path {
            let has_depth = |cell, depth| match attempt {
                Attempt::Done(_) => self.squares.has_depth(cell, depth),
                Attempt::Unfinished => self.queue.depth_of(cell) == Some(depth),
            };
            let first = path.len();
            let mut here = goal;
            path.push(here);
            for depth in (0..moves).rev() {
                let mut neighbours =
                    self.descriptor.directions().filter_map(|(_, step)| grid.step(here, step));
                here = neighbours
                    .find(|&cell| has_depth(cell, depth))
                    .expect("a cell was reached from a neighbour");
                path.push(here);
            }
            path[first..].reverse();
        }
        Some(moves)
    }

    pub fn bytes(&self) -> usize {
        self.squares.bytes() + self.queue.bytes()
    }
}

impl FieldFinder for Flood {
    fn find(&mut self, grid: Grid<'_>, sources: &[Cell], distances: &mut [i32], log: &mut SearchLog) {
        self.load(grid);
        if self.try_squares(grid, sources, Target::EveryCell, log) == Attempt::Unfinished {
            self.queue.search(grid, sources, None, log);
            self.queue.write(distances);
        } else {
            dispatch!(self.variant.instruction_set, simd => self.squares.write(simd, grid.cols(), distances));
        }
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let squares = if Squares::takes(rows, cols) { Squares::footprint(rows, cols) } else { 0 };
        squares + Queue::footprint(rows, cols)
    }
}
