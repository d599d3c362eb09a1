//! A board for the plain searches, on which each cell knows its open neighbours.
//!
//! In a labyrinth, the usual BFS spends most of its time on mispredicted tests for a wall. A loop over the open neighbours has
//! no such test, and in a corridor it runs just once.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fearless_simd_macros::simd;

use super::UNREACHED;
use crate::grid::{PaddedGrid, buffer};
use crate::{Cell, DIRECTIONS, Descriptor, Grid};

const VECTOR: usize = 64;

/// All three arrays have a wall around the board.
#[derive(Default)]
pub struct Linked {
    pub board: PaddedGrid,
    /// For each cell, a bit for each of the [`DIRECTIONS`] in which a move meets no wall. A search may clear them.
    pub links: Vec<u8>,
    pub depths: Vec<i32>,
}

impl Linked {
    pub fn footprint(rows: usize, cols: usize) -> usize {
        ((rows + 2) * (cols + 2) + VECTOR) * (2 + size_of::<i32>())
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.board.cells) + buffer::bytes(&self.links) + buffer::bytes(&self.depths)
    }

    /// What to add to an index for each of the [`DIRECTIONS`].
    #[inline]
    pub fn offsets(&self) -> [isize; 8] {
        DIRECTIONS.map(|(down, right)| down * self.board.stride as isize + right)
    }

    /// Links the cells for this problem's moves, and leaves them all unreached.
    #[simd]
    #[inline(never)]
    pub fn load<S: Simd>(&mut self, simd: S, descriptor: &Descriptor, grid: Grid<'_>) {
        let walls = descriptor.walls;
        self.board.copy(grid, grid.cols() + 2, walls[0]);
        let length = self.board.cells.len();
        self.depths.clear();
        buffer::resize(&mut self.depths, length, UNREACHED);
        // The last vector of cells looks beyond the board.
        buffer::resize(&mut self.board.cells, length + VECTOR, walls[0]);
        self.links.clear();
        buffer::resize(&mut self.links, length + VECTOR, 0);
        let first = self.board.index_of(Cell::new(0, 0));
        for (direction, _) in descriptor.directions() {
            let neighbours =
                self.board.cells[first.wrapping_add_signed(self.offsets()[direction])..].as_chunks().0;
            for (links, neighbours) in self.links[first..].as_chunks_mut().0.iter_mut().zip(neighbours) {
                let bytes = u8x64::load_array_ref(simd, neighbours);
                let is_wall = bytes.simd_eq(walls[0]) | bytes.simd_eq(walls[1]) | bytes.simd_eq(walls[2]);
                let known = u8x64::load_array_ref(simd, links);
                is_wall.select(known, known | 1 << direction).store_array(links);
            }
        }
    }

    /// Gives the sources the depth 0, and puts each once at the front of a queue that is long enough for any search. Gives their number.
    pub fn enqueue(&mut self, sources: &[Cell], queue: &mut Vec<u32>) -> usize {
        let queue = buffer::at_least(queue, self.depths.len());
        let mut queued = 0;
        for source in sources.iter().map(|&source| self.board.index_of(source)) {
            queue[queued] = source as u32;
            queued += usize::from(std::mem::replace(&mut self.depths[source], 0) == UNREACHED);
        }
        queued
    }

    /// Copies the depths out, in reading order.
    pub fn write(&self, distances: &mut [i32]) {
        let stride = self.board.stride;
        for (row, padded) in
            distances.chunks_exact_mut(stride - 2).zip(self.depths.chunks_exact(stride).skip(1))
        {
            row.copy_from_slice(&padded[1..stride - 1]);
        }
    }
}
