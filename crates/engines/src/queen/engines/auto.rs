//! Picks the engine for each board, by its size and by how the search goes.

use fearless_simd::Simd;

use super::bidirectional::{Bidirectional, Strategy};
use super::parts::convert::Source;
use super::parts::turns::Turns;
use super::pocket::{Pocket, SIDE, Stop};
use super::textbook::Textbook;
use crate::engine::{Engine, Progress, Search};
use crate::grid::bits::ones;
use crate::grid::layout::Packed;
use crate::{Budget, Cell, Grid, Refusal, Variant};

pub struct Auto {
    pocket: Pocket,
    stop: Stop,
    bidirectional: Bidirectional,
    /// This takes the boards that are so long and thin that their walls alone would pass the rays' limit.
    textbook: Textbook<Packed>,
}

impl Auto {
    pub fn new(variant: &Variant) -> Self {
        Self {
            pocket: Pocket::new(variant),
            stop: Stop::default(),
            bidirectional: Bidirectional::new(variant, Strategy::Adaptive),
            textbook: Textbook::new(variant),
        }
    }
}

impl Engine for Auto {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        if Pocket::fits(grid) {
            self.pocket.load(grid)?;
            Ok(self)
        } else if self.bidirectional.takes(grid.rows(), grid.cols()) {
            self.bidirectional.load(grid)
        } else {
            self.textbook.load(grid)
        }
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        if self.bidirectional.takes(rows, cols) {
            self.bidirectional.footprint(rows, cols)
        } else {
            self.textbook.footprint(rows, cols)
        }
    }

    fn bytes(&self) -> usize {
        self.bidirectional.bytes() + self.textbook.bytes()
    }
}

/// The search of a tiny board. `pocket` pays for the whole board with every move, so it hands a deep one on.
impl Search for Auto {
    fn run(&mut self, grid: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        let stop = &mut self.stop;
        if let Progress::Done(moves) = self.pocket.search_within(budget, stop) {
            return moves;
        }
        let size = (grid.rows(), grid.cols());
        if !self.bidirectional.takes(size.0, size.1) {
            return self.pocket.run(grid, budget);
        }
        let frontier = (0..SIDE).flat_map(|row| {
            ones((stop.reached[row] ^ stop.expanded[row]).into()).map(move |col| Cell::new(row, col))
        });
        let turns = Turns::at(stop.moves, stop.reached.iter().map(|row| row.count_ones() as usize).sum());
        let visited = Visited { open: &self.pocket.open, reached: &stop.reached };
        self.bidirectional.resume(size, &visited, (frontier, self.pocket.ends[1]), turns, budget)
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.pocket.set_ends(start, goal)
    }
}

/// What `pocket` has visited.
struct Visited<'a> {
    open: &'a [u32; SIDE],
    reached: &'a [u32; SIDE],
}

impl Source for Visited<'_> {
    #[inline(always)]
    fn unvisited<S: Simd>(&self, _: S, row: usize, _: usize) -> [u64; 2] {
        [(self.open[row] & !self.reached[row]).into(), self.open[row].into()]
    }
}
