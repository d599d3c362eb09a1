//! Replays a path by the rules alone. A path that passes proves that the answer is at most its length.
#![cfg(feature = "cli")]

use anyhow::{Result, bail, ensure};

use super::rules::{DIRECTIONS, LETTERS, Square};
use crate::grid::{Cell, Grid};

/// Says which rule a path breaks first, if any.
pub fn replay(grid: Grid<'_>, path: &[Cell]) -> Result<()> {
    let start = grid.cells().find(|&(_, byte)| Square::of(byte) == Some(Square::Start));
    ensure!(start.is_some_and(|(cell, _)| path.first() == Some(&cell)), "it does not begin at the start");
    let mut held = [false; LETTERS];
    for (number, (&from, &to)) in (1_usize..).zip(path.iter().zip(&path[1..])) {
        ensure!(
            DIRECTIONS.iter().any(|&direction| grid.step(from, direction) == Some(to)),
            "move {number} is not a step to a neighbouring cell"
        );
        match Square::of(grid.at(to)) {
            None | Some(Square::Wall) => bail!("move {number} runs into a wall"),
            Some(Square::Door(letter)) => {
                ensure!(held[usize::from(letter)], "move {number} enters a door without its key");
            }
            Some(Square::Key(letter)) => held[usize::from(letter)] = true,
            Some(Square::Free | Square::Start | Square::Exit) => {}
        }
    }
    ensure!(Square::of(grid.at(path[path.len() - 1])) == Some(Square::Exit), "it does not end at an exit");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Board;

    fn verdict(maze: &str, columns: &[usize]) -> String {
        let path: Vec<Cell> = columns.iter().map(|&col| Cell::new(0, col)).collect();
        replay(Board::drawn(maze).grid(), &path).err().map(|foul| foul.to_string()).unwrap_or_default()
    }

    #[test]
    fn a_key_opens_every_door_of_its_letter() {
        assert_eq!(verdict("a0AA1", &[1, 0, 1, 2, 3, 4]), "");
    }

    #[test]
    fn a_door_needs_its_own_key() {
        assert_eq!(verdict("a0A1", &[1, 2, 3]), "move 1 enters a door without its key");
        assert_eq!(verdict("0bA1", &[0, 1, 2, 3]), "move 2 enters a door without its key");
    }

    #[test]
    fn a_move_is_one_step_over_the_floor() {
        assert_eq!(verdict("0.1", &[0, 2]), "move 1 is not a step to a neighbouring cell");
        assert_eq!(verdict("10", &[1, 2]), "move 1 is not a step to a neighbouring cell");
        assert_eq!(verdict("0#1", &[0, 1, 2]), "move 1 runs into a wall");
    }

    #[test]
    fn a_path_runs_from_the_start_to_an_exit() {
        assert_eq!(verdict("0.1", &[]), "it does not begin at the start");
        assert_eq!(verdict("0.1", &[1, 2]), "it does not begin at the start");
        assert_eq!(verdict("0.1", &[0, 1]), "it does not end at an exit");
    }
}
