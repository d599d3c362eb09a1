//! Wall patterns that the queen and maze generators share.

use super::{BoardSpec, CaseRng};
use crate::grid::{Board, Cell};

pub const FREE: u8 = b'.';

/// Creates a board on which each cell is independently a wall, with probability `spec.walls / 1000`.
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

/// Creates a labyrinth by randomised depth-first search. Its corridors are one cell wide and form a tree that
/// connects every cell whose row and column are both even.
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

/// Returns an endless random walk that starts at `from`, changes by at most 1 per step, and stays within
/// `least..=most`.
pub fn wander(from: usize, (least, most): (usize, usize), rng: &mut CaseRng) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(from), move |at| {
        Some((at + rng.below(3)).saturating_sub(1).clamp(least, most))
    })
}

/// Randomly flips the board horizontally, vertically, both ways or not at all, so that a fixed pattern
/// favours no search direction.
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
