//! Helpers for boards and maps that are passed as one flat slice of cells in row-major order.

use gridrush_engines::Grid;

use crate::Error;
use crate::headroom::{NoMemory, room_for};
use crate::input::{Cause, Fault, InputError};

/// Views `cells` as rows of `cols` cells. Returns `None` if there are no cells or the last row is incomplete.
#[inline]
pub fn grid(cells: &[u8], cols: usize) -> Option<Grid<'_>> {
    Grid::new(cells, rows(cells.len(), cols)?, cols, cols)
}

#[inline]
pub fn rows(cells: usize, cols: usize) -> Option<usize> {
    cells.checked_div(cols).filter(|&rows| rows > 0 && rows * cols == cells)
}

/// Like [`grid`], but returns an error that explains what is wrong with the shape.
#[inline]
pub fn checked_grid(cells: &[u8], cols: usize) -> Result<Grid<'_>, Error> {
    grid(cells, cols).ok_or_else(|| error(shape_fault(cells.len(), cols).expect("there is no grid")))
}

/// Returns the reason why `cells` cells cannot form a board with `cols` columns, or `None` if they can.
pub fn shape_fault(cells: usize, cols: usize) -> Option<Fault> {
    if cells == 0 || cols == 0 {
        return Some(Fault::of_line(0, "", Cause::ZeroSize));
    }
    let whole = (cells / cols) as u64;
    let found = (cells % cols) as u64;
    (found > 0)
        .then(|| Fault::of_line(whole, "", Cause::RowLength { row: whole + 1, found, expected: cols as u64 }))
}

pub fn error(fault: Fault) -> Error {
    Error::Input(InputError::in_file("<board>".into(), fault).into())
}

pub fn no_memory(NoMemory { bytes }: NoMemory) -> Error {
    Error::Memory { bytes }
}

/// Allocates a zeroed distance field of `cells` cells. Fails if there is not enough memory.
pub fn field(cells: usize) -> Result<Vec<i32>, Error> {
    let mut distances = room_for(cells).map_err(no_memory)?;
    distances.resize(cells, 0);
    Ok(distances)
}
