//! A byte for each cell, with a wall all round, so that a search never tests for the edge.

use super::Grid;

#[derive(Default)]
pub struct Fenced {
    pub cells: Vec<u8>,
    /// With the fence.
    pub rows: usize,
    pub stride: usize,
}

impl Fenced {
    /// Copies the board in. `stride` is at least two more than its width.
    pub fn copy(&mut self, grid: Grid<'_>, stride: usize, wall: u8) {
        (self.rows, self.stride) = (grid.rows() + 2, stride);
        self.cells.clear();
        self.cells.resize(self.rows * stride, wall);
        for (row, fenced) in self.cells.chunks_exact_mut(stride).skip(1).take(grid.rows()).enumerate() {
            fenced[1..=grid.cols()].copy_from_slice(grid.row(row));
        }
    }

    /// The one cell that holds either of these bytes.
    pub fn only(&self, byte: u8, or: u8) -> Option<usize> {
        let mut found = memchr::memchr2_iter(byte, or, &self.cells);
        found.next().filter(|_| found.next().is_none())
    }
}
