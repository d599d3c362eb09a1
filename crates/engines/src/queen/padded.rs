//! Board loading shared by the queen's and the king's `textbook` engines.

use crate::grid::PaddedGrid;
use crate::{Grid, Refusal};

pub const WALL: u8 = b'X';
pub const FREE: u8 = b'.';

/// Validates `grid` and copies it into `board`, normalising each cell to [`WALL`] or [`FREE`]. Returns the
/// indices of the start and the finish.
pub fn load_padded(board: &mut PaddedGrid, grid: Grid<'_>, stride: usize) -> Result<[usize; 2], Refusal> {
    board.copy(grid, stride, WALL);
    let (start, finish) = board.only(b'S', b's').zip(board.only(b'F', b'f')).ok_or(Refusal::BreaksRules)?;
    board.cells[start] = FREE;
    board.cells[finish] = FREE;
    let mut is_valid = true;
    for cell in &mut board.cells {
        let is_wall = (*cell == b'X') | (*cell == b'x') | (*cell == b'#');
        is_valid &= is_wall | (*cell == FREE);
        *cell = if is_wall { WALL } else { FREE };
    }
    if is_valid { Ok([start, finish]) } else { Err(Refusal::BreaksRules) }
}
