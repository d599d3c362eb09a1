//! The search's levels, 512 cells at a time.
//!
//! **The idea.** A level is every cell that a ray from the frontier reaches through unvisited cells. In a
//! block, all rays of one direction [advance together](mod@fill), by steps that double. Along a row, one addition does it,
//! since a carry runs through set bits just as a ray does.
//!
//! **Between blocks.** One pass takes the blocks in reading order, with the rays that go down or east. A
//! second takes them in reverse, with those that go up or west. Either way a ray can only leave for a block
//! that is still to come, so each block is visited once a pass, however many rays cross it. Only blocks
//! that hold frontier cells or that a ray enters are visited at all.
//!
//! **Diagonals.** Shifting each row by one more than the last turns a diagonal into a column. The block
//! then covers a parallelogram, and borrows a corner from its left neighbour:
//!
//! ```text
//!    left  │ this block             shifted
//!      a b │ c d e f . .          a b c d e f
//!      . a │ b c d e f .    ─►    a b c d e f
//!      . . │ a b c d e f          a b c d e f
//! ```
//!
//! **Why it is exact.** A ray stops at a visited cell, whose own ray covers the rest of the line. It does
//! not stop at a cell found in this level, since a block's `unvisited` changes only after its last visit.
//!
//! **Cost.** With AVX2, about 300 vector operations for each block that a level touches.

mod active;
mod fill;
mod follow;
mod storage;
mod trail;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use crate::grid::bits::ones;
use crate::grid::buffer;
use crate::{Cell, Grid, Refusal};
use active::{ActiveBlocks, beyond, nearest};
use fill::any;
use follow::{Halfway, Sideways};
use storage::{Block, BlockState, Entering};
pub use storage::{Tiling, lane_of};
use trail::{Depths, Meeting};

const DOWN: bool = true;
const UP: bool = false;

#[derive(Default)]
pub struct Blocks {
    tiling: Tiling,
    states: Vec<BlockState>,
    /// An empty entry, and one for each block that the downward pass has visited.
    halfway: Vec<Halfway>,
    /// For each side, the blocks that hold frontier cells. During a level, also those that rays enter.
    active: [ActiveBlocks; 2],
    /// For each side, how many blocks hold frontier cells.
    pub widths: [usize; 2],
    meeting: Meeting,
    depths: Vec<Depths>,
}

/// What a level took, and what it gave.
pub struct Level {
    pub met: bool,
    pub blocks: usize,
    pub cells: usize,
}

impl Blocks {
    /// Gives the start and the finish.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Result<[Cell; 2], Refusal> {
        self.make_room(Tiling::of(grid.rows(), grid.cols()));
        storage::parse(simd, grid, self.tiling, &mut self.states)
    }

    /// Starts a board that is all wall, whose strips can then be set.
    pub fn reset_to_walls(&mut self, tiling: Tiling) {
        self.make_room(tiling);
        self.states[..tiling.blocks].iter_mut().for_each(|state| state.unvisited = Default::default());
    }

    fn make_room(&mut self, tiling: Tiling) {
        self.tiling = tiling;
        buffer::grow(&mut self.states, tiling.blocks, BlockState::default());
        buffer::resize(&mut self.halfway, 1, Halfway::default());
        self.halfway.reserve_exact(tiling.blocks);
        self.active.iter_mut().for_each(|active| active.reset(tiling.blocks));
    }

    pub fn footprint(tiling: Tiling) -> usize {
        // The sets of active blocks take two bits for each, and a few words more.
        let active = tiling.blocks + 64;
        tiling.blocks * size_of::<BlockState>() + (tiling.blocks + 1) * size_of::<Halfway>() + active
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.states)
            + buffer::bytes(&self.halfway)
            + buffer::bytes(&self.depths)
            + self.active[0].bytes()
            + self.active[1].bytes()
    }

    /// For each side, the cells of a strip that it has not visited.
    #[inline(always)]
    pub fn strip(&self, row: usize, strip: usize) -> [u64; 2] {
        let [start, finish] = &self.states[self.tiling.block_of(Cell::new(row, 64 * strip))].unvisited;
        [start.0[lane_of(row)], finish.0[lane_of(row)]]
    }

    /// Whether a cell is no wall, as long as the sides have not met. It may lie just outside the board.
    #[inline(always)]
    pub fn is_free(&self, (row, col): (isize, isize)) -> bool {
        // One band and one block further on, no coordinate is negative.
        let cell = Cell::new((row + 8) as usize, (col + 64) as usize);
        let [start, finish] = &self.states[self.tiling.block_of(cell) - self.tiling.stride - 1].unvisited;
        (start.0[lane_of(cell.row)] | finish.0[lane_of(cell.row)]) >> (cell.col % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn set_strip(&mut self, row: usize, strip: usize, unvisited: [u64; 2]) {
        let [start, finish] = &mut self.states[self.tiling.block_of(Cell::new(row, 64 * strip))].unvisited;
        [start.0[lane_of(row)], finish.0[lane_of(row)]] = unvisited;
    }

    /// Marks a cell as visited, and adds it to a side's frontier.
    pub fn put(&mut self, side: usize, cell: Cell) {
        let (block, bit) = (self.tiling.block_of(cell), 1 << (cell.col % 64));
        debug_assert!(
            self.states[block].unvisited[1 - side].0[lane_of(cell.row)] & bit != 0,
            "a wall, or the sides have met"
        );
        self.widths[side] += usize::from(self.states[block].queued[side] == 0);
        self.states[block].unvisited[side].0[lane_of(cell.row)] &= !bit;
        self.states[block].frontier[side].0[lane_of(cell.row)] |= bit;
        for block in block..=block + usize::from(bit & BORROWED != 0) {
            self.states[block].queued[side] = u64::MAX;
            self.active[side].insert(block, 1);
        }
    }

    /// Ends a search. A level that met the other side stopped halfway, and a stale mark would hide a block
    /// from the next search.
    pub fn clear_frontiers(&mut self) {
        (0..2).for_each(|side| self.clear_frontier(side));
        debug_assert!(self.states[..self.tiling.blocks].iter().all(BlockState::is_at_rest));
    }

    pub fn clear_frontier(&mut self, side: usize) {
        self.take_frontier(side, |_, _| {});
    }

    /// Takes a side's frontier out, cell by cell.
    pub fn drain(&mut self, side: usize, mut take: impl FnMut(Cell)) {
        let tiling = self.tiling;
        self.take_frontier(side, |block, frontier| {
            for (row, cols) in frontier.rows().into_iter().enumerate().filter(|&(_, cols)| cols != 0) {
                let corner = tiling.corner_of(block);
                ones(cols).for_each(|col| take(Cell::new(corner.row + row, corner.col + col)));
            }
        });
    }

    /// Takes a side's frontier out, block by block, and whatever a level that ended early has left behind.
    fn take_frontier(&mut self, side: usize, mut take: impl FnMut(usize, Block)) {
        let (active, mut last) = (&mut self.active[side], None);
        while let Some(word) = active.next_word::<DOWN>(last) {
            for block in ones(active.word(word)).map(|bit| word * 64 + bit) {
                self.states[block + 1].queued[side] = 0;
                let state = &mut self.states[block];
                take(block, std::mem::take(&mut state.frontier[side]));
                (state.halfway, state.entering, state.queued[side]) = Default::default();
            }
            active.replace_word(word, 0, 0);
            last = Some(word);
        }
        self.widths[side] = 0;
    }

    /// Grows a side by one level.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, side: usize) -> Level {
        let width = self.widths[side];
        self.halfway.truncate(1);
        let level = match side {
            0 => self.pass::<S, 0, DOWN>(simd).and_then(|_| self.pass::<S, 0, UP>(simd)),
            _ => self.pass::<S, 1, DOWN>(simd).and_then(|_| self.pass::<S, 1, UP>(simd)),
        };
        // A level that meets the other side has been through about half of the blocks that it activated.
        level.unwrap_or_else(|| Level { met: true, blocks: width.max(self.active[side].len() / 2), cells: 0 })
    }

    /// Follows four of the eight directions, or stops early with `None` if they meet the other side. The
    /// upward pass is the last to touch a block, so it also makes what was found there the new frontier.
    ///
    /// Which block comes next depends on the rays only through a branch that is seldom taken. So the
    /// processor can work on several blocks at once.
    #[simd]
    #[inline(never)]
    fn pass<S: Simd, const SIDE: usize, const DOWNWARD: bool>(&mut self, simd: S) -> Option<Level> {
        let (states, active, stride) = (&mut self.states[..], &mut self.active[SIDE], self.tiling.stride);
        let (halfway, mut cells) = (&mut self.halfway, u64x8::splat(simd, 0));
        let mut sideways = Sideways { rays: cells, cells };
        let (mut visited, mut width, mut last) = (0, 0, None);
        while let Some(word) = active.next_word::<DOWNWARD>(last) {
            let (mut pending, mut alive, mut borrowed) = (active.word(word), 0, 0);
            while pending != 0 {
                let bit = nearest::<DOWNWARD>(pending);
                let block = word * 64 + bit;
                pending ^= 1 << bit;

                // Follow the rays through this block.
                let [before, here, after] = around(states, block);
                let (found, leaving) = if DOWNWARD {
                    let mut kept = Halfway::default();
                    let followed = follow::downward::<S, SIDE>([before, here], &mut sideways, &mut kept);
                    here.halfway = halfway.len();
                    halfway.push(kept);
                    followed
                } else {
                    let kept = &halfway[std::mem::take(&mut here.halfway)];
                    follow::upward::<S, SIDE>([before, here], &mut sideways, kept)
                };
                here.entering = Entering::default();
                // A found cell is no wall, so if it is closed to the other side, that side has visited it.
                let met = found & !here.unvisited[1 - SIDE].load(simd);
                if any(met) {
                    self.meeting = Meeting { block, cells: Block::of(met), is_upward: !DOWNWARD };
                    return None;
                }
                // The upward pass makes what was found the frontier. Both note whether they hand anything sideways
                // to a neighbour that is not active yet.
                let (beside, unqueued_beside) = if DOWNWARD {
                    (block + 1, all_if(any(sideways.rays)) & !after.queued[SIDE])
                } else {
                    debug_assert!(!any(found & !here.unvisited[SIDE].load(simd)), "a cell was found twice");
                    here.frontier[SIDE] = Block::of(found);
                    here.unvisited[SIDE] = Block::of(here.unvisited[SIDE].load(simd) ^ found);
                    let (is_alive, is_borrowed) = (all_if(any(found)), all_if(any(found & BORROWED)));
                    here.queued[SIDE] = is_alive;
                    after.queued[SIDE] |= is_borrowed;
                    (alive, borrowed) = (alive | is_alive & 1 << bit, borrowed | is_borrowed & 1 << bit);
                    cells += found.count_ones();
                    (block - 1, all_if(any(sideways.rays | sideways.cells)) & !before.queued[SIDE])
                };

                // Pass the other rays on to the three blocks in the next band.
                let ahead = if DOWNWARD { block + stride } else { block - stride };
                let next_band = around(states, ahead);
                let unqueued = enter::<SIDE, DOWNWARD>(next_band, leaving);
                // Activate the blocks that rays have newly entered. Some may lie in the word under way.
                if unqueued[0] | unqueued[1] | unqueued[2] | unqueued_beside != 0 {
                    let mut three = 0;
                    for (offset, (state, rays)) in next_band.iter_mut().zip(unqueued).enumerate() {
                        state.queued[SIDE] |= all_if(rays != 0);
                        three |= u8::from(rays != 0) << offset;
                    }
                    active.insert(ahead - 1, three);
                    if unqueued_beside != 0 {
                        states[beside].queued[SIDE] = u64::MAX;
                        active.insert(beside, 1);
                    }
                    pending = active.word(word) & beyond::<DOWNWARD>(bit);
                }
            }
            // Only blocks with frontier cells stay active, and those that borrow such cells from them.
            if !DOWNWARD {
                (visited, width) = (visited + active.word(word).count_ones(), width + alive.count_ones());
                active.replace_word(word, alive, borrowed);
            }
            last = Some(word);
        }
        self.widths[SIDE] = width as usize;
        Some(Level { met: false, blocks: visited as usize, cells: cells.reduce_sum() as usize })
    }
}

/// Passes rays on to the three blocks ahead, where the next cell is unvisited. Gives for each block the
/// rays that enter it, unless it is active already.
#[inline(always)]
fn enter<const SIDE: usize, const DOWNWARD: bool>(
    [before, here, after]: &mut [BlockState; 3],
    rays: Entering,
) -> [u64; 3] {
    let first = lane_of(if DOWNWARD { 0 } else { 7 });
    let (open_before, open) = (before.unvisited[SIDE].0[first], here.unvisited[SIDE].0[first]);
    // Each band's shear starts afresh, so a diagonal moves by 8 bits between them.
    let (straight, right) = (rays.straight & open, rays.rightward & open);
    let left_before = (rays.leftward << 56) & (open_before << 1);
    let left_here = (rays.leftward >> 8) & (open << 1 | open_before >> 63);
    before.entering.leftward |= left_before;
    here.entering.leftward |= left_here;
    here.entering.straight = straight;
    here.entering.rightward |= right << 8;
    after.entering.rightward |= right >> 56;
    [
        left_before & !before.queued[SIDE],
        (left_here | straight | right << 8) & !here.queued[SIDE],
        (right >> 56) & !after.queued[SIDE],
    ]
}

/// A block's last 8 columns, which the next block's parallelograms borrow.
const BORROWED: u64 = 0xff << 56;

#[inline(always)]
fn around(states: &mut [BlockState], block: usize) -> &mut [BlockState; 3] {
    (&mut states[block - 1..block + 2]).try_into().expect("three blocks")
}

#[inline(always)]
fn all_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}
