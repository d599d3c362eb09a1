//! Distance fields: the fewest moves from one cell to every other.
//!
//! Each problem runs its bit-parallel search until it dies out, and notes each level in [`Depths`]. If that finds too
//! few cells per step, as it does in a labyrinth, a plain BFS starts over.

mod depths;

pub(crate) use depths::{Depths, Half, MOST_DEPTH};

use crate::{Cell, Descriptor, Grid, Refusal, SearchLog};

/// The distance of a wall, and of a cell that no path leads to.
pub(crate) const UNREACHED: i32 = -1;

/// Finds one problem's distance fields, and keeps its buffers between boards.
pub trait FieldFinder: Send {
    /// Checks every cell, and writes a distance for each in reading order. They count from the board's start, or from a
    /// `source`, which must be floor.
    fn find(
        &mut self,
        grid: Grid<'_>,
        source: Option<Cell>,
        distances: &mut [i32],
        log: &mut SearchLog,
    ) -> Result<(), Refusal>;

    /// About the most bytes that it allocates for a board of this size.
    fn footprint(&self, rows: usize, cols: usize) -> usize;
}

/// Checks a board that is too thin for any vector form, and gives its start.
pub(crate) fn checked_start(descriptor: &Descriptor, grid: Grid<'_>) -> Result<Cell, Refusal> {
    let mut counts = [0usize; 256];
    (0..grid.rows()).flat_map(|row| grid.row(row)).for_each(|&byte| counts[usize::from(byte)] += 1);
    let count = |bytes: &[u8]| bytes.iter().map(|&byte| counts[usize::from(byte)]).sum::<usize>();
    let is_valid = (0..=u8::MAX).all(|byte| count(&[byte]) == 0 || descriptor.has_cell(byte))
        && descriptor.unique.iter().all(|unique| count(unique.spellings) == 1);
    let start = grid.cells().find(|(_, byte)| descriptor.unique[0].spellings.contains(byte));
    start.filter(|_| is_valid).map(|(cell, _)| cell).ok_or(Refusal::BreaksRules)
}

/// Copies distances out from between a wall all round. Any negative one becomes [`UNREACHED`].
pub(crate) fn unpad(padded: &[i32], cols: usize, distances: &mut [i32]) {
    for (row, padded) in distances.chunks_exact_mut(cols).zip(padded.chunks_exact(cols + 2).skip(1)) {
        row.iter_mut().zip(&padded[1..]).for_each(|(distance, &found)| *distance = found.max(UNREACHED));
    }
}
