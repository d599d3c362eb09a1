//! Picks the engine for each maze, by its shape and by how the search goes.

use fearless_simd::Level;

use super::walk::Walk;
use super::waves::{Method, TooDeep, Waves};
use crate::grid::{Engine, Grid, Refusal};

pub struct Auto {
    waves: Waves,
    walk: Walk,
}

impl Auto {
    pub fn new(level: Level) -> Self {
        Self { waves: Waves::new(level, Method::Cheaper), walk: Walk::new(level) }
    }
}

/// Whether patches would be mostly padding.
fn is_thin(rows: usize, cols: usize) -> bool {
    rows.min(cols) < 8 && rows.max(cols) > 64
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
