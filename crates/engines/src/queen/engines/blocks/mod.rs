//! The `blocks` method: a bit-parallel BFS on blocks of 8, 16 or 32 rows by 64 columns.
//!
//! A *ray* is a queen's move in progress along one direction. A *band* is one row of blocks. A *side* is one
//! half of the bidirectional search, and a *strip* is 64 columns of one board row.
//!
//! **The idea.** A BFS level consists of every cell that a ray from the frontier reaches through unvisited
//! cells. Within a block, all rays of one direction [advance together](mod@fill), by distances that double
//! each time (a Kogge-Stone fill). Along a row a single addition is enough, because a carry propagates
//! through set bits just as a ray passes through open cells.
//!
//! **Between blocks.** Each level takes two passes. The downward pass visits the blocks in row-major order
//! and follows the rays that go down or east. The upward pass visits them in reverse order and follows the
//! rays that go up or west. In both passes a ray can only enter a block that comes later in the pass, so each
//! block is visited at most once per pass, however many rays cross it. A block is visited only if it contains
//! or borrows (see below) frontier cells, or a ray enters it.
//!
//! **Diagonals.** Shifting each row by one column more than the previous row (a *shear*) turns diagonals into
//! columns. The sheared block covers a parallelogram of the board, which includes, or *borrows*, a corner of
//! the block to its left:
//!
//! ```text
//!    left  │ this block             shifted
//!      a b │ c d e f . .          a b c d e f
//!      . a │ b c d e f .    ─►    a b c d e f
//!      . . │ a b c d e f          a b c d e f
//! ```
//!
//! **Why it is exact.** A ray may stop at a cell of an earlier level, because that cell's own ray covers the
//! rest of the line. A ray does not stop at a cell found in the current level, because a block's `unvisited`
//! mask is updated only at the level's last visit to the block.
//!
//! **Cost.** One *step* is counted for every 8 rows of each block that a level visits. With AVX2, a step
//! takes at most 300 vector operations.

mod active;
mod fill;
mod follow;
mod storage;
mod trail;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use super::scan::OddCells;
use crate::grid::bits::ones;
use crate::grid::buffer;
use crate::grid::vectors::{Vectors, align_stack_frame};
use crate::{Cell, Grid, Refusal};
use active::{ActiveBlocks, beyond, nearest};
use fill::{Constants, any};
use follow::{Halfway, Sideways};
use storage::{Block, BlockState, Entering};
pub use storage::{Tiling, lane_of};
use trail::{BlockDepths, Meeting};

const DOWN: bool = true;
const UP: bool = false;

/// The board and search state of the `blocks` method. Each block consists of `V` 512-bit vectors, each of
/// which holds 8 rows.
#[derive(Default)]
pub struct Blocks<const V: usize> {
    tiling: Tiling<V>,
    /// The searches from the start and from the finish.
    sides: [Side<V>; 2],
    /// The downward pass's results, saved for the upward pass. Entry 0 is always empty, and is followed by
    /// one entry for each block that the downward pass has visited.
    halfway: Vec<Halfway<V>>,
    meeting: Meeting<V>,
    depths: Vec<BlockDepths<V>>,
}

#[derive(Default)]
struct Side<const V: usize> {
    states: Vec<BlockState<V>>,
    /// The blocks that contain frontier cells, or whose left neighbour has some in its `BORROWED` columns.
    /// While a level is being computed, this also includes the blocks that rays enter.
    active: ActiveBlocks,
    /// A bit for each block in which this side may have visited a cell. The other side needs to test for a
    /// meeting only in these blocks.
    touched: Vec<u64>,
    /// How many blocks hold frontier cells.
    width: usize,
}

/// Statistics of a completed BFS level that did not meet the other side.
pub struct Level {
    pub steps: usize,
    /// A lower bound on the number of cells found. The true number is at most `V` times as large, because
    /// cells that share a column and a vector lane are counted once.
    pub cells: usize,
}

impl<const V: usize> Blocks<V> {
    /// A mask of a block's last `8 * V` columns. When the block to its right is sheared to follow diagonals,
    /// the shear takes in these columns.
    const BORROWED: u64 = !(u64::MAX >> (8 * V));

    /// Validates and loads the board, and returns the start and the finish.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Result<[Cell; 2], Refusal> {
        let mut ends = OddCells::default();
        self.load_walls(simd, grid, &mut ends)?;
        ends.finish(grid)
    }

    /// Loads the board's walls, and reports to `ends` every cell that is neither a wall nor `.`.
    #[inline(always)]
    pub fn load_walls<S: Simd>(
        &mut self,
        simd: S,
        grid: Grid<'_>,
        ends: &mut OddCells,
    ) -> Result<(), Refusal> {
        self.make_room(Tiling::of(grid.rows(), grid.cols()));
        storage::parse(simd, grid, self.tiling, self.sides.each_mut().map(|side| &mut side.states[..]), ends)
    }

    /// Resets to a board that consists only of walls. The caller can then fill in the open cells with
    /// `set_strip`.
    pub fn reset_to_walls(&mut self, tiling: Tiling<V>) {
        self.make_room(tiling);
        for side in &mut self.sides {
            side.states[..tiling.blocks].iter_mut().for_each(|state| state.unvisited = Block::default());
            side.touched.fill(u64::MAX);
        }
    }

    fn make_room(&mut self, tiling: Tiling<V>) {
        self.tiling = tiling;
        self.halfway.reserve_exact((tiling.blocks + 1).saturating_sub(self.halfway.len()));
        for side in &mut self.sides {
            buffer::grow(&mut side.states, tiling.blocks, BlockState::default());
            side.active.reset(tiling.blocks);
            side.touched.clear();
            buffer::resize(&mut side.touched, tiling.blocks.div_ceil(64), 0);
        }
    }

    pub fn footprint(tiling: Tiling<V>) -> usize {
        // The bit sets of active and touched blocks need four bits per block in total, plus a few words.
        let active = tiling.blocks + 96;
        2 * tiling.blocks * size_of::<BlockState<V>>()
            + (tiling.blocks + 1) * size_of::<Halfway<V>>()
            + active
    }

    pub fn bytes(&self) -> usize {
        let sides: usize = self
            .sides
            .iter()
            .map(|side| buffer::bytes(&side.states) + buffer::bytes(&side.touched) + side.active.bytes())
            .sum();
        sides + buffer::bytes(&self.halfway) + buffer::bytes(&self.depths)
    }

    /// For each side, returns the minimum number of steps that its next BFS level will take.
    #[inline]
    pub fn widths(&self) -> [usize; 2] {
        [self.sides[0].width * V, self.sides[1].width * V]
    }

    /// For each side of the search, returns a mask of the open cells that it has not visited, in columns
    /// `64 * strip..64 * (strip + 1)` of `row`.
    #[inline(always)]
    pub fn strip(&self, row: usize, strip: usize) -> [u64; 2] {
        let block = self.tiling.block_of(Cell::new(row, 64 * strip));
        [self.sides[0].states[block].unvisited.row(row), self.sides[1].states[block].unvisited.row(row)]
    }

    /// Returns true if the cell is not a wall. The result is valid only while the two sides have not met. The
    /// cell may lie just outside the board.
    #[inline(always)]
    pub fn is_free(&self, (row, col): (isize, isize)) -> bool {
        // Offset the cell by one block down and one block right, so that neither coordinate is negative.
        let cell = Cell::new((row + 8 * V as isize) as usize, (col + 64) as usize);
        let block = self.tiling.block_of(cell) - self.tiling.stride - 1;
        let [start, finish] = &self.sides;
        (start.states[block].unvisited.row(cell.row) | finish.states[block].unvisited.row(cell.row))
            >> (cell.col % 64)
            & 1
            == 1
    }

    #[inline(always)]
    pub fn set_strip(&mut self, row: usize, strip: usize, unvisited: [u64; 2]) {
        let block = self.tiling.block_of(Cell::new(row, 64 * strip));
        for (side, cells) in self.sides.iter_mut().zip(unvisited) {
            *side.states[block].unvisited.row_mut(row) = cells;
        }
    }

    /// Marks a cell as visited, and adds it to a side's frontier.
    pub fn put(&mut self, side: usize, cell: Cell) {
        let block = self.tiling.block_of(cell);
        let bit = 1 << (cell.col % 64);
        debug_assert!(
            self.sides[1 - side].states[block].unvisited.row(cell.row) & bit != 0,
            "a wall, or the sides have met"
        );
        let Side { states, active, touched, width } = &mut self.sides[side];
        touched[block / 64] |= 1 << (block % 64);
        *width += usize::from(states[block].queued == 0);
        *states[block].unvisited.row_mut(cell.row) &= !bit;
        *states[block].frontier.row_mut(cell.row) |= bit;
        states[block].queued = u64::MAX;
        active.insert(block, 1);
        if bit & Self::BORROWED != 0 {
            states[block + 1].queued = u64::MAX;
            active.insert(block + 1, 1);
        }
    }

    /// Clears both frontiers at the end of a search. A level that meets the other side stops partway, and
    /// leaves `queued` set in some blocks. Unless `queued` is cleared, the next search could not activate
    /// those blocks.
    pub fn clear_frontiers(&mut self) {
        (0..2).for_each(|side| self.clear_frontier(side));
        debug_assert!(
            self.sides.iter().flat_map(|side| &side.states[..self.tiling.blocks]).all(BlockState::is_at_rest)
        );
    }

    pub fn clear_frontier(&mut self, side: usize) {
        self.take_frontier(side, |_, _| {});
    }

    /// Empties a side's frontier, and calls `take` with each of its cells.
    pub fn drain(&mut self, side: usize, mut take: impl FnMut(Cell)) {
        let tiling = self.tiling;
        self.take_frontier(side, |block, frontier| {
            for (row, cols) in frontier.occupied_rows() {
                let corner = tiling.corner_of(block);
                ones(cols).for_each(|col| take(Cell::new(corner.row + row, corner.col + col)));
            }
        });
    }

    /// Empties a side's frontier, and calls `take` with each active block's index and frontier cells. Also
    /// clears any state left by a level that stopped early.
    fn take_frontier(&mut self, side: usize, mut take: impl FnMut(usize, Block<V>)) {
        let Side { states, active, width, .. } = &mut self.sides[side];
        let mut last = None;
        while let Some(word) = active.next_word::<DOWN>(last) {
            for block in ones(active.word(word)).map(|bit| word * 64 + bit) {
                states[block + 1].queued = 0;
                let state = &mut states[block];
                take(block, std::mem::take(&mut state.frontier));
                state.halfway = 0;
                state.entering = Entering::default();
                state.queued = 0;
            }
            active.replace_word(word, 0, 0);
            last = Some(word);
        }
        *width = 0;
    }

    /// Expands a side by one BFS level. Returns `None` if the level meets the other side.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, side: usize) -> Option<Level> {
        self.pass::<S, DOWN>(simd, side)?;
        self.pass::<S, UP>(simd, side)
    }

    /// Runs one of a level's two passes, which follows the rays in four of the eight directions. Returns
    /// `None` as soon as a ray meets the other side. The upward pass is the level's last visit to each block,
    /// so it also makes the cells found there the new frontier.
    ///
    /// The choice of the next block depends on the computed rays only through a rarely taken branch, so the
    /// processor can work on several blocks at once.
    #[simd]
    #[inline(never)]
    fn pass<S: Simd, const DOWNWARD: bool>(&mut self, simd: S, side: usize) -> Option<Level> {
        align_stack_frame();
        let [start, finish] = &mut self.sides;
        let (own, other) = if side == 0 { (start, finish) } else { (finish, start) };
        let Tiling { stride, blocks } = self.tiling;
        let states = &mut own.states[..blocks];
        let active = &mut own.active;
        let halfway = &mut self.halfway;
        let constants = Constants::new(simd, DOWNWARD);
        let mut last_halfway = 0;
        let mut cells = u64x8::splat(simd, 0);
        let mut sideways = Sideways { rays: Vectors([cells; V]), cells: Vectors([cells; V]) };
        let mut visited = 0;
        let mut width = 0;
        let mut last = None;
        while let Some(word) = active.next_word::<DOWNWARD>(last) {
            let mut pending = active.word(word);
            let mut alive = 0;
            let mut borrowed = 0;
            let contested = other.touched[word];
            while pending != 0 {
                let bit = nearest::<DOWNWARD>(pending);
                let block = word * 64 + bit;
                pending ^= 1 << bit;

                // Follow the rays through this block.
                let [before, here, after] = around(states, block);
                let (found, leaving) = if DOWNWARD {
                    last_halfway += 1;
                    if last_halfway >= halfway.len() {
                        lengthen(halfway);
                    }
                    here.halfway = last_halfway;
                    follow::downward([before, here], constants, &mut sideways, &mut halfway[last_halfway])
                } else {
                    let kept = &halfway[std::mem::take(&mut here.halfway)];
                    follow::upward([before, here], constants, &mut sideways, kept)
                };
                here.entering = Entering::default();
                // Test whether the sides have met. A found cell is not a wall, so if it is missing from the
                // other side's `unvisited` mask, the other side has visited it.
                if contested >> bit & 1 == 1
                    && let met = found & !other.states[block].unvisited.load(simd)
                    && any(met)
                {
                    self.meeting = Meeting { block, cells: Block::of(met), is_upward: !DOWNWARD };
                    return None;
                }
                // The upward pass stores the found cells as the new frontier. Both passes check whether they
                // pass rays or cells to a horizontal neighbour that is not active yet.
                let (beside, unqueued_beside) = if DOWNWARD {
                    (block + 1, all_if(any(sideways.rays)) & !after.queued)
                } else {
                    debug_assert!(!any(found & !here.unvisited.load(simd)), "a cell was found twice");
                    here.frontier = Block::of(found);
                    here.unvisited = Block::of(here.unvisited.load(simd) ^ found);
                    let is_alive = all_if(any(found));
                    let is_borrowed = all_if(any(Vectors([found.merged() & Self::BORROWED])));
                    here.queued = is_alive;
                    after.queued |= is_borrowed;
                    alive |= is_alive & 1 << bit;
                    borrowed |= is_borrowed & 1 << bit;
                    cells += found.merged().count_ones();
                    (block - 1, all_if(any(sideways.rays | sideways.cells)) & !before.queued)
                };

                // Pass the vertical and diagonal rays on to the three adjacent blocks in the next band.
                let ahead = if DOWNWARD { block + stride } else { block - stride };
                let next_band = around(states, ahead);
                let unqueued = enter::<V, DOWNWARD>(next_band, leaving);
                // Activate the blocks that rays have newly entered. Some may belong to the word of `active`
                // that is being processed, so `pending` is reloaded.
                if unqueued[0] | unqueued[1] | unqueued[2] | unqueued_beside != 0 {
                    let mut three = 0;
                    for (offset, (state, rays)) in next_band.iter_mut().zip(unqueued).enumerate() {
                        state.queued |= all_if(rays != 0);
                        three |= u8::from(rays != 0) << offset;
                    }
                    active.insert(ahead - 1, three);
                    if unqueued_beside != 0 {
                        states[beside].queued = u64::MAX;
                        active.insert(beside, 1);
                    }
                    pending = active.word(word) & beyond::<DOWNWARD>(bit);
                }
            }
            // A block stays active only if it has frontier cells, or if its left neighbour has frontier cells
            // in the `BORROWED` columns.
            if !DOWNWARD {
                visited += active.word(word).count_ones();
                own.touched[word] |= alive;
                width += alive.count_ones();
                active.replace_word(word, alive, borrowed);
            }
            last = Some(word);
        }
        own.width = width as usize;
        Some(Level { steps: visited as usize * V, cells: cells.reduce_sum() as usize })
    }
}

/// Passes `rays` on to the three adjacent blocks in the next band, dropping each ray whose next cell is a
/// wall or already visited. Returns for each of those blocks the rays that enter it, or 0 if the block is
/// already active.
#[inline(always)]
fn enter<const V: usize, const DOWNWARD: bool>(
    [before, here, after]: &mut [BlockState<V>; 3],
    rays: Entering,
) -> [u64; 3] {
    let height = 8 * V;
    let first = if DOWNWARD { 0 } else { height - 1 };
    let open_before = before.unvisited.row(first);
    let open = here.unvisited.row(first);
    // The shear restarts in each band, so a diagonal's bit position shifts by `height` from one band to the
    // next.
    let straight = rays.straight.0 & open;
    let right = rays.rightward.0 & open;
    let left_before = (rays.leftward.0 << (64 - height)) & (open_before << 1);
    let left_here = (rays.leftward.0 >> height) & (open << 1 | open_before >> 63);
    before.entering.leftward.0 |= left_before;
    here.entering.leftward.0 |= left_here;
    here.entering.straight.0 = straight;
    here.entering.rightward.0 |= right << height;
    after.entering.rightward.0 |= right >> (64 - height);
    [
        left_before & !before.queued,
        (left_here | straight | right << height) & !here.queued,
        (right >> (64 - height)) & !after.queued,
    ]
}

/// Extends `halfway` within its reserved capacity. The vector is not filled in advance, because reserved
/// pages use no memory until they are touched.
#[cold]
fn lengthen<const V: usize>(halfway: &mut Vec<Halfway<V>>) {
    halfway.resize((2 * halfway.len() + 2).min(halfway.capacity()), Halfway::default());
}

#[inline(always)]
fn around<const V: usize>(states: &mut [BlockState<V>], block: usize) -> &mut [BlockState<V>; 3] {
    (&mut states[block - 1..block + 2]).try_into().expect("three blocks")
}

#[inline(always)]
fn all_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}
