//! Validates a queen's path using only the rules of the problem. A valid path proves that the answer is at
//! most the path's number of moves.

use super::rules::tile_of;
use crate::{Cell, Grid, Tile};

/// Checks a path, and returns an error that describes the first broken rule if the path is invalid.
pub fn replay(grid: Grid<'_>, path: &[Cell]) -> Result<(), String> {
    let tile = |cell: &Cell| grid.get(*cell).and_then(tile_of);
    if path.first().and_then(tile) != Some(Tile::Start) {
        return Err("it does not begin at the start".into());
    }
    for (number, (&from, &to)) in (1_usize..).zip(path.iter().zip(&path[1..])) {
        check_move(grid, from, to).map_err(|fault| format!("move {number} {fault}"))?;
    }
    if path.last().and_then(tile) == Some(Tile::Goal) {
        Ok(())
    } else {
        Err("it does not end at the finish".into())
    }
}

fn check_move(grid: Grid<'_>, from: Cell, to: Cell) -> Result<(), &'static str> {
    grid.get(to).ok_or("leaves the board")?;
    let down = to.row as isize - from.row as isize;
    let right = to.col as isize - from.col as isize;
    let length = down.abs().max(right.abs());
    let direction = (down.signum(), right.signum());
    if length == 0 || (down, right) != (direction.0 * length, direction.1 * length) {
        return Err("is not along a row, column or diagonal");
    }
    let mut passed = (1..=length).filter_map(|far| grid.step(from, (direction.0 * far, direction.1 * far)));
    if passed.any(|cell| tile_of(grid.at(cell)) == Some(Tile::Wall)) {
        Err("runs into a wall")
    } else {
        Ok(())
    }
}
