//! Picks the engine for each board, by its size and by how the search goes.

use fearless_simd::Simd;

use super::bidirectional::Bidirectional;
use super::parts::convert::{DepthSource, Source};
use super::parts::plan::Strategy;
use super::parts::retrace::Wanted;
use super::parts::rows::SIDE;
use super::parts::turns::Turns;
use super::pocket::{Pocket, Stop};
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

    /// `pocket` pays for the whole board with every move, so it hands a deep search on.
    #[inline(always)]
    fn search_tiny(&mut self, grid: Grid<'_>, budget: &mut Budget, mut wanted: Wanted<'_>) -> Option<u32> {
        match self.pocket.search_within(grid, budget, &mut self.stop, &mut wanted) {
            Progress::Done(moves) => moves,
            Progress::Unfinished => self.hand_on(grid, budget, wanted),
        }
    }

    #[cold]
    fn hand_on(&mut self, grid: Grid<'_>, budget: &mut Budget, wanted: Wanted<'_>) -> Option<u32> {
        let Self { pocket, stop, bidirectional, .. } = self;
        if !bidirectional.takes(grid.rows(), grid.cols()) {
            return pocket.search_freely(grid, budget, wanted);
        }
        let frontier = (0..SIDE).flat_map(|row| {
            ones((stop.reached[row] ^ stop.expanded[row]).into()).map(move |col| Cell::new(row, col))
        });
        let turns = Turns::at(stop.moves, stop.reached.iter().map(|row| row.count_ones() as usize).sum());
        let visited = Visited { pocket, reached: &stop.reached };
        bidirectional.resume((grid, &visited), (frontier, pocket.ends), turns, budget, wanted)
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

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        self.bidirectional.trail_footprint(rows, cols)
    }

    fn bytes(&self) -> usize {
        self.bidirectional.bytes() + self.textbook.bytes()
    }
}

impl Search for Auto {
    fn run(&mut self, grid: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        self.search_tiny(grid, budget, None)
    }

    fn trace(&mut self, grid: Grid<'_>, budget: &mut Budget, path: &mut Vec<Cell>) -> Option<u32> {
        self.search_tiny(grid, budget, Some(path))
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.pocket.set_ends(start, goal)
    }
}

/// What `pocket` has visited.
struct Visited<'a> {
    pocket: &'a Pocket,
    reached: &'a [u32; SIDE],
}

impl Source for Visited<'_> {
    #[inline(always)]
    fn unvisited<S: Simd>(&self, _: S, row: usize, _: usize) -> [u64; 2] {
        [(self.pocket.open[row] & !self.reached[row]).into(), self.pocket.open[row].into()]
    }
}

impl DepthSource for Visited<'_> {
    #[inline(always)]
    fn depths<S: Simd>(&self, _: S, row: usize, _: usize) -> [u64; 2] {
        [self.pocket.levels[1][row].into(), self.pocket.levels[2][row].into()]
    }
}
