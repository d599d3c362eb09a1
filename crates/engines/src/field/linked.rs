//! A board representation for the queue-based searches, in which each cell stores a bit mask of its open
//! neighbours.
//!
//! In a labyrinth, an ordinary BFS spends most of its time on mispredicted branches that test for walls. A
//! loop over the set bits of the mask needs no such test, and in a corridor it runs only once.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fearless_simd_macros::simd;

use super::UNREACHED;
use crate::grid::{PaddedGrid, buffer};
use crate::{Cell, DIRECTIONS, Descriptor, Grid};

const VECTOR: usize = 64;

/// A board with the neighbour mask and the BFS depth of each cell. All three arrays include a border of walls
/// around the board.
#[derive(Default)]
pub struct Linked {
    pub board: PaddedGrid,
    /// For each cell, a mask with a bit for each of the [`DIRECTIONS`] that the problem allows and in which
    /// the neighbouring cell is not a wall. A search may clear these bits.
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

    /// Returns the index offset of one step in each of the [`DIRECTIONS`].
    #[inline]
    pub fn offsets(&self) -> [isize; 8] {
        DIRECTIONS.map(|(down, right)| down * self.board.stride as isize + right)
    }

    /// Copies the board, computes `links` for the directions that the problem allows, and marks every cell as
    /// unreached.
    #[simd]
    #[inline(never)]
    pub fn load<S: Simd>(&mut self, simd: S, descriptor: &Descriptor, grid: Grid<'_>) {
        let walls = descriptor.walls;
        self.board.copy(grid, grid.cols() + 2, walls[0]);
        let length = self.board.cells.len();
        self.depths.clear();
        buffer::resize(&mut self.depths, length, UNREACHED);
        // Pad both arrays by one vector, because the last vector access extends past the board.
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

    /// Sets the depth of each source to 0 and writes the sources, without duplicates, to the front of
    /// `queue`. Also grows `queue` to be long enough for any search. Returns the number of sources queued.
    pub fn enqueue(&mut self, sources: &[Cell], queue: &mut Vec<u32>) -> usize {
        let queue = buffer::at_least(queue, self.depths.len());
        let mut queued = 0;
        for source in sources.iter().map(|&source| self.board.index_of(source)) {
            queue[queued] = source as u32;
            queued += usize::from(std::mem::replace(&mut self.depths[source], 0) == UNREACHED);
        }
        queued
    }

    /// Copies the depths to `distances` in row-major order, without the border.
    pub fn write(&self, distances: &mut [i32]) {
        let stride = self.board.stride;
        for (row, padded) in
            distances.chunks_exact_mut(stride - 2).zip(self.depths.chunks_exact(stride).skip(1))
        {
            row.copy_from_slice(&padded[1..stride - 1]);
        }
    }
}
