//! Picks the engine for each board, by its shape and by how the search goes.

use fearless_simd::Level;

use super::meet::{Meet, Method};
use super::plane::Shape;
use super::pocket::Pocket;
use super::textbook::Textbook;
use crate::grid::layout::Layout;
use crate::grid::{Engine, Grid, Refusal};

/// `pocket` pays for the whole board with every move, so a deeper board is handed on.
const POCKET_MOVES: u32 = 24;

pub struct Auto {
    pocket: Pocket,
    meet: Meet,
    /// For boards so long and thin that their blocks would be mostly padding, and too many.
    textbook: Box<dyn Engine>,
}

impl Auto {
    pub fn new(level: Level) -> Self {
        let textbook = Layout::Packed.build::<_, Textbook>();
        Self { pocket: Pocket::new(level), meet: Meet::new(level, Method::Cheaper), textbook }
    }

    fn general(&mut self, grid: Grid<'_>) -> &mut dyn Engine {
        if Shape::of(grid.rows(), grid.cols()).is_addressable() {
            &mut self.meet
        } else {
            self.textbook.as_mut()
        }
    }
}

impl Engine for Auto {
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        if Pocket::fits(grid) { self.pocket.load(grid) } else { self.general(grid).load(grid) }
    }

    fn search(&mut self, grid: Grid<'_>) -> Option<u32> {
        if Pocket::fits(grid) {
            if let Some(moves) = self.pocket.search_within(POCKET_MOVES) {
                return moves;
            }
            self.meet.load(grid).expect("`pocket` has checked the board");
        }
        self.general(grid).search(grid)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let addressable = Shape::of(rows, cols).is_addressable();
        if addressable { self.meet.footprint(rows, cols) } else { self.textbook.footprint(rows, cols) }
    }
}
