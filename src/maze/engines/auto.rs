//! Picks the engine for each maze, by its shape and by how the search goes.

use fearless_simd::Level;

use super::kit::{Method, TooDeep};
use super::walk::Walk;
use super::waves::Waves;
use crate::grid::{Engine, Grid, Refusal};
use crate::maze::rules::MAX_CELLS;

pub struct Auto {
    waves: Waves,
    walk: Walk,
}

impl Auto {
    pub fn new(level: Level) -> Self {
        Self { waves: Waves::new(level, Method::Cheaper), walk: Walk::new(level) }
    }
}

/// Twice as many as the largest square maze has.
const MOST_PATCHES: usize = 2 * MAX_CELLS / (64 * 64);

/// Whether patches would be mostly padding.
fn is_thin(rows: usize, cols: usize) -> bool {
    (rows.min(cols) < 8 && rows.max(cols) > 64) || rows.div_ceil(64) * cols.div_ceil(64) > MOST_PATCHES
}

impl Engine for Auto {
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        if is_thin(grid.rows(), grid.cols()) { self.walk.load(grid) } else { self.waves.load(grid) }
    }

    fn search(&mut self, grid: Grid<'_>) -> Option<u32> {
        if !is_thin(grid.rows(), grid.cols()) {
            match self.waves.try_search(grid) {
                Ok(moves) => return moves,
                Err(TooDeep) => self.walk.load(grid).expect("the waves have checked the maze"),
            }
        }
        self.walk.search(grid)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        self.walk.footprint(rows, cols)
            + if is_thin(rows, cols) { 0 } else { self.waves.footprint(rows, cols) }
    }
}
