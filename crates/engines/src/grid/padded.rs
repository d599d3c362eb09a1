//! A byte for each cell, with a wall all round, so that a search never tests for the edge.

use super::{Cell, Grid, buffer, prefetch};

#[derive(Default)]
pub struct PaddedGrid {
    pub cells: Vec<u8>,
    /// The number of rows, the two of wall included.
    pub rows: usize,
    pub stride: usize,
}

impl PaddedGrid {
    /// Copies the board in. `stride` is at least two more than its width.
    ///
    /// # Panics
    /// If a cell's index would not fit the 32 bits that the engines' queues give it. No board within its
    /// problem's limit comes near that in any layout.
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

    /// The index of the one cell that holds either of these bytes.
    pub fn only(&self, byte: u8, or: u8) -> Option<usize> {
        let mut found = memchr::memchr2_iter(byte, or, &self.cells);
        found.next().filter(|_| found.next().is_none())
    }
}
