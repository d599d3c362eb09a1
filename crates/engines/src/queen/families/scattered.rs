//! Generators of queen boards with randomly placed walls.

use super::{WALL, with_ends, with_ends_in_corners};
use crate::family::{BoardSpec, CaseRng, FREE, Region, scatter, wander};
use crate::grid::{Board, Cell};

pub fn anywhere(spec: BoardSpec, rng: &mut CaseRng) -> Board {
    let board = scatter(spec, WALL, rng);
    let whole = Region::whole(&board);
    with_ends(board, [whole; 2], rng)
}

pub fn across(spec: BoardSpec, rng: &mut CaseRng) -> Board {
    with_ends_in_corners(scatter(spec, WALL, rng), rng)
}

/// Adds a winding wall from top to bottom that separates the start from the finish. The wall is three cells
/// thick, so that no diagonal move can slip through where it bends.
pub fn split(spec: BoardSpec, rng: &mut CaseRng) -> Board {
    let mut board = scatter(spec, WALL, rng);
    let margin = spec.cols.div_ceil(10) + 1;
    let middles = wander(spec.cols / 2, (margin, spec.cols - 1 - margin), rng);
    for (row, middle) in board.cells_mut().chunks_mut(spec.cols).zip(middles) {
        row[middle - 1..=middle + 1].fill(WALL);
    }
    with_ends_in_corners(board, rng)
}

/// Clears a winding path along the board's longer dimension, because random walls alone would soon block a
/// thin board.
pub fn passable(spec: BoardSpec, rng: &mut CaseRng) -> Board {
    let mut board = scatter(spec, WALL, rng);
    let width = spec.rows.min(spec.cols);
    let length = spec.rows.max(spec.cols);
    for (along, lane) in wander(0, (0, width - 1), rng).take(length).enumerate() {
        board[if spec.rows == length { Cell::new(along, lane) } else { Cell::new(lane, along) }] = FREE;
    }
    with_ends_in_corners(board, rng)
}
