//! The layouts of a BFS's visited set that store each flag in its own byte. A cell may have several flags,
//! such as one per key set in a maze.

use super::Visited;
use crate::grid::buffer;

#[derive(Default)]
pub struct Flat(Vec<bool>);

impl<const FLAGS: usize> Visited<FLAGS> for Flat {
    fn bytes(&self) -> usize {
        buffer::bytes(&self.0)
    }

    fn footprint(rows: usize, stride: usize) -> usize {
        rows * stride * FLAGS
    }

    fn reset(&mut self, rows: usize, stride: usize) {
        self.0.clear();
        buffer::resize(&mut self.0, rows * stride * FLAGS, false);
    }

    #[inline(always)]
    fn contains(&self, cell: usize, flag: usize) -> bool {
        self.0[cell * FLAGS + flag]
    }

    #[inline(always)]
    fn insert(&mut self, cell: usize, flag: usize) {
        self.0[cell * FLAGS + flag] = true;
    }
}

/// Nested vectors indexed as `visited[row][col][flag]`, the layout that tutorials use.
#[derive(Default)]
pub struct Nested<const FLAGS: usize> {
    rows: Vec<Vec<[bool; FLAGS]>>,
    stride_log: u32,
}

impl<const FLAGS: usize> Nested<FLAGS> {
    #[inline(always)]
    fn row_and_col(&self, cell: usize) -> (usize, usize) {
        (cell >> self.stride_log, cell & ((1 << self.stride_log) - 1))
    }
}

impl<const FLAGS: usize> Visited<FLAGS> for Nested<FLAGS> {
    fn stride(cols: usize) -> usize {
        cols.next_power_of_two()
    }

    fn bytes(&self) -> usize {
        buffer::bytes(&self.rows) + self.rows.iter().map(buffer::bytes).sum::<usize>()
    }

    fn footprint(rows: usize, stride: usize) -> usize {
        rows * (stride * FLAGS + size_of::<Vec<u8>>())
    }

    fn reset(&mut self, rows: usize, stride: usize) {
        self.stride_log = stride.ilog2();
        buffer::grow(&mut self.rows, rows, Vec::new());
        for row in &mut self.rows[..rows] {
            row.clear();
            buffer::resize(row, stride, [false; FLAGS]);
        }
    }

    #[inline(always)]
    fn contains(&self, cell: usize, flag: usize) -> bool {
        let (row, col) = self.row_and_col(cell);
        self.rows[row][col][flag]
    }

    #[inline(always)]
    fn insert(&mut self, cell: usize, flag: usize) {
        let (row, col) = self.row_and_col(cell);
        self.rows[row][col][flag] = true;
    }
}
