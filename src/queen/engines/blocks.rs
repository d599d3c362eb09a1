//! One level of the search, 512 cells at a time.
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
//! not stop at a cell found in this level, because those are taken from `unvisited` only at the end.
//!
//! **Cost.** About 170 vector operations for each block that a level touches.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::agenda::Agenda;
use super::meet::{Frontier, Level, Outcome};
use super::plane::{Block, Cells, Shape};

const DOWN: bool = true;
const UP: bool = false;

/// Everything here is zero or empty between levels.
#[derive(Default)]
pub struct Blocks {
    frontier: Vec<Block>,
    entries: Vec<Entry>,
    /// The blocks where both passes begin.
    seeds: Vec<u32>,
    to_visit: Agenda,
    to_commit: Agenda,
}

/// The rays that enter a block's first row from the band before, the diagonal ones already shifted.
#[derive(Clone, Copy, Default)]
struct Entry {
    straight: u64,
    rightward: u64,
    leftward: u64,
    /// All ones while the block is on the agenda, so that one test tells whether rays must put it there.
    queued: u64,
}

impl Blocks {
    pub const BYTES_PER_BLOCK: usize = size_of::<Block>() + size_of::<Entry>();

    pub fn fit(&mut self, shape: Shape) {
        if self.frontier.len() < shape.blocks {
            self.frontier.resize(shape.blocks, Block::default());
            self.entries.resize(shape.blocks, Entry::default());
        }
        self.to_visit.fit(shape.blocks);
        self.to_commit.fit(shape.blocks);
    }

    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, level: &mut Level<'_>, frontier: &mut Frontier) -> Outcome {
        self.fit(level.shape);
        self.seed(simd, frontier);
        let met = self.pass::<S, DOWN>(simd, level) || self.pass::<S, UP>(simd, level);
        for block in self.seeds.drain(..) {
            self.frontier[block as usize] = Block::default();
        }
        let mut cursor = self.to_visit.cursor::<DOWN>();
        while let Some(unvisited) = self.to_visit.take::<DOWN>(&mut cursor) {
            self.entries[unvisited] = Entry::default();
        }
        let met = self.commit(simd, level, frontier) | met;
        Outcome::of(met, frontier)
    }

    /// Moves the frontier into its plane. Cells in a block's last 8 columns are also in the next block's
    /// parallelograms.
    #[inline(always)]
    fn seed<S: Simd>(&mut self, simd: S, frontier: &mut Frontier) {
        for cell in frontier.cells.drain(..) {
            if self.frontier.word(cell) >> 56 == 0 && cell % 64 >= 56 {
                self.seeds.push(cell / 512 + 1);
            }
            self.frontier.set(cell);
            if self.seeds.last() != Some(&(cell / 512)) {
                self.seeds.push(cell / 512);
            }
        }
        for (&block, cells) in frontier.blocks.iter().zip(&frontier.contents) {
            self.frontier[block as usize] = *cells;
            self.seeds.extend([block, block + 1]);
            self.seeds.truncate(self.seeds.len() - usize::from(!any(cells.load(simd) >> 56)));
        }
        frontier.clear();
    }

    /// Follows four of the eight directions. It may stop early, and say so, if they meet the other side.
    #[inline(always)]
    fn pass<S: Simd, const DOWNWARD: bool>(&mut self, simd: S, level: &mut Level<'_>) -> bool {
        let Shape { stride, blocks } = level.shape;
        let (unvisited, others, found) =
            (&level.unvisited[..blocks], &level.others[..blocks], &mut level.found[..blocks]);
        let (frontier, entries) = (&self.frontier[..blocks], &mut self.entries[..blocks]);
        let to_visit = &mut self.to_visit;
        for &seed in &self.seeds {
            to_visit.insert(seed as usize);
            entries[seed as usize].queued = u64::MAX;
        }

        let [rightward, leftward] = Shear::both::<DOWNWARD>(simd);
        let (first_row, last_row) = if DOWNWARD { (0, 7) } else { (7, 0) };
        let mut along_rows = u64x8::splat(simd, 0);
        let mut cursor = to_visit.cursor::<DOWNWARD>();
        while let Some(block) = to_visit.take::<DOWNWARD>(&mut cursor) {
            let entry = std::mem::take(&mut entries[block]);
            let open = [unvisited[block - 1].load(simd), unvisited[block].load(simd)];
            let from = [frontier[block - 1].load(simd), frontier[block].load(simd)];

            let [straight, straight_on] = fill::<S, DOWNWARD>(from[1], entry.straight, open[1]);
            let [right, right_on] =
                fill::<S, DOWNWARD>(rightward.apply(from), entry.rightward, rightward.apply(open));
            let [left, left_on] =
                fill::<S, DOWNWARD>(leftward.apply(from), entry.leftward, leftward.apply(open));
            let sideways = fill_rows::<S, DOWNWARD>(from[1], &mut along_rows, open[1]);

            let (right, left) = (rightward.undo(right), leftward.undo(left));
            let reached = straight | sideways | right[1] | left[1];
            found[block - 1] = Block::of(found[block - 1].load(simd) | right[0] | left[0]);
            found[block] = Block::of(found[block].load(simd) | reached);
            self.to_commit.insert(block - 1);
            self.to_commit.insert(block);
            if any(reached & !others[block].load(simd)) {
                return true;
            }

            // Rays that leave by the last row go on in the next band, if the cell there is unvisited.
            let (ahead, beside) =
                if DOWNWARD { (block + stride, block + 1) } else { (block - stride, block - 1) };
            let (open_left, open) = (unvisited[ahead - 1].0[first_row], unvisited[ahead].0[first_row]);
            let straight = straight_on[last_row] & open;
            let right = right_on[last_row] & open;
            let left = [
                (left_on[last_row] << 56) & (open_left << 1),
                (left_on[last_row] >> 8) & (open << 1 | open_left >> 63),
            ];
            entries[ahead].straight = straight;
            entries[ahead].rightward |= right << 8;
            entries[ahead + 1].rightward |= right >> 56;
            entries[ahead].leftward |= left[1];
            entries[ahead - 1].leftward |= left[0];
            let leaving = [
                (beside, along_rows.simd_ne(0).to_bitmask()),
                (ahead - 1, left[0]),
                (ahead, straight | right << 8 | left[1]),
                (ahead + 1, right >> 56),
            ];
            for (next, rays) in leaving {
                if rays & !entries[next].queued != 0 {
                    entries[next].queued = u64::MAX;
                    to_visit.insert(next);
                }
            }
        }
        false
    }

    /// Makes what was found the new frontier, and says whether the other side has been to any of it.
    #[inline(always)]
    fn commit<S: Simd>(&mut self, simd: S, level: &mut Level<'_>, frontier: &mut Frontier) -> bool {
        let zero = u64x8::splat(simd, 0);
        let (mut shared, mut count) = (zero, zero);
        let mut cursor = self.to_commit.cursor::<DOWN>();
        while let Some(block) = self.to_commit.take::<DOWN>(&mut cursor) {
            let new = std::mem::take(&mut level.found[block]).load(simd);
            level.unvisited[block] = Block::of(level.unvisited[block].load(simd) ^ new);
            shared |= new & !level.others[block].load(simd);
            count += new.count_ones();
            // Pushing and taking back is cheaper than a branch that cannot be predicted.
            let kept = frontier.blocks.len() + usize::from(any(new));
            frontier.blocks.push(block as u32);
            frontier.contents.push(Block::of(new));
            frontier.blocks.truncate(kept);
            frontier.contents.truncate(kept);
        }
        (frontier.size, frontier.spread) = (count.reduce_sum() as usize, frontier.blocks.len());
        any(shared)
    }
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
