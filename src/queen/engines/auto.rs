//! Picks the engine for each board, by its shape and by how the search goes.

use fearless_simd::Level;

use super::meet::{Meet, Method};
use super::plane::Shape;
use super::pocket::Pocket;
use super::textbook::Textbook;
use crate::grid::layout::Layout;
use crate::grid::{Engine, Grid, Refusal};

/// `pocket` pays for the whole board with every move, so a deeper board is handed on.
const POCKET_MOVES: u32 = 16;

/// A taller board of at most this many columns is turned on its side, to fill its blocks better.
const NARROW: usize = 3;

pub struct Auto {
    pocket: Pocket,
    meet: Meet,
    /// For boards so long and thin that their blocks would be mostly padding, and too many.
    textbook: Box<dyn Engine>,
    turned: Vec<u8>,
}

impl Auto {
    pub fn new(level: Level) -> Self {
        let textbook = Layout::Packed.build::<_, Textbook>(level);
        Self {
            pocket: Pocket::new(level),
            meet: Meet::new(level, Method::Cheaper),
            textbook,
            turned: Vec::new(),
        }
    }
}

/// Whether `meet` can take a board of this size, turned if it is narrow.
fn suits_meet(rows: usize, cols: usize) -> bool {
    if cols <= NARROW { Shape::of(cols, rows) } else { Shape::of(rows, cols) }.is_addressable()
}

/// The board mirrored in its diagonal, which changes no queen's distance.
fn turn<'a>(grid: Grid<'_>, cells: &'a mut Vec<u8>) -> Grid<'a> {
    cells.resize(grid.area() + 64, 0);
    for (col, turned_row) in cells[..grid.area()].chunks_exact_mut(grid.rows()).enumerate() {
        turned_row.iter_mut().zip(grid.column(col)).for_each(|(turned, cell)| *turned = cell);
    }
    Grid::new(cells, grid.cols(), grid.rows(), grid.rows()).expect("it has the same cells")
}

impl Engine for Auto {
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        if Pocket::fits(grid) {
            self.pocket.load(grid)
        } else if !suits_meet(grid.rows(), grid.cols()) {
            self.textbook.load(grid)
        } else if grid.cols() <= NARROW {
            self.meet.load(turn(grid, &mut self.turned))
        } else {
            self.meet.load(grid)
        }
    }

    fn search(&mut self, grid: Grid<'_>) -> Option<u32> {
        if Pocket::fits(grid) {
            if let Some(moves) = self.pocket.search_within(POCKET_MOVES) {
                return moves;
            }
            self.meet.load(grid).expect("`pocket` has checked the board");
        }
        if suits_meet(grid.rows(), grid.cols()) { self.meet.search(grid) } else { self.textbook.search(grid) }
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        if suits_meet(rows, cols) {
            self.meet.footprint(rows, cols)
        } else {
            self.textbook.footprint(rows, cols)
        }
    }
}
