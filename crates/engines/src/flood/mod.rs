//! BFS for moves to a neighbouring cell on a board without keys: the king's moves, and those in a maze without letters.
//!
//! The policy:
//!
//! 1. A board of up to 32x32 cells goes to the bit-parallel [`squares`].
//! 2. A larger one goes to the [`queue`] if it is very thin or seems a labyrinth, and else starts with the squares.
//! 3. If the squares find too few cells per step, the queue starts over.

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

/// With fewer cells for each step of the squares, the queue is faster.
const CELLS_PER_STEP: f64 = 1.5;
/// Every frontier starts thin, so the squares get this many steps free, and some more for each square. The latter take about as long
/// as setting the queue up.
const FREE_STEPS: usize = 128;
const FREE_STEPS_PER_SQUARE: usize = 16;

pub struct Flood {
    descriptor: &'static Descriptor,
    variant: Variant,
    squares: Squares,
    queue: Queue,
    /// Whether the last board has been loaded into the squares.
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

    /// Takes the walls in, for any number of searches.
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

    /// The fewest moves on the board that is loaded. If a `path` is wanted, a shortest one is appended to it.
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
