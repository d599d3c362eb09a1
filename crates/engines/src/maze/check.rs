//! Checks a path by replaying it against the maze's rules, without any search. A valid path proves that the
//! answer is at most the path's length.

use super::rules::{DIRECTIONS, LETTERS, tile_of};
use crate::{Cell, Grid, Tile};

/// Replays `path` on `grid`. Returns an error that describes the first rule that the path breaks, if any.
pub fn replay(grid: Grid<'_>, path: &[Cell]) -> Result<(), String> {
    let tile = |cell: &Cell| grid.get(*cell).and_then(tile_of);
    if path.first().and_then(tile) != Some(Tile::Start) {
        return Err("it does not begin at the start".into());
    }
    let mut held = [false; LETTERS];
    for (number, (&from, &to)) in (1_usize..).zip(path.iter().zip(&path[1..])) {
        check_move(grid, from, to, &mut held).map_err(|fault| format!("move {number} {fault}"))?;
    }
    if path.last().and_then(tile) == Some(Tile::Goal) {
        Ok(())
    } else {
        Err("it does not end at an exit".into())
    }
}

/// Checks that one move is legal with the keys in `held`. If the move ends on a key, adds that key to `held`.
fn check_move(grid: Grid<'_>, from: Cell, to: Cell, held: &mut [bool; LETTERS]) -> Result<(), &'static str> {
    if !DIRECTIONS.iter().any(|&direction| grid.step(from, direction) == Some(to)) {
        return Err("is not a step to a neighbouring cell");
    }
    match tile_of(grid.at(to)) {
        None | Some(Tile::Wall) => return Err("runs into a wall"),
        Some(Tile::Door(letter)) if !held[usize::from(letter)] => {
            return Err("enters a door without its key");
        }
        Some(Tile::Key(letter)) => held[usize::from(letter)] = true,
        Some(_) => {}
    }
    Ok(())
}
