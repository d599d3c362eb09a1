use gridrush_engines::{Cell, Descriptor, Problem, Tile};

use super::flat;
use crate::Error;
use crate::input::{Cause, Fault};

/// Converts a wall mask into a board, in place. `cells` holds rows of `cols` bytes in row-major order, where
/// zero is floor and any other byte is a wall.
///
/// `start` or `goal` may be `None` if the board is for a [distance
/// field](crate::Solver::distances_to_goal_flat) that does not need it. For example, distances to the goal
/// need no start.
///
/// ```
/// use gridrush::{Cell, Problem, mask_to_board};
///
/// let mut cells = [0, 1, 0,
///                  0, 0, 0];
/// mask_to_board(Problem::Maze, &mut cells, 3, Some(Cell::new(0, 0)), Some(Cell::new(0, 2)))?;
/// assert_eq!(&cells, b"0#1\
///                      ...");
/// # Ok::<(), gridrush::Error>(())
/// ```
///
/// # Errors
/// [`Error::Input`] if the size is invalid, if `start` or `goal` is outside the mask or on a wall, or if both
/// are the same cell. The mask is then left unchanged.
pub fn mask_to_board(
    problem: Problem,
    cells: &mut [u8],
    cols: usize,
    start: Option<Cell>,
    goal: Option<Cell>,
) -> Result<(), Error> {
    let mask = flat::checked_grid(cells, cols)?;
    for (end, cell) in [("start", start), ("goal", goal)] {
        let Some(cell) = cell else { continue };
        let fault = match mask.get(cell) {
            None => "is outside the board",
            Some(1..) => "is on a wall",
            Some(0) if start == goal => "is also the goal, and a board cannot hold both on one cell",
            Some(0) => continue,
        };
        return Err(flat::error(Fault::of_line(0, "", Cause::Misplaced { end, cell, fault })));
    }
    let spell = Descriptor::of(problem).spelling_of;
    let floor = spell(Tile::Floor);
    let wall = spell(Tile::Wall);
    cells.iter_mut().for_each(|cell| *cell = if *cell == 0 { floor } else { wall });
    for (tile, cell) in [(Tile::Start, start), (Tile::Goal, goal)] {
        cell.inspect(|cell| cells[cell.row * cols + cell.col] = spell(tile));
    }
    Ok(())
}
