//! The board as bits, in blocks of 8 rows by 64 columns. A block is one cache line and one vector.
//!
//! ```text
//!   ┌───────┬───────┐      Blocks are numbered in reading order. A band of walls lies above and
//!   │ 0     │ 1   ##│      below the board, and every band ends in at least 8 columns of wall.
//!   ├───────┼───────┤      So each block has neighbours at fixed distances (1 and `stride`), and
//!   │ 2 ....│ 3 ..##│      no ray ever has to ask whether it is leaving the board.
//!   ├───────┼───────┤
//!   │ 4     │ 5   ##│
//!   └───────┴───────┘
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::super::scan::{Ends, Scan};
use crate::grid::bits::{first_64, low_bits};
use crate::grid::prefetch;
use crate::{Cell, Grid, Refusal};

/// Which word of a block holds a row. The even rows come first, which suits the [fills](super::fill).
#[inline(always)]
pub const fn lane_of(row: usize) -> usize {
    row % 2 * 4 + row % 8 / 2
}

/// Puts eight rows into the order of a block's words.
#[inline(always)]
pub const fn by_lane(rows: [u64; 8]) -> [u64; 8] {
    [rows[0], rows[2], rows[4], rows[6], rows[1], rows[3], rows[5], rows[7]]
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block(pub [u64; 8]);

impl Block {
    /// The rows from top to bottom.
    #[inline(always)]
    pub fn rows(&self) -> [u64; 8] {
        std::array::from_fn(|row| self.0[lane_of(row)])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn of<S: Simd>(rows: u64x8<S>) -> Self {
        Self(rows.to_array())
    }
}

/// All that the search knows of one block, for the sides from the start and from the finish. Everything
/// but `unvisited` is zero between cases.
#[derive(Clone, Copy, Default)]
pub struct BlockState {
    pub unvisited: [Block; 2],
    pub frontier: [Block; 2],
    pub entering: Entering,
    /// This is all ones while the block is active for that side, so one test tells if rays must activate it.
    pub queued: [u64; 2],
    /// Where the downward pass has left what it found here, or 0.
    pub halfway: usize,
}

impl BlockState {
    /// Whether no search is under way here.
    pub fn is_at_rest(&self) -> bool {
        let Self { frontier: [start, finish], entering, queued, halfway, .. } = self;
        let words = [entering.straight, entering.rightward, entering.leftward, *halfway as u64];
        [&start.0[..], &finish.0, &words, queued].into_iter().flatten().all(|&word| word == 0)
    }
}

/// The rays that enter a block's first row from the band before, the diagonal ones already shifted.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Entering {
    // In this order the compiler does not join the diagonals into one load, which two stores could not feed.
    pub rightward: u64,
    pub straight: u64,
    pub leftward: u64,
}

/// How a board is divided into blocks.
#[derive(Clone, Copy, Default)]
pub struct Tiling {
    /// The number of blocks in a band.
    pub stride: usize,
    pub blocks: usize,
}

impl Tiling {
    pub fn of(rows: usize, cols: usize) -> Self {
        let stride = (cols + 8).div_ceil(64);
        // Two more blocks before and one after, for the neighbours of a neighbour that a ray has queued.
        Self { stride, blocks: (rows.div_ceil(8) + 2) * stride + 3 }
    }

    /// The cells of all blocks, padding included.
    pub fn cells(self) -> usize {
        self.blocks.saturating_mul(8 * 64)
    }

    #[inline(always)]
    pub fn block_of(self, cell: Cell) -> usize {
        (cell.row / 8 + 1) * self.stride + 2 + cell.col / 64
    }

    /// The top left cell of a block on the board.
    pub fn corner_of(self, block: usize) -> Cell {
        // A division of 32 bits takes a third of the time on older processors.
        let (block, stride) = (block as u32 - 2, self.stride as u32);
        Cell::new((block / stride - 1) as usize * 8, (block % stride) as usize * 64)
    }
}

/// Marks the cells that are no wall as unvisited, and gives the start and the finish.
#[inline(always)]
pub fn parse<S: Simd>(
    simd: S,
    grid: Grid<'_>,
    tiling: Tiling,
    states: &mut [BlockState],
) -> Result<[Cell; 2], Refusal> {
    let first_block = |row| tiling.block_of(Cell::new(row, 0));
    for block in (0..first_block(0)).chain(first_block(grid.rows() - 1)..tiling.blocks) {
        states[block].unvisited = Default::default();
    }
    let (whole, tail_cells) = (grid.cols() / 64, low_bits(grid.cols() % 64));
    let mut ends = Ends::default();
    for (top, band) in
        (0..grid.rows()).step_by(8).zip(states[first_block(0)..].chunks_exact_mut(tiling.stride))
    {
        let (states, tail_states) = band.split_at_mut(whole);
        tail_states[tail_states.len() - 1].unvisited = Default::default();
        for row in top..grid.rows().min(top + 8) {
            let put = |state: &mut BlockState, open| {
                state.unvisited.iter_mut().for_each(|side| side.0[lane_of(row)] = open)
            };
            let (text, tail) = grid.row_onwards(row).split_at(whole * 64);
            for (strip, (state, bytes)) in states.iter_mut().zip(text.as_chunks().0).enumerate() {
                prefetch::page_after(bytes);
                let scan = Scan::of(u8x64::load_array_ref(simd, bytes), u64::MAX);
                put(state, scan.open);
                if scan.odd != 0 {
                    ends.note(scan.odd, row, strip)?;
                }
            }
            prefetch::page_after(tail);
            let scan = Scan::of(first_64(simd, tail), tail_cells);
            put(&mut tail_states[0], scan.open);
            if scan.odd != 0 {
                ends.note(scan.odd, row, whole)?;
            }
        }
    }
    ends.finish(grid)
}
