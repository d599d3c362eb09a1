//! Generators of queen boards whose walls form a pattern.

use super::{WALL, with_ends_in_corners};
use crate::family::{self, BoardSpec, CaseRng, FREE, mirror};
use crate::grid::{Board, Cell};

pub fn labyrinth(spec: BoardSpec, rng: &mut CaseRng) -> Board {
    with_ends_in_corners(family::labyrinth(spec, WALL, rng), rng)
}

/// Creates a grid of square rooms, with a wall every 16, 32 or 64 cells. The wall between two adjacent rooms
/// has a one-cell gap with probability 4/5.
pub fn rooms(BoardSpec { rows, cols, .. }: BoardSpec, rng: &mut CaseRng) -> Board {
    let pitch = rng.pick(&[16, 32, 64]);
    let mut board = Board::filled(rows, cols, FREE);
    let mut partition = |across: usize, along: usize, cell: fn(usize, usize) -> Cell| {
        for line in (pitch..across).step_by(pitch) {
            (0..along).for_each(|at| board[cell(line, at)] = WALL);
            for room in (1..along).step_by(pitch) {
                if !rng.one_in(5) {
                    board[cell(line, rng.within(room..=(room + pitch - 2).min(along - 1)))] = FREE;
                }
            }
        }
    };
    partition(rows, cols, Cell::new);
    partition(cols, rows, |col, row| Cell::new(row, col));
    with_ends_in_corners(board, rng)
}

/// Creates a single zigzag corridor that turns at every cell. It covers a third of the board, and each of its
/// cells costs one move.
///
/// ```text
/// SX.X.X.
/// X.X.X..
/// XXXXXX.
/// FX.X.X.
/// X.X.X.X
/// ```
pub fn serpentine(BoardSpec { rows, cols, .. }: BoardSpec, rng: &mut CaseRng) -> Board {
    let mut board = Board::filled(rows, cols, WALL);
    let zigzag = |top: usize, col: usize| (top + col % 2).min(rows - 1);
    for (band, top) in (0..rows).step_by(3).enumerate() {
        (0..cols).for_each(|col| board[Cell::new(zigzag(top, col), col)] = FREE);
        if top + 3 < rows {
            let end = if band % 2 == 0 { cols - 1 } else { 0 };
            (zigzag(top, end)..zigzag(top + 3, end)).for_each(|row| board[Cell::new(row, end)] = FREE);
        }
    }
    mirror(with_ends_in_corners(board, rng), rng)
}

/// Creates a board on which every third diagonal is a corridor. Each corridor is joined to the next,
/// alternately at its upper and its lower end.
///
/// ```text
/// S...XX.
/// XX.XX..
/// X.XX.X.
/// .XX.XX.
/// .X.XX.X
/// ```
pub fn diagonals(BoardSpec { rows, cols, .. }: BoardSpec, rng: &mut CaseRng) -> Board {
    let mut board = Board::filled(rows, cols, WALL);
    for diagonal in 0..rows + cols - 1 {
        let top = diagonal.saturating_sub(cols - 1);
        let bottom = diagonal.min(rows - 1);
        let free_rows = match diagonal % 6 {
            0 | 3 => top..=bottom,
            1 | 2 => top..=top,
            _ => bottom..=bottom,
        };
        free_rows.for_each(|row| board[Cell::new(row, diagonal - row)] = FREE);
    }
    mirror(with_ends_in_corners(board, rng), rng)
}
