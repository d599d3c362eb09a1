//! A bit for each cell, in blocks of 8 rows by 64 columns. A block is one cache line and one vector.
//!
//! ```text
//!   ┌───────┬───────┐      Blocks are numbered in reading order. A band of walls lies above and
//!   │ 0     │ 1   ##│      below the board, and every band ends in at least 8 columns of wall.
//!   ├───────┼───────┤      So each block has neighbours at fixed distances (1 and `stride`), and
//!   │ 2 ....│ 3 ..##│      no ray ever has to ask whether it is leaving the board.
//!   ├───────┼───────┤
//!   │ 4     │ 5   ##│      A cell is its bit's number: block * 512 + row * 64 + column.
//!   └───────┴───────┘
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::scan::{Scan, are_ends};
use crate::grid::bits::{first_64, low_bits, ones};
use crate::grid::{Grid, Refusal};

/// So that a cell and one of eight directions fit into 32 bits.
const MAX_BLOCKS: usize = (1 << 29) / 512;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block(pub [u64; 8]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn of<S: Simd>(rows: u64x8<S>) -> Self {
        Self(rows.to_array())
    }
}

/// Single cells of a plane.
pub trait Cells {
    /// The row of a block that holds `cell`.
    fn word(&self, cell: u32) -> u64;

    fn word_mut(&mut self, cell: u32) -> &mut u64;

    #[inline(always)]
    fn has(&self, cell: u32) -> bool {
        self.word(cell) >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    fn set(&mut self, cell: u32) {
        *self.word_mut(cell) |= 1 << (cell % 64);
    }

    #[inline(always)]
    fn unset(&mut self, cell: u32) {
        *self.word_mut(cell) &= !(1 << (cell % 64));
    }
}

impl Cells for [Block] {
    #[inline(always)]
    fn word(&self, cell: u32) -> u64 {
        self[cell as usize / 512].0[cell as usize / 64 % 8]
    }

    #[inline(always)]
    fn word_mut(&mut self, cell: u32) -> &mut u64 {
        &mut self[cell as usize / 512].0[cell as usize / 64 % 8]
    }
}

#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// Blocks in a band.
    pub stride: usize,
    pub blocks: usize,
}

impl Shape {
    pub fn of(rows: usize, cols: usize) -> Self {
        let stride = (cols + 8).div_ceil(64);
        // One more block at each end, for the diagonal neighbours of the first and the last.
        Self { stride, blocks: (rows.div_ceil(8) + 2) * stride + 3 }
    }

    pub fn is_addressable(self) -> bool {
        self.blocks <= MAX_BLOCKS
    }

    fn first_block(self, row: usize) -> usize {
        (row / 8 + 1) * self.stride + 2
    }
}

/// Fills `open` with the cells that are no wall, and gives the start and the finish.
#[inline(always)]
pub fn parse<S: Simd>(
    simd: S,
    grid: Grid<'_>,
    shape: Shape,
    open: &mut [Block],
) -> Result<[u32; 2], Refusal> {
    open[..shape.first_block(0)].fill(Block::default());
    open[shape.first_block(grid.rows() - 1)..].fill(Block::default());
    let (whole, tail_cells) = (grid.cols() / 64, low_bits(grid.cols() % 64));
    let mut ends = Ends::default();
    for row in 0..grid.rows() {
        let first = shape.first_block(row);
        let (blocks, tail_blocks) = open[first..][..shape.stride].split_at_mut(whole);
        let (text, tail) = grid.row_onwards(row).split_at(whole * 64);
        let cell = |strip: usize| ((first + strip) * 512 + row % 8 * 64) as u32;
        for (strip, (block, bytes)) in blocks.iter_mut().zip(text.as_chunks().0).enumerate() {
            let scan = Scan::of(u8x64::load_array_ref(simd, bytes), u64::MAX);
            block.0[row % 8] = scan.open;
            if scan.odd != 0 {
                ends.note(scan.odd, bytes, cell(strip))?;
            }
        }
        let scan = Scan::of(first_64(simd, tail), tail_cells);
        tail_blocks[tail_blocks.len() - 1].0[row % 8] = 0;
        tail_blocks[0].0[row % 8] = scan.open;
        if scan.odd != 0 {
            ends.note(scan.odd, tail, cell(whole))?;
        }
    }
    if are_ends(ends.bytes[0], ends.bytes[1]) { Ok(ends.cells) } else { Err(Refusal::Invalid) }
}

/// The first two odd cells. A third makes the board invalid.
#[derive(Default)]
struct Ends {
    cells: [u32; 2],
    bytes: [u8; 2],
    count: usize,
}

impl Ends {
    #[cold]
    #[inline(never)]
    fn note(&mut self, odd: u64, text: &[u8], first_cell: u32) -> Result<(), Refusal> {
        for col in ones(odd) {
            *self.cells.get_mut(self.count).ok_or(Refusal::Invalid)? = first_cell + col as u32;
            self.bytes[self.count] = text[col];
            self.count += 1;
        }
        Ok(())
    }
}
