//! Patterns of walls that both problems use.

use super::{Dice, Shape};
use crate::grid::{Board, Cell};

pub const FREE: u8 = b'.';

/// Each cell is a wall by its own throw.
pub fn scatter(shape: Shape, wall: u8, dice: &mut Dice) -> Board {
    const BLOCK: usize = 512;
    let threshold = (shape.walls as u32 * 0x1_0000).div_ceil(1000);
    let mut board = Board::filled(shape.rows, shape.cols, FREE);
    let mut throws = [[0; 2]; BLOCK];
    for cells in board.cells_mut().chunks_mut(BLOCK) {
        dice.fill(throws[..cells.len()].as_flattened_mut());
        for (cell, &throw) in cells.iter_mut().zip(&throws) {
            *cell = if u32::from(u16::from_le_bytes(throw)) < threshold { wall } else { FREE };
        }
    }
    board
}

/// A depth-first labyrinth: a tree of one-cell corridors through every cell whose row and column are even.
pub fn labyrinth(shape: Shape, wall: u8, dice: &mut Dice) -> Board {
    let mut board = Board::filled(shape.rows, shape.cols, wall);
    let mut trail = vec![Cell::new(0, 0)];
    let mut undug = Vec::with_capacity(4);
    board[trail[0]] = FREE;
    while let Some(&here) = trail.last() {
        let grid = board.grid();
        let around = [(-2, 0), (0, -2), (0, 2), (2, 0)].into_iter().filter_map(|jump| grid.step(here, jump));
        undug.clear();
        undug.extend(around.filter(|&cell| board[cell] == wall));
        if undug.is_empty() {
            trail.pop();
            continue;
        }
        let next = dice.pick(&undug);
        board[Cell::new(here.row.midpoint(next.row), here.col.midpoint(next.col))] = FREE;
        board[next] = FREE;
        trail.push(next);
    }
    board
}

/// An endless walk from `from` that moves by at most one at a time, and stays from `least` to `most`.
pub fn wander(from: usize, (least, most): (usize, usize), dice: &mut Dice) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(from), move |at| {
        Some((at + dice.below(3)).saturating_sub(1).clamp(least, most))
    })
}

/// The board in one of its four reflections, so that a fixed pattern favours no direction.
pub fn mirror(mut board: Board, dice: &mut Dice) -> Board {
    let cols = board.cols();
    if dice.one_in(2) {
        board.cells_mut().reverse();
    }
    if dice.one_in(2) {
        board.cells_mut().chunks_mut(cols).for_each(<[u8]>::reverse);
    }
    board
}
