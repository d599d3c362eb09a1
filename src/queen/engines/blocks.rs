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

use super::agenda::Agenda;
use super::meet::Outcome;
use super::plane::{self, Block, Shape, Site};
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
            self.agendas[side].insert_if(true, block);
        }
    }

    /// Takes a side's frontier out, and whatever a level that ended early has left behind.
    pub fn drain(&mut self, side: usize, mut take: Option<&mut dyn FnMut(Cell)>) {
        let mut block = 0;
        while let Some(next) = self.agendas[side].next::<DOWN>(block) {
            block = next;
            self.agendas[side].remove_if(true, block);
            self.sites[block - 1].found = Block::default();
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
        self.widths[side] = 0;
    }

    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, side: usize) -> (Outcome, Effort) {
        let mut effort = Effort::default();
        let met = self.pass::<S, DOWN>(simd, side % 2, &mut effort)
            || self.pass::<S, UP>(simd, side % 2, &mut effort);
        (Outcome::of(met, effort.cells), effort)
    }

    /// Follows four of the eight directions, and stops early to say so if they meet the other side. The
    /// upward pass is the last to touch a block, so it also makes what was found there the new frontier.
    #[simd]
    #[inline(never)]
    fn pass<S: Simd, const DOWNWARD: bool>(&mut self, simd: S, side: usize, effort: &mut Effort) -> bool {
        let Shape { stride, blocks, .. } = self.shape;
        let (sites, agenda) = (&mut self.sites[..blocks], &mut self.agendas[side]);
        let [rightward, leftward] = Shear::both::<DOWNWARD>(simd);
        let (first_row, last_row) = if DOWNWARD { (0, 7) } else { (7, 0) };
        let (mut along_rows, mut cells) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
        let (mut visited, mut width) = (0, 0);

        let mut block = if DOWNWARD { 0 } else { blocks - 1 };
        while let Some(next) = agenda.next::<DOWNWARD>(block) {
            block = next;
            let [before, here, after] = around(sites, block);
            let entering = std::mem::take(&mut here.entering);
            let open = [before.unvisited[side].load(simd), here.unvisited[side].load(simd)];
            let from = [before.frontier[side].load(simd), here.frontier[side].load(simd)];

            let [straight, straight_on] = fill::<S, DOWNWARD>(from[1], entering.straight, open[1]);
            let [right, right_on] =
                fill::<S, DOWNWARD>(rightward.apply(from), entering.rightward, rightward.apply(open));
            let [left, left_on] =
                fill::<S, DOWNWARD>(leftward.apply(from), entering.leftward, leftward.apply(open));
            let sideways = fill_rows::<S, DOWNWARD>(from[1], &mut along_rows, open[1]);

            let (right, left) = (rightward.undo(right), leftward.undo(left));
            let found_before = before.found.load(simd) | right[0] | left[0];
            let found = here.found.load(simd) | straight | sideways | right[1] | left[1];
            before.found = Block::of(found_before);
            if any(found & !here.unvisited[1 - side].load(simd)) {
                return true;
            }
            let beside = if DOWNWARD {
                here.found = Block::of(found);
                (block + 1, occupied(along_rows) & !after.queued[side])
            } else {
                here.found = Block::default();
                here.frontier[side] = Block::of(found);
                here.unvisited[side] = Block::of(open[1] ^ found);
                let (alive, borrowed) = (any(found), any(found & BORROWED));
                here.queued[side] = u64::from(alive).wrapping_neg();
                after.queued[side] |= u64::from(borrowed).wrapping_neg();
                agenda.remove_if(!alive, block);
                agenda.insert_if(borrowed, block + 1);
                (visited, width, cells) =
                    (visited + 1, width + usize::from(alive), cells + found.count_ones());
                (block - 1, occupied(along_rows | found_before) & !before.queued[side])
            };

            // Rays that leave by the last row go on in the next band, if the cell there is unvisited.
            let ahead = if DOWNWARD { block + stride } else { block - stride };
            let [before, here, after] = around(sites, ahead);
            let (open_before, open) =
                (before.unvisited[side].0[first_row], here.unvisited[side].0[first_row]);
            let (straight, right, left) =
                (straight_on[last_row] & open, right_on[last_row] & open, left_on[last_row]);
            let (left_before, left_here) =
                ((left << 56) & (open_before << 1), (left >> 8) & (open << 1 | open_before >> 63));
            before.entering.leftward |= left_before;
            here.entering.leftward |= left_here;
            here.entering.straight = straight;
            here.entering.rightward |= right << 8;
            after.entering.rightward |= right >> 56;

            let unqueued = [
                beside,
                (ahead - 1, left_before & !before.queued[side]),
                (ahead, (left_here | straight | right << 8) & !here.queued[side]),
                (ahead + 1, (right >> 56) & !after.queued[side]),
            ];
            if unqueued.iter().fold(0, |all, (_, rays)| all | rays) != 0 {
                for (block, rays) in unqueued {
                    sites[block].queued[side] |= u64::from(rays != 0).wrapping_neg();
                    agenda.insert_if(rays != 0, block);
                }
            }
        }
        if !DOWNWARD {
            self.widths[side] = width;
            *effort = Effort { blocks: visited, cells: cells.reduce_sum() as usize };
        }
        false
    }
}

/// A block's last 8 columns, which the next block's parallelograms borrow.
const BORROWED: u64 = 0xff << 56;

#[inline(always)]
fn around(sites: &mut [Site], block: usize) -> &mut [Site; 3] {
    sites[block - 1..].first_chunk_mut().expect("every block on the board has neighbours")
}

/// A bit for each row that holds a cell.
#[inline(always)]
fn occupied<S: Simd>(cells: u64x8<S>) -> u64 {
    cells.simd_ne(0).to_bitmask()
}

#[inline(always)]
fn any<S: Simd>(cells: u64x8<S>) -> bool {
    cells.simd_ne(0).any_true()
}

/// The open cells that rays reach along the columns, and those together with the rays' sources. `entry`
/// holds the rays that arrive in the first row.
#[inline(always)]
fn fill<S: Simd, const DOWNWARD: bool>(from: u64x8<S>, entry: u64, open: u64x8<S>) -> [u64x8<S>; 2] {
    let (zero, entry) = (u64x8::splat(from.simd, 0), u64x8::splat(from.simd, entry));
    macro_rules! moved {
        ($cells:expr, $rows:literal, $behind:expr) => {
            if DOWNWARD { $behind.slide::<{ 8 - $rows }>($cells) } else { $cells.slide::<$rows>($behind) }
        };
    }
    let mut rays = moved!(from, 1, entry) & open;
    rays |= moved!(rays, 1, zero) & open;
    let two_open = moved!(open, 1, zero) & open;
    rays |= moved!(rays, 2, zero) & two_open;
    let four_open = moved!(two_open, 2, zero) & two_open;
    rays |= moved!(rays, 4, zero) & four_open;
    [rays, rays | from]
}

/// The open cells that rays reach along the rows. `carry` has a 1 in each row where a ray arrives from the
/// last block, and is left so for the next. Going west is going east in a mirror.
#[inline(always)]
fn fill_rows<S: Simd, const EASTWARD: bool>(
    from: u64x8<S>,
    carry: &mut u64x8<S>,
    open: u64x8<S>,
) -> u64x8<S> {
    let (from, open) = if EASTWARD { (from, open) } else { (from.reverse_bits(), open.reverse_bits()) };
    let rays = open & !(open + ((from + from) | *carry));
    *carry = (rays | from) >> 63;
    if EASTWARD { rays } else { rays.reverse_bits() }
}

/// Shifts each row of a block left by 1 to 8 columns, taking in the bits of the block to its left.
#[derive(Clone, Copy)]
struct Shear<S: Simd> {
    by: u64x8<S>,
    rest: u64x8<S>,
}

impl<S: Simd> Shear<S> {
    /// For rays that slant right, and left.
    #[inline(always)]
    fn both<const DOWNWARD: bool>(simd: S) -> [Self; 2] {
        let falling = u64x8::load_array(simd, [8, 7, 6, 5, 4, 3, 2, 1]);
        let rising = u64x8::load_array(simd, [1, 2, 3, 4, 5, 6, 7, 8]);
        let (right, left) = if DOWNWARD { (falling, rising) } else { (rising, falling) };
        let word = u64x8::splat(simd, 64);
        [Self { by: right, rest: word - right }, Self { by: left, rest: word - left }]
    }

    #[inline(always)]
    fn apply(self, [left, this]: [u64x8<S>; 2]) -> u64x8<S> {
        (this << self.by) | (left >> self.rest)
    }

    #[inline(always)]
    fn undo(self, sheared: u64x8<S>) -> [u64x8<S>; 2] {
        [sheared << self.rest, sheared >> self.by]
    }
}
