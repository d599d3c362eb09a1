//! Boards whose walls fall at random.

use super::{WALL, with_ends, with_ends_in_corners};
use crate::grid::family::{Dice, FREE, Region, Shape, scatter, wander};
use crate::grid::{Board, Cell};

pub fn anywhere(shape: Shape, dice: &mut Dice) -> Board {
    let board = scatter(shape, WALL, dice);
    let whole = Region::whole(&board);
    with_ends(board, [whole; 2], dice)
}

pub fn across(shape: Shape, dice: &mut Dice) -> Board {
    with_ends_in_corners(scatter(shape, WALL, dice), dice)
}

/// The wall is three cells thick, so that no diagonal slips through where it bends.
pub fn split(shape: Shape, dice: &mut Dice) -> Board {
    let mut board = scatter(shape, WALL, dice);
    let margin = shape.cols.div_ceil(10) + 1;
    let middles = wander(shape.cols / 2, (margin, shape.cols - 1 - margin), dice);
    for (row, middle) in board.cells_mut().chunks_mut(shape.cols).zip(middles) {
        row[middle - 1..=middle + 1].fill(WALL);
    }
    with_ends_in_corners(board, dice)
}

/// A lane is kept free along the longer side, since random walls would soon close a thin board.
pub fn passable(shape: Shape, dice: &mut Dice) -> Board {
    let mut board = scatter(shape, WALL, dice);
    let (width, length) = (shape.rows.min(shape.cols), shape.rows.max(shape.cols));
    for (along, lane) in wander(0, (0, width - 1), dice).take(length).enumerate() {
        board[if shape.rows == length { Cell::new(along, lane) } else { Cell::new(lane, along) }] = FREE;
    }
    with_ends_in_corners(board, dice)
}
