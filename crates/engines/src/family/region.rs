//! Places the start, the goals, keys and doors on a generated board, so that none overwrites another.

use super::{CaseRng, FREE};
use crate::grid::{Board, Cell};

/// A rectangle of a board, with at least one cell.
#[derive(Clone, Copy)]
pub struct Region {
    top_left: Cell,
    rows: usize,
    cols: usize,
}

impl Region {
    pub fn whole(board: &Board) -> Self {
        Self::from_row(board, 0)
    }

    /// The region that consists of `row` and all rows below it.
    pub fn from_row(board: &Board, row: usize) -> Self {
        Self { top_left: Cell::new(row, 0), rows: board.rows() - row, cols: board.cols() }
    }

    /// Returns the top left and bottom right corner regions, each a twentieth of the board's height and width
    /// (rounded up). They do not overlap if the board has at least two cells.
    pub fn corners(board: &Board) -> [Self; 2] {
        let rows = board.rows().div_ceil(20);
        let cols = board.cols().div_ceil(20);
        [Cell::new(0, 0), Cell::new(board.rows() - rows, board.cols() - cols)].map(|top_left| Self {
            top_left,
            rows,
            cols,
        })
    }

    /// Writes the character `what` to a random free (`.`) cell of the region. If no cell is free, it
    /// overwrites a cell that holds `wall`. Does nothing if the region has neither.
    pub fn put(self, board: &mut Board, what: u8, wall: u8, rng: &mut CaseRng) {
        const GUESSES: usize = 64;
        let area = self.rows * self.cols;
        let first = rng.below(area);
        let in_turn = (first..area).chain(0..first);
        let holds = |byte| {
            let board = &*board;
            move |cell: &Cell| board[*cell] == byte
        };
        let guesses = std::iter::repeat_with(|| rng.below(area)).take(GUESSES);
        let free = guesses.chain(in_turn.clone()).map(|index| self.cell(index)).find(holds(FREE));
        if let Some(cell) = free.or_else(|| in_turn.map(|index| self.cell(index)).find(holds(wall))) {
            board[cell] = what;
        }
    }

    fn cell(self, index: usize) -> Cell {
        Cell::new(self.top_left.row + index / self.cols, self.top_left.col + index % self.cols)
    }
}
