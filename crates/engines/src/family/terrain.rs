//! Patterns of walls that both problems use.

use super::{BoardSpec, CaseRng};
use crate::grid::{Board, Cell};

pub const FREE: u8 = b'.';

/// Each cell is a wall by its own throw.
pub fn scatter(spec: BoardSpec, wall: u8, rng: &mut CaseRng) -> Board {
    const BLOCK: usize = 512;
    let threshold = (spec.walls as u32 * 0x1_0000).div_ceil(1000);
    let mut board = Board::filled(spec.rows, spec.cols, FREE);
    let mut throws = [[0; 2]; BLOCK];
    for cells in board.cells_mut().chunks_mut(BLOCK) {
        rng.fill(throws[..cells.len()].as_flattened_mut());
        for (cell, &throw) in cells.iter_mut().zip(&throws) {
            *cell = if u32::from(u16::from_le_bytes(throw)) < threshold { wall } else { FREE };
        }
    }
    board
}

/// A depth-first labyrinth: a tree of one-cell corridors through every cell whose row and column are even.
pub fn labyrinth(spec: BoardSpec, wall: u8, rng: &mut CaseRng) -> Board {
    let mut board = Board::filled(spec.rows, spec.cols, wall);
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
        let next = rng.pick(&undug);
        board[Cell::new(here.row.midpoint(next.row), here.col.midpoint(next.col))] = FREE;
        board[next] = FREE;
        trail.push(next);
    }
    board
}

/// An endless walk from `from` that moves by at most one at a time, and stays from `least` to `most`.
pub fn wander(from: usize, (least, most): (usize, usize), rng: &mut CaseRng) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(from), move |at| {
        Some((at + rng.below(3)).saturating_sub(1).clamp(least, most))
    })
}

/// The board in one of its four reflections, so that a fixed pattern favours no direction.
pub fn mirror(mut board: Board, rng: &mut CaseRng) -> Board {
    let cols = board.cols();
    if rng.one_in(2) {
        board.cells_mut().reverse();
    }
    if rng.one_in(2) {
        board.cells_mut().chunks_mut(cols).for_each(<[u8]>::reverse);
    }
    board
}
