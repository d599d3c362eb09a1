//! The board as the rays see it: a byte for each cell, which tells who has visited it and when.
//!
//! ```text
//!   X X X X X X      A row of walls lies above and below the board, and each row ends in at
//!     . . . . X      least one wall, which is also the left neighbour of the next row. One
//!     . . . . X      more byte comes first, for the corner of the first cell's neighbourhood.
//!     X X X X X X
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};
use fearless_simd_macros::simd;

use super::super::retrace::{Trail, TrailMark};
use super::super::scan::{OddCells, Scan, strips};
use crate::grid::bits::{low_bits, ones};
use crate::grid::{buffer, prefetch};
use crate::{Cell, Grid, Refusal};

/// A stamp is 0, or `WALL`, or the bit of the side that found the cell together with a bit for the level.
pub const SIDES: [u8; 2] = [0b01, 0b10];
pub const WALL: u8 = 0b100;
const FIRST_LEVEL: u8 = 0b1000;
/// All the levels' bits, which no single level has.
pub const LONG_AGO: u8 = 0b11_1000;

/// The bit of the level at this depth.
pub fn level_at(depth: u32) -> u8 {
    FIRST_LEVEL << (depth % 3)
}

#[inline(always)]
pub fn next_level(level: u8) -> u8 {
    (level << 1 & LONG_AGO).max(FIRST_LEVEL)
}

/// The most stamps that there may be, so that an index and one of eight directions fit into 32 bits.
pub const MAX_CELLS: usize = 1 << (u32::BITS - 3);

/// From this width on, rows are spaced to suit the cache.
const WIDE: usize = 256;

#[derive(Default)]
pub struct Stamps {
    pub cells: Vec<u8>,
    pub stride: usize,
    cols: usize,
}

impl Stamps {
    /// The distance between rows for a board of this size, or `None` if it needs more than `limit` stamps.
    pub fn stride_for(rows: usize, cols: usize, limit: usize) -> Option<usize> {
        // An odd number of cache lines, or the cells of a column would crowd into a few of the cache's sets.
        let spaced = (cols >= WIDE).then(|| (strips(cols) | 1) * 64);
        spaced
            .into_iter()
            .chain([cols + 1])
            .find(|&stride| Self::length(rows, stride) <= limit.min(MAX_CELLS))
    }

    /// How many stamps are allocated. The last 64 are room for a whole vector at the end of the last row.
    pub fn length(rows: usize, stride: usize) -> usize {
        (rows + 2).saturating_mul(stride).saturating_add(1 + 64)
    }

    /// Makes room for a board and walls it in. Its strips must then be set, in reading order.
    pub fn reset(&mut self, rows: usize, cols: usize, stride: usize) {
        let length = Self::length(rows, stride);
        assert!(cols < stride && length <= MAX_CELLS, "the stride was not from `stride_for`");
        self.stride = stride;
        self.cols = cols;
        buffer::resize(&mut self.cells, length, WALL);
        let first = self.index_of(Cell::new(0, 0));
        let end = self.index_of(Cell::new(rows, 0));
        self.cells[..first].fill(WALL);
        self.cells[end..].fill(WALL);
        if stride > 64 * strips(cols) {
            self.cells[first..end].chunks_exact_mut(stride).for_each(|row| row[stride - 1] = WALL);
        }
    }

    #[inline(always)]
    pub fn index_of(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride + cell.col + 1
    }

    pub fn cell_of(&self, index: u32) -> Cell {
        let index = index - 1;
        let stride = self.stride as u32;
        Cell::new((index / stride - 1) as usize, (index % stride) as usize)
    }

    /// Marks the cells that are no wall as unvisited, and gives the start and the finish. The text is copied in
    /// first, so that one vector can take many rows of a narrow board.
    #[simd]
    #[inline(never)]
    pub fn parse<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Result<[Cell; 2], Refusal> {
        self.cells.fill(b'X');
        let first = self.index_of(Cell::new(0, 0));
        for (row, stamps) in self.cells[first..].chunks_exact_mut(self.stride).take(grid.rows()).enumerate() {
            prefetch::page_after(grid.row(row));
            stamps[..grid.cols()].copy_from_slice(grid.row(row));
        }
        let mut ends = OddCells::default();
        let stride = self.stride;
        let (vectors, rest) = self.cells.as_chunks_mut();
        rest.fill(WALL);
        for (vector, stamps) in vectors.iter_mut().enumerate() {
            let scan = Scan::of(u8x64::load_array_ref(simd, stamps), u64::MAX);
            let open = mask8x64::from_bitmask(simd, scan.open);
            open.select(u8x64::splat(simd, 0), u8x64::splat(simd, WALL)).store_array(stamps);
            for index in ones(scan.odd).map(|bit| 64 * vector + bit - first) {
                ends.add(Cell::new(index / stride, index % stride))?;
            }
        }
        ends.finish(grid)
    }

    /// For each side, the cells of a strip that it has not visited.
    #[inline(always)]
    pub fn strip<S: Simd>(&self, simd: S, row: usize, strip: usize) -> [u64; 2] {
        let stamps = u8x64::from_slice(simd, &self.cells[self.index_of(Cell::new(row, 64 * strip))..][..64]);
        let on_board = low_bits(self.cols - 64 * strip);
        [
            (stamps & (SIDES[0] | WALL)).simd_eq(0).to_bitmask() & on_board,
            (stamps & (SIDES[1] | WALL)).simd_eq(0).to_bitmask() & on_board,
        ]
    }

    /// A row's last strip spills walls over the rows after it, which are set later.
    #[inline(always)]
    pub fn set_strip<S: Simd>(&mut self, simd: S, row: usize, strip: usize, unvisited: [u64; 2]) {
        let open_to_start = mask8x64::from_bitmask(simd, unvisited[0]);
        let open_to_finish = mask8x64::from_bitmask(simd, unvisited[1]);
        let if_open = open_to_finish.select(u8x64::splat(simd, 0), u8x64::splat(simd, SIDES[1] | LONG_AGO));
        let if_closed =
            open_to_finish.select(u8x64::splat(simd, SIDES[0] | LONG_AGO), u8x64::splat(simd, WALL));
        let index = self.index_of(Cell::new(row, 64 * strip));
        open_to_start.select(if_open, if_closed).store_slice(&mut self.cells[index..][..64]);
    }

    /// The cells of a strip whose depth is 1 modulo 3, and those where it is 2.
    #[inline(always)]
    pub fn depths<S: Simd>(&self, simd: S, row: usize, strip: usize) -> [u64; 2] {
        let stamps = u8x64::from_slice(simd, &self.cells[self.index_of(Cell::new(row, 64 * strip))..][..64]);
        [(stamps & level_at(1)).simd_ne(0).to_bitmask(), (stamps & level_at(2)).simd_ne(0).to_bitmask()]
    }

    /// Gives their levels to the cells of a strip that were visited [`LONG_AGO`].
    #[inline(always)]
    pub fn set_depths<S: Simd>(&mut self, simd: S, row: usize, strip: usize, [one, two]: [u64; 2]) {
        // A row's last strip reaches into the next row, whose stamps must keep all their bits.
        let beyond = !low_bits(self.cols - 64 * strip);
        let mut kept = u8x64::splat(simd, !LONG_AGO | level_at(0));
        for (cells, level) in [(one, level_at(1)), (two, level_at(2)), (beyond, LONG_AGO)] {
            kept = mask8x64::from_bitmask(simd, cells).select(u8x64::splat(simd, !LONG_AGO | level), kept);
        }
        let index = self.index_of(Cell::new(row, 64 * strip));
        let stamps = &mut self.cells[index..][..64];
        (u8x64::from_slice(simd, stamps) & kept).store_slice(stamps);
    }
}

impl Trail for Stamps {
    #[inline]
    fn mark(&self, side: usize, cell: Cell) -> TrailMark {
        match self.cells[self.index_of(cell)] {
            0 => TrailMark::Unvisited,
            stamp if stamp & SIDES[side] == 0 => TrailMark::Closed,
            // The bits of the three levels shift down to 0, 1 and 2.
            stamp => TrailMark::At(u32::from(stamp / level_at(1))),
        }
    }
}
