//! The board representation of the `rays` method. Each cell has one byte, its *stamp*, which records which
//! side of the bidirectional search (from the start or from the finish) has visited the cell, and at which
//! BFS level modulo 3. A *strip* is 64 columns of one row.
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

/// The stamp bits of the start side and the finish side. A stamp is 0 for an unvisited cell, `WALL` for a
/// wall, and otherwise the bit of the side that found the cell combined with a level bit.
pub const SIDES: [u8; 2] = [0b01, 0b10];
pub const WALL: u8 = 0b100;
const FIRST_LEVEL: u8 = 0b1000;
/// All three level bits together. This marks a cell visited at an unspecified earlier level, since it differs
/// from every single level's bit.
pub const LONG_AGO: u8 = 0b11_1000;

/// Returns the stamp's level bit for this BFS depth. The three level bits represent the depth modulo 3.
pub fn level_at(depth: u32) -> u8 {
    FIRST_LEVEL << (depth % 3)
}

#[inline(always)]
pub fn next_level(level: u8) -> u8 {
    (level << 1 & LONG_AGO).max(FIRST_LEVEL)
}

/// The maximum number of stamps, chosen so that a cell index and one of eight directions fit in 32 bits
/// together.
pub const MAX_CELLS: usize = 1 << (u32::BITS - 3);

/// Boards with at least this many columns get a padded row stride that avoids cache conflicts.
const WIDE: usize = 256;

#[derive(Default)]
pub struct Stamps {
    pub cells: Vec<u8>,
    pub stride: usize,
    cols: usize,
}

impl Stamps {
    /// Returns the row stride for a board of this size, or `None` if the board would need more than `limit`
    /// stamps.
    pub fn stride_for(rows: usize, cols: usize, limit: usize) -> Option<usize> {
        // Prefer a stride of an odd number of cache lines. Otherwise the cells of a column would map to only
        // a few cache sets.
        let spaced = (cols >= WIDE).then(|| (strips(cols) | 1) * 64);
        spaced
            .into_iter()
            .chain([cols + 1])
            .find(|&stride| Self::length(rows, stride) <= limit.min(MAX_CELLS))
    }

    /// Returns the number of stamps to allocate. The last 64 are padding, so that a whole vector can be
    /// accessed at the end of the last row.
    pub fn length(rows: usize, stride: usize) -> usize {
        (rows + 2).saturating_mul(stride).saturating_add(1 + 64)
    }

    /// Allocates the stamps for a board and writes the border of walls. The caller must then set every strip
    /// (64 columns of one row), in row-major order.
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

    /// Validates the board, marks every non-wall cell as unvisited, and returns the start and the finish. The
    /// text is first copied into the stamp array, so that one vector can process several rows of a narrow
    /// board.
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

    /// For each side, returns a mask of the open cells that it has not visited, in columns
    /// `64 * strip..64 * (strip + 1)` of `row`.
    #[inline(always)]
    pub fn strip<S: Simd>(&self, simd: S, row: usize, strip: usize) -> [u64; 2] {
        let stamps = u8x64::from_slice(simd, &self.cells[self.index_of(Cell::new(row, 64 * strip))..][..64]);
        let on_board = low_bits(self.cols - 64 * strip);
        [
            (stamps & (SIDES[0] | WALL)).simd_eq(0).to_bitmask() & on_board,
            (stamps & (SIDES[1] | WALL)).simd_eq(0).to_bitmask() & on_board,
        ]
    }

    /// Sets the 64 stamps of a strip from each side's mask of unvisited cells. A row's last strip may
    /// overwrite the following rows with walls, so the rows must be set from top to bottom.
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

    /// Returns two masks for a strip of 64 columns: the cells whose depth is 1 modulo 3, and the cells whose
    /// depth is 2 modulo 3.
    #[inline(always)]
    pub fn depths<S: Simd>(&self, simd: S, row: usize, strip: usize) -> [u64; 2] {
        let stamps = u8x64::from_slice(simd, &self.cells[self.index_of(Cell::new(row, 64 * strip))..][..64]);
        [(stamps & level_at(1)).simd_ne(0).to_bitmask(), (stamps & level_at(2)).simd_ne(0).to_bitmask()]
    }

    /// Replaces [`LONG_AGO`] with the actual level bit in the stamps of a strip of 64 columns. `one` and
    /// `two` are masks of the cells whose depth is 1 and 2 modulo 3.
    #[inline(always)]
    pub fn set_depths<S: Simd>(&mut self, simd: S, row: usize, strip: usize, [one, two]: [u64; 2]) {
        // A row's last strip may extend into the next row, whose stamps must not change.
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
            // Dividing by `level_at(1)` maps the three level bits to 0, 1 and 2.
            stamp => TrailMark::At(u32::from(stamp / level_at(1))),
        }
    }
}
