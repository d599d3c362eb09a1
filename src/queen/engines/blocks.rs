//! The search's levels, 512 cells at a time.
//!
//! **The idea.** A level is every cell that a ray from the frontier reaches through unvisited cells. In a
//! block, all rays of one direction advance together: by one row, then two, then four (a Kogge-Stone fill).
//! Along a row, one addition does it, since a carry runs through set bits just as a ray does.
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
//! **Cost.** About 170 vector operations for each block that a level touches.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use super::agenda::{Agenda, beyond, nearest};
use super::fill::{Shear, any, fill, fill_rows};
use super::meet::Outcome;
use super::plane::{self, Block, Entering, Shape, Site};
use crate::grid::bits::ones;
use crate::grid::{Cell, Grid, Refusal};

const DOWN: bool = true;
const UP: bool = false;

#[derive(Default)]
pub struct Blocks {
    pub shape: Shape,
    pub sites: Vec<Site>,
    /// For each side, the blocks that hold frontier cells. During a level, also those that rays enter.
    agendas: [Agenda; 2],
    /// For each side, how many blocks hold frontier cells.
    pub widths: [usize; 2],
}

/// What a level took, and what it gave.
#[derive(Default)]
pub struct Effort {
    pub blocks: usize,
    pub cells: usize,
}

impl Blocks {
    /// Gives the start and the finish.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Result<[Cell; 2], Refusal> {
        self.shape = Shape::of(grid.rows(), grid.cols());
        if self.sites.len() < self.shape.blocks {
            self.sites.resize(self.shape.blocks, Site::default());
        }
        self.agendas.iter_mut().for_each(|agenda| agenda.reset(self.shape.blocks));
        plane::parse(simd, grid, self.shape, &mut self.sites)
    }

    /// Marks a cell as visited, and adds it to a side's frontier.
    pub fn put(&mut self, side: usize, cell: Cell) {
        let (block, bit) = (self.shape.block_of(cell), 1 << (cell.col % 64));
        self.widths[side] += usize::from(self.sites[block].queued[side] == 0);
        self.sites[block].unvisited[side].0[cell.row % 8] &= !bit;
        self.sites[block].frontier[side].0[cell.row % 8] |= bit;
        for block in block..=block + usize::from(bit & BORROWED != 0) {
            self.sites[block].queued[side] = u64::MAX;
            self.agendas[side].insert(block, 1);
        }
    }

    /// Takes a side's frontier out, and whatever a level that ended early has left behind.
    pub fn drain(&mut self, side: usize, mut take: Option<&mut dyn FnMut(Cell)>) {
        let (agenda, mut last) = (&mut self.agendas[side], None);
        while let Some(word) = agenda.next_word::<DOWN>(last) {
            for block in ones(agenda.word(word)).map(|bit| word * 64 + bit) {
                self.sites[block - 1].found = Block::default();
                self.sites[block + 1].queued[side] = 0;
                let site = &mut self.sites[block];
                let frontier = std::mem::take(&mut site.frontier[side]);
                (site.found, site.entering, site.queued[side]) = Default::default();
                if let Some(take) = take.as_mut().filter(|_| frontier.0 != [0; 8]) {
                    let corner = self.shape.corner_of(block);
                    for (row, cols) in frontier.0.into_iter().enumerate() {
                        ones(cols).for_each(|col| take(Cell::new(corner.row + row, corner.col + col)));
                    }
                }
            }
            agenda.replace_word(word, 0, 0);
            last = Some(word);
        }
        self.widths[side] = 0;
    }

    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, side: usize) -> (Outcome, Effort) {
        let effort = match side {
            0 => self.pass::<S, 0, DOWN>(simd).and_then(|_| self.pass::<S, 0, UP>(simd)),
            _ => self.pass::<S, 1, DOWN>(simd).and_then(|_| self.pass::<S, 1, UP>(simd)),
        };
        effort.map_or((Outcome::Met, Effort::default()), |effort| (Outcome::of(false, effort.cells), effort))
    }

    /// Follows four of the eight directions, or stops early with `None` if they meet the other side. The
    /// upward pass is the last to touch a block, so it also makes what was found there the new frontier.
    ///
    /// Which block comes next depends on the rays only through a branch that is seldom taken. So the
    /// processor can work on several blocks at once.
    #[simd]
    #[inline(never)]
    fn pass<S: Simd, const SIDE: usize, const DOWNWARD: bool>(&mut self, simd: S) -> Option<Effort> {
        let (sites, agenda, stride) = (&mut self.sites[..], &mut self.agendas[SIDE], self.shape.stride);
        let (mut along_rows, mut cells) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
        let (mut visited, mut width, mut last) = (0, 0, None);
        while let Some(word) = agenda.next_word::<DOWNWARD>(last) {
            let (mut pending, mut alive, mut borrowed) = (agenda.word(word), 0, 0);
            while pending != 0 {
                let bit = nearest::<DOWNWARD>(pending);
                let block = word * 64 + bit;
                pending ^= 1 << bit;

                let [before, here, after] = around(sites, block);
                let (found, found_before, leaving) =
                    follow::<S, SIDE, DOWNWARD>(before, here, &mut along_rows);
                before.found = Block::of(found_before);
                if any(found & !here.unvisited[1 - SIDE].load(simd)) {
                    return None;
                }
                let (beside, unqueued_beside) = if DOWNWARD {
                    here.found = Block::of(found);
                    (block + 1, occupied(along_rows) & !after.queued[SIDE])
                } else {
                    here.found = Block::default();
                    here.frontier[SIDE] = Block::of(found);
                    here.unvisited[SIDE] = Block::of(here.unvisited[SIDE].load(simd) ^ found);
                    let (is_alive, is_borrowed) = (all_if(any(found)), all_if(any(found & BORROWED)));
                    here.queued[SIDE] = is_alive;
                    after.queued[SIDE] |= is_borrowed;
                    (alive, borrowed) = (alive | is_alive & 1 << bit, borrowed | is_borrowed & 1 << bit);
                    cells += found.count_ones();
                    (block - 1, occupied(along_rows | found_before) & !before.queued[SIDE])
                };

                let ahead = if DOWNWARD { block + stride } else { block - stride };
                let next_band = around(sites, ahead);
                let unqueued = enter::<SIDE, DOWNWARD>(next_band, leaving);
                if unqueued[0] | unqueued[1] | unqueued[2] | unqueued_beside != 0 {
                    let mut three = 0;
                    for (offset, (site, rays)) in next_band.iter_mut().zip(unqueued).enumerate() {
                        site.queued[SIDE] |= all_if(rays != 0);
                        three |= u8::from(rays != 0) << offset;
                    }
                    agenda.insert(ahead - 1, three);
                    if unqueued_beside != 0 {
                        sites[beside].queued[SIDE] = u64::MAX;
                        agenda.insert(beside, 1);
                    }
                    pending = agenda.word(word) & beyond::<DOWNWARD>(bit);
                }
            }
            if !DOWNWARD {
                (visited, width) = (visited + agenda.word(word).count_ones(), width + alive.count_ones());
                agenda.replace_word(word, alive, borrowed);
            }
            last = Some(word);
        }
        self.widths[SIDE] = width as usize;
        Some(Effort { blocks: visited as usize, cells: cells.reduce_sum() as usize })
    }
}

/// All that this level has found in a block and in the one before it, and the rays in its last row.
#[inline(always)]
fn follow<S: Simd, const SIDE: usize, const DOWNWARD: bool>(
    before: &Site,
    here: &mut Site,
    along_rows: &mut u64x8<S>,
) -> (u64x8<S>, u64x8<S>, Entering) {
    let (simd, entering) = (along_rows.simd, std::mem::take(&mut here.entering));
    let [rightward, leftward] = Shear::both::<DOWNWARD>(simd);
    let open = [before.unvisited[SIDE].load(simd), here.unvisited[SIDE].load(simd)];
    let from = [before.frontier[SIDE].load(simd), here.frontier[SIDE].load(simd)];

    let [straight, straight_on] = fill::<S, DOWNWARD>(from[1], entering.straight, open[1]);
    let [right, right_on] =
        fill::<S, DOWNWARD>(rightward.apply(from), entering.rightward, rightward.apply(open));
    let [left, left_on] = fill::<S, DOWNWARD>(leftward.apply(from), entering.leftward, leftward.apply(open));
    let sideways = fill_rows::<S, DOWNWARD>(from[1], along_rows, open[1]);

    let (right, left, last) = (rightward.undo(right), leftward.undo(left), if DOWNWARD { 7 } else { 0 });
    (
        here.found.load(simd) | straight | sideways | right[1] | left[1],
        before.found.load(simd) | right[0] | left[0],
        Entering { straight: straight_on[last], rightward: right_on[last], leftward: left_on[last] },
    )
}

/// Passes rays on to the three blocks ahead, where the next cell is unvisited. Gives for each block the
/// rays that enter it, unless it is on the agenda already.
#[inline(always)]
fn enter<const SIDE: usize, const DOWNWARD: bool>(
    [before, here, after]: &mut [Site; 3],
    rays: Entering,
) -> [u64; 3] {
    let first = if DOWNWARD { 0 } else { 7 };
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
fn around(sites: &mut [Site], block: usize) -> &mut [Site; 3] {
    (&mut sites[block - 1..block + 2]).try_into().expect("three blocks")
}

#[inline(always)]
fn all_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// A bit for each row that holds a cell.
#[inline(always)]
fn occupied<S: Simd>(cells: u64x8<S>) -> u64 {
    cells.simd_ne(0).to_bitmask()
}
