//! Generates a labyrinth that always has a solution, and whose solution needs all six keys.
//!
//! The corridors form a tree. The doors are evenly spaced along the only path to the exit. Each key is placed
//! on a cell that can be reached with the earlier keys.

use super::{DOORS, EXIT, KEYS, START, WALL};
use crate::family::{BoardSpec, CaseRng, FREE, labyrinth};
use crate::grid::{Board, Cell};
use crate::maze::rules::DIRECTIONS;

/// The smallest size, as `(rows, cols)`, at which the path to the exit is long enough to leave a free cell
/// before each door.
pub const SMALLEST: (usize, usize) = (9, 9);

const ENTRANCE: Cell = Cell::new(0, 0);

pub fn build(spec: BoardSpec, rng: &mut CaseRng) -> Board {
    let mut board = labyrinth(spec, WALL, rng);
    let exit = Cell::new((spec.rows - 1) / 2 * 2, (spec.cols - 1) / 2 * 2);
    let path = path_to(&board, exit);
    let doorways: [Cell; 6] = std::array::from_fn(|door| path[path.len() * (door + 1) / 7]);
    board[ENTRANCE] = START;
    board[exit] = EXIT;
    doorways.iter().zip(DOORS).for_each(|(&cell, &door)| board[cell] = door);

    let mut unwalked = board.clone();
    let mut within_reach = Vec::new();
    for (from, &key) in [ENTRANCE].into_iter().chain(doorways).zip(KEYS) {
        flood(&mut unwalked, from, |cell, _| within_reach.push(cell));
        board[within_reach.swap_remove(rng.below(within_reach.len()))] = key;
    }
    board
}

/// Returns the cells of the path from the entrance to `exit`.
fn path_to(board: &Board, exit: Cell) -> Vec<Cell> {
    let mut steps = Vec::new();
    flood(&mut board.clone(), ENTRANCE, |cell, from| steps.push((cell, from)));
    let mut path = vec![exit];
    for (cell, from) in steps.into_iter().rev() {
        if path.last() == Some(&cell) {
            path.push(from);
        }
    }
    path.reverse();
    path
}

/// Flood-fills the free cells that are reachable from `origin`, turning them into walls. Calls `visit` with
/// each of those cells and the cell from which it was reached.
fn flood(board: &mut Board, origin: Cell, mut visit: impl FnMut(Cell, Cell)) {
    let mut pending = vec![origin];
    board[origin] = WALL;
    while let Some(here) = pending.pop() {
        for direction in DIRECTIONS {
            if let Some(next) = board.grid().step(here, direction).filter(|&next| board[next] == FREE) {
                board[next] = WALL;
                visit(next, here);
                pending.push(next);
            }
        }
    }
}
