//! Picks the engine for each maze, by its shape and by how the search goes.

use fearless_simd::Level;

use super::kit::{Method, TooDeep};
use super::textbook::Textbook;
use super::walk::Walk;
use super::waves::Waves;
use crate::grid::layout::Layout;
use crate::grid::{Engine, Grid, Refusal};
use crate::maze::rules::MAX_CELLS;

/// Up to this many cells, nothing that has to be set up pays.
const TINY: usize = 10;

/// Twice as many as the largest square maze has.
const MOST_PATCHES: usize = 2 * MAX_CELLS / (64 * 64);

pub struct Auto {
    waves: Waves,
    walk: Walk,
    textbook: Box<dyn Engine>,
}

impl Auto {
    pub fn new(level: Level) -> Self {
        let textbook = Layout::Packed.build::<_, Textbook>(level);
        Self { waves: Waves::new(level, Method::Cheaper), walk: Walk::new(level), textbook }
    }
}

/// Whether patches would be mostly padding.
fn is_thin(rows: usize, cols: usize) -> bool {
    let (across, along) = (rows.min(cols), rows.max(cols));
    (across < 4 && along > 16)
        || (across < 8 && along > 64)
        || rows.div_ceil(64) * cols.div_ceil(64) > MOST_PATCHES
}

impl Engine for Auto {
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        if grid.area() <= TINY {
            self.textbook.load(grid)
        } else if is_thin(grid.rows(), grid.cols()) {
            self.walk.load(grid)
        } else {
            self.waves.load(grid)
        }
    }

    fn search(&mut self, grid: Grid<'_>) -> Option<u32> {
        if grid.area() <= TINY {
            self.textbook.search(grid)
        } else if is_thin(grid.rows(), grid.cols()) {
            self.walk.search(grid)
        } else {
            self.waves.try_search(grid).unwrap_or_else(|TooDeep| {
                self.walk.load(grid).expect("the waves have checked the maze");
                self.walk.search(grid)
            })
        }
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        self.walk.footprint(rows, cols)
            + if is_thin(rows, cols) { 0 } else { self.waves.footprint(rows, cols) }
    }
}
