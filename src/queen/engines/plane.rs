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

use super::scan::{Scan, are_ends};
use crate::grid::bits::{first_64, low_bits, ones};
use crate::grid::{Cell, Grid, Refusal, prefetch};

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

/// All that the search knows of one block, for the sides from the start and from the finish. Everything
/// but `unvisited` is zero between cases.
#[derive(Clone, Copy, Default)]
pub struct Site {
    pub unvisited: [Block; 2],
    pub frontier: [Block; 2],
    /// By the level under way.
    pub found: Block,
    pub entering: Entering,
    /// All ones while the block is on that side's agenda, so that one test tells if rays must put it there.
    pub queued: [u64; 2],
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

#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub rows: usize,
    /// Blocks in a band.
    pub stride: usize,
    pub blocks: usize,
}

impl Shape {
    pub fn of(rows: usize, cols: usize) -> Self {
        let stride = (cols + 8).div_ceil(64);
        // Two more blocks before and one after, for the neighbours of a neighbour that a ray has queued.
        Self { rows, stride, blocks: (rows.div_ceil(8) + 2) * stride + 3 }
    }

    pub fn is_addressable(self) -> bool {
        self.blocks <= MAX_BLOCKS
    }

    #[inline(always)]
    pub fn block_of(self, cell: Cell) -> usize {
        (cell.row / 8 + 1) * self.stride + 2 + cell.col / 64
    }

    /// The top left cell of a block on the board.
    pub fn corner_of(self, block: usize) -> Cell {
        Cell::new(((block - 2) / self.stride - 1) * 8, (block - 2) % self.stride * 64)
    }
}

/// Marks the cells that are no wall as unvisited, and gives the start and the finish.
#[inline(always)]
pub fn parse<S: Simd>(
    simd: S,
    grid: Grid<'_>,
    shape: Shape,
    sites: &mut [Site],
) -> Result<[Cell; 2], Refusal> {
    let first_block = |row| shape.block_of(Cell::new(row, 0));
    for block in (0..first_block(0)).chain(first_block(grid.rows() - 1)..shape.blocks) {
        sites[block].unvisited = Default::default();
    }
    let (whole, tail_cells) = (grid.cols() / 64, low_bits(grid.cols() % 64));
    let mut ends = Ends::default();
    for (top, band) in (0..grid.rows()).step_by(8).zip(sites[first_block(0)..].chunks_exact_mut(shape.stride))
    {
        let (sites, tail_sites) = band.split_at_mut(whole);
        tail_sites[tail_sites.len() - 1].unvisited = Default::default();
        for row in top..grid.rows().min(top + 8) {
            let put =
                |site: &mut Site, open| site.unvisited.iter_mut().for_each(|side| side.0[row % 8] = open);
            let (text, tail) = grid.row_onwards(row).split_at(whole * 64);
            for (strip, (site, bytes)) in sites.iter_mut().zip(text.as_chunks().0).enumerate() {
                prefetch::page_after(&bytes[0]);
                let scan = Scan::of(u8x64::load_array_ref(simd, bytes), u64::MAX);
                put(site, scan.open);
                if scan.odd != 0 {
                    ends.note(scan.odd, row, strip)?;
                }
            }
            tail.first().inspect(|byte| prefetch::page_after(byte));
            let scan = Scan::of(first_64(simd, tail), tail_cells);
            put(&mut tail_sites[0], scan.open);
            if scan.odd != 0 {
                ends.note(scan.odd, row, whole)?;
            }
        }
    }
    let valid = ends.count == 2 && are_ends(grid.at(ends.cells[0]), grid.at(ends.cells[1]));
    if valid { Ok(ends.cells) } else { Err(Refusal::Invalid) }
}

/// The first two odd cells. A third makes the board invalid.
#[derive(Default)]
struct Ends {
    cells: [Cell; 2],
    count: usize,
}

impl Ends {
    #[cold]
    #[inline(never)]
    fn note(&mut self, odd: u64, row: usize, strip: usize) -> Result<(), Refusal> {
        for col in ones(odd) {
            *self.cells.get_mut(self.count).ok_or(Refusal::Invalid)? = Cell::new(row, strip * 64 + col);
            self.count += 1;
        }
        Ok(())
    }
}
