//! A copy of a board with one byte per cell and a border of walls, so that a search never has to test for the
//! board's edge.

use super::{Cell, Grid, buffer, prefetch};

#[derive(Default)]
pub struct PaddedGrid {
    pub cells: Vec<u8>,
    /// The number of rows, including the two border rows.
    pub rows: usize,
    pub stride: usize,
}

impl PaddedGrid {
    /// Copies `grid` into this buffer and surrounds it with `wall` bytes. `stride` must be at least
    /// `grid.cols() + 2`.
    ///
    /// # Panics
    /// Panics if a cell's index would not fit in the `u32` that the engines' queues store. A board within its
    /// problem's size limit stays far below that bound, whichever `stride` its `Layout` uses.
    pub fn copy(&mut self, grid: Grid<'_>, stride: usize, wall: u8) {
        self.rows = grid.rows() + 2;
        self.stride = stride;
        let length = self.rows.checked_mul(stride).filter(|&length| u32::try_from(length).is_ok());
        self.cells.clear();
        buffer::resize(&mut self.cells, length.expect("a cell's index fits into 32 bits"), wall);
        for (row, padded) in self.cells.chunks_exact_mut(stride).skip(1).take(grid.rows()).enumerate() {
            prefetch::page_after(grid.row(row));
            padded[1..=grid.cols()].copy_from_slice(grid.row(row));
        }
    }

    pub fn index_of(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride + cell.col + 1
    }

    /// Returns the index of the only cell that contains either of the two bytes, or `None` unless there is
    /// exactly one such cell.
    pub fn only(&self, byte: u8, or: u8) -> Option<usize> {
        let mut found = memchr::memchr2_iter(byte, or, &self.cells);
        found.next().filter(|_| found.next().is_none())
    }
}
