//! Replays a path by the rules alone. A path that passes proves that the answer is at most its length.
#![cfg(feature = "cli")]

use anyhow::{Result, ensure};

use super::rules::Square;
use crate::grid::{Cell, Grid};

/// Says which rule a path breaks first, if any.
pub fn replay(grid: Grid<'_>, path: &[Cell]) -> Result<()> {
    let square = |cell: &Cell| {
        (cell.row < grid.rows() && cell.col < grid.cols()).then(|| grid.at(*cell)).and_then(Square::of)
    };
    ensure!(path.first().and_then(square) == Some(Square::Start), "it does not begin at the start");
    for (number, (from, to)) in (1_usize..).zip(path.iter().zip(&path[1..])) {
        ensure!(square(to).is_some(), "move {number} leaves the board");
        let (down, right) = (to.row as isize - from.row as isize, to.col as isize - from.col as isize);
        let length = down.abs().max(right.abs());
        let direction = (down.signum(), right.signum());
        ensure!(
            length > 0 && (down, right) == (direction.0 * length, direction.1 * length),
            "move {number} is not along a row, column or diagonal"
        );
        let mut passed =
            (1..=length).filter_map(|far| grid.step(*from, (direction.0 * far, direction.1 * far)));
        ensure!(passed.all(|cell| square(&cell) != Some(Square::Wall)), "move {number} runs into a wall");
    }
    ensure!(path.last().and_then(square) == Some(Square::Finish), "it does not end at the finish");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Board;

    #[test]
    fn each_rule_is_enforced() {
        let board = Board::drawn(
            "SX..
             X...
             ..XF",
        );
        let paths: [(&[(usize, usize)], &str); 9] = [
            (&[(0, 0), (1, 1), (1, 3), (2, 3)], "legal"),
            (&[], "it does not begin at the start"),
            (&[(1, 3), (2, 3)], "it does not begin at the start"),
            (&[(0, 0), (1, 1), (1, 4)], "move 2 leaves the board"),
            (&[(0, 0), (2, 3)], "move 1 is not along a row, column or diagonal"),
            (&[(0, 0), (0, 0)], "move 1 is not along a row, column or diagonal"),
            (&[(0, 0), (0, 3), (2, 3)], "move 1 runs into a wall"),
            (&[(0, 0), (2, 2), (2, 3)], "move 1 runs into a wall"),
            (&[(0, 0), (1, 1)], "it does not end at the finish"),
        ];
        for (path, verdict) in paths {
            let path: Vec<Cell> = path.iter().map(|&(row, col)| Cell::new(row, col)).collect();
            assert_eq!(
                replay(board.grid(), &path).map_or_else(|foul| foul.to_string(), |()| "legal".into()),
                verdict
            );
        }
    }
}
