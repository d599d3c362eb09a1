//! What boards and maps in a flat slice have in common.

use gridrush_engines::{Grid, Problem, Refusal};

use crate::Error;
use crate::input::{Cause, Fault, InputError};

/// Up to this many cells, a board's memory is not worth asking for beforehand.
const SMALL_BOARD: usize = 1 << 14;

/// The cells as rows of this length, unless there are none or the last row is short.
#[inline]
pub fn grid(cells: &[u8], cols: usize) -> Option<Grid<'_>> {
    Grid::new(cells, rows(cells.len(), cols)?, cols, cols)
}

#[inline]
pub fn rows(cells: usize, cols: usize) -> Option<usize> {
    cells.checked_div(cols).filter(|&rows| rows > 0 && rows * cols == cells)
}

/// What is wrong with the shape of so many cells in rows of this length, if anything is.
pub fn shape_fault(cells: usize, cols: usize) -> Option<Fault> {
    if cells == 0 || cols == 0 {
        return Some(Fault::of_line(0, "", Cause::ZeroSize));
    }
    let (whole, found) = ((cells / cols) as u64, (cells % cols) as u64);
    (found > 0)
        .then(|| Fault::of_line(whole, "", Cause::RowLength { row: whole + 1, found, expected: cols as u64 }))
}

/// The fault of a size that is beyond the problem's limit.
pub fn too_large(problem: Problem) -> Fault {
    Fault::of_line(0, "", Cause::TooLarge { problem })
}

pub fn error(fault: Fault) -> Error {
    Error::Input(InputError { file: "<board>".into(), case: None, fault }.into())
}

/// Asks the system for memory that a search may need, and gives it back. Rust would abort if the search found none.
#[derive(Default)]
pub struct Headroom {
    granted: usize,
}

impl Headroom {
    /// A board that has no footprint is refused before anything is allocated.
    #[inline]
    pub fn check(
        &mut self,
        grid: Grid<'_>,
        footprint: impl FnOnce() -> Result<usize, Refusal>,
    ) -> Result<(), Error> {
        let bytes = if grid.area() <= SMALL_BOARD { 0 } else { footprint().unwrap_or(0) };
        if bytes > self.granted {
            // The compiler would drop an allocation that nothing looks at.
            std::hint::black_box(room_for::<u8>(bytes)?);
            self.granted = bytes;
        }
        Ok(())
    }
}

/// An empty vector with room for so many items.
pub fn room_for<T>(items: usize) -> Result<Vec<T>, Error> {
    let mut vector = Vec::new();
    vector
        .try_reserve_exact(items)
        .map(|()| vector)
        .map_err(|_| Error::Memory { bytes: items.saturating_mul(size_of::<T>()) })
}

/// A distance field of so many cells, to be filled in.
pub fn field(cells: usize) -> Result<Vec<i32>, Error> {
    let mut distances = room_for(cells)?;
    distances.resize(cells, 0);
    Ok(distances)
}
