//! Stores the board as bit masks, in blocks of `8 * V` rows by 64 columns. A block consists of `V` vectors of
//! one cache line each. A *band* is one row of blocks. A *ray* is a queen's move in progress, and a *side* is
//! one half of the bidirectional search.
//!
//! ```text
//!   ┌───────┬───────┐      Blocks are numbered in reading order. A band of walls lies above and
//!   │ 0     │ 1   ##│      below the board. A band ends in at least `8 * V` columns of wall.
//!   ├───────┼───────┤      So each block has neighbours at fixed distances (1 and `stride`), and
//!   │ 2 ....│ 3 ..##│      no ray ever has to ask whether it is leaving the board.
//!   ├───────┼───────┤
//!   │ 4     │ 5   ##│
//!   └───────┴───────┘
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};
use fearless_simd_macros::simd;

use super::super::scan::{OddCells, Scan};
use crate::grid::bits::{first_64, low_bits};
use crate::grid::prefetch;
use crate::grid::vectors::{Vectors, each};
use crate::{Cell, Grid, Refusal};

/// The cells of a block, in registers.
pub type Cells<S, const V: usize> = Vectors<u64x8<S>, V>;

/// Returns the vector lane that holds row group `group`, where a group is `V` consecutive rows. The even
/// groups occupy the first four lanes and the odd groups the last four, which suits the [fills](super::fill).
#[inline(always)]
pub const fn lane_of(group: usize) -> usize {
    group % 2 * 4 + group % 8 / 2
}

/// The cells of a block, in memory. Row `r` is in vector `r % V`, so each lane holds `V` consecutive rows.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block<const V: usize>([[u64; 8]; V]);

impl<const V: usize> Default for Block<V> {
    #[inline(always)]
    fn default() -> Self {
        Self([[0; 8]; V])
    }
}

impl<const V: usize> Block<V> {
    /// Returns the bits of one row. `row` may be a board row, because it is reduced modulo the block's
    /// height.
    #[inline(always)]
    pub fn row(&self, row: usize) -> u64 {
        self.0[row % V][lane_of(row / V)]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut u64 {
        &mut self.0[row % V][lane_of(row / V)]
    }

    /// Returns the index and the bits of each non-empty row, from top to bottom.
    pub fn occupied_rows(&self) -> impl Iterator<Item = (usize, u64)> {
        (0..8 * V).map(|row| (row, self.row(row))).filter(|&(_, cols)| cols != 0)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Cells<S, V> {
        each!(Vectors([u64x8::splat(simd, 0); V]), |i| u64x8::load_array_ref(simd, &self.0[i]))
    }

    #[inline(always)]
    pub fn of<S: Simd>(cells: Cells<S, V>) -> Self {
        each!(Self::default(), |i| cells[i].to_array())
    }
}

/// The state of one block for one side of the search. All fields except `unvisited` are zero between cases.
#[derive(Clone, Copy, Default)]
pub struct BlockState<const V: usize> {
    pub unvisited: Block<V>,
    pub frontier: Block<V>,
    pub entering: Entering,
    /// All ones while the block is active (due to be visited by a BFS level), and 0 otherwise. It is a mask
    /// and not a `bool`, so that `rays & !queued` tests at once whether entering rays must activate the
    /// block.
    pub queued: u64,
    /// The index in `Blocks::halfway` of the downward pass's results for this block, or 0 if there are none.
    pub halfway: usize,
}

impl<const V: usize> BlockState<V> {
    /// Whether all fields except `unvisited` are zero, as they must be between searches.
    pub fn is_at_rest(&self) -> bool {
        let Self { frontier, entering, queued, halfway, .. } = self;
        let words =
            [entering.straight.0, entering.rightward.0, entering.leftward.0, *queued, *halfway as u64];
        frontier.0.as_flattened().iter().chain(&words).all(|&word| word == 0)
    }
}

/// The rays that enter a block from the band above it (in the downward pass) or below it (in the upward
/// pass). The diagonal rays are already shifted to match the block's shear, which turns diagonals into
/// columns.
#[derive(Clone, Copy, Default)]
pub struct Entering {
    pub rightward: RayBits,
    pub straight: RayBits,
    pub leftward: RayBits,
}

/// A mask of rays with one bit per column. The alignment padding stops the compiler from merging the loads of
/// two adjacent masks. A merged load would have to wait until both preceding stores had reached the cache.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct RayBits(pub u64);

/// How a board is divided into blocks.
#[derive(Clone, Copy, Default)]
pub struct Tiling<const V: usize> {
    /// The number of blocks in a band (one row of blocks).
    pub stride: usize,
    pub blocks: usize,
}

impl<const V: usize> Tiling<V> {
    pub const HEIGHT: usize = 8 * V;

    pub fn of(rows: usize, cols: usize) -> Self {
        let stride = (cols + Self::HEIGHT).div_ceil(64);
        // Add two padding blocks at the front and one at the back. A ray can activate a block next to the
        // board, and visiting that block accesses its neighbours too.
        Self { stride, blocks: (rows.div_ceil(Self::HEIGHT) + 2) * stride + 3 }
    }

    #[inline(always)]
    pub fn block_of(self, cell: Cell) -> usize {
        (cell.row / Self::HEIGHT + 1) * self.stride + 2 + cell.col / 64
    }

    /// The top left cell of a block on the board.
    pub fn corner_of(self, block: usize) -> Cell {
        // Use 32-bit division, which takes a third of the time of 64-bit division on older processors.
        let block = block as u32 - 2;
        let stride = self.stride as u32;
        Cell::new((block / stride - 1) as usize * Self::HEIGHT, (block % stride) as usize * 64)
    }
}

/// Parses `grid` into blocks, marking every non-wall cell as unvisited for both sides. Reports to `ends`
/// every cell that is neither a wall nor `.`.
#[simd]
#[inline(never)]
pub fn parse<S: Simd, const V: usize>(
    simd: S,
    grid: Grid<'_>,
    tiling: Tiling<V>,
    [states, copies]: [&mut [BlockState<V>]; 2],
    ends: &mut OddCells,
) -> Result<(), Refusal> {
    let first_block = |row| tiling.block_of(Cell::new(row, 0));
    for block in (0..first_block(0)).chain(first_block(grid.rows() - 1)..tiling.blocks) {
        states[block].unvisited = Block::default();
        copies[block].unvisited = Block::default();
    }
    let whole = grid.cols() / 64;
    let tail_cells = low_bits(grid.cols() % 64);
    let bands = states[first_block(0)..]
        .chunks_exact_mut(tiling.stride)
        .zip(copies[first_block(0)..].chunks_exact_mut(tiling.stride));
    for (top, (band, copies)) in (0..grid.rows()).step_by(8 * V).zip(bands) {
        let (states, tail_states) = band.split_at_mut(whole);
        tail_states[tail_states.len() - 1].unvisited = Default::default();
        for row in top..grid.rows().min(top + 8 * V) {
            let (text, tail) = grid.row_onwards(row).split_at(whole * 64);
            for (strip, (state, bytes)) in states.iter_mut().zip(text.as_chunks().0).enumerate() {
                prefetch::page_after(bytes);
                let scan = Scan::of(u8x64::load_array_ref(simd, bytes), u64::MAX);
                *state.unvisited.row_mut(row) = scan.open;
                if scan.odd != 0 {
                    ends.note(scan.odd, row, strip)?;
                }
            }
            prefetch::page_after(tail);
            let scan = Scan::of(first_64(simd, tail), tail_cells);
            *tail_states[0].unvisited.row_mut(row) = scan.open;
            if scan.odd != 0 {
                ends.note(scan.odd, row, whole)?;
            }
        }
        copies.iter_mut().zip(band).for_each(|(copy, state)| copy.unvisited = state.unvisited);
    }
    Ok(())
}
