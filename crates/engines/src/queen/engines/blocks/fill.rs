//! Propagates rays (queen moves) within one block of `8 * V` rows by 64 columns. A *fill* extends rays along
//! the columns or the rows until they are blocked. A *shear* shifts each row by a different amount, which
//! turns diagonals into columns. A *pass* is one of the two sweeps over the blocks (downward and upward) that
//! compute a BFS level.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::storage::{Cells, lane_of};
use crate::grid::vectors::{Vectors, each};

#[inline(always)]
pub fn any<S: Simd, const V: usize>(cells: Cells<S, V>) -> bool {
    cells.merged().simd_ne(0).any_true()
}

/// Returns the cells of `from`, plus the `open` cells that rays from them reach along the columns. `entry` is
/// a mask of the columns in which a ray arrives from the block above (if `DOWNWARD`) or below.
///
/// Each vector lane covers `V` consecutive rows. Within those rows a ray advances with one AND and one OR,
/// because the next row is the same lane of the next vector. Only rays that cross into another lane need
/// shuffles, and all `V` vectors share that cost.
#[inline(always)]
pub fn fill<S: Simd, const V: usize, const DOWNWARD: bool>(
    from: Cells<S, V>,
    entry: u64,
    open: Cells<S, V>,
    first_lane: u64x8<S>,
) -> Cells<S, V> {
    let nth = |row: usize| if DOWNWARD { row } else { V - 1 - row };
    // For each lane, compute the rays that start in it and reach its last row (`leaving`), and the columns
    // that are open in all its rows (`clear`).
    let mut leaving = from[nth(0)];
    let mut clear = open[nth(0)];
    for i in (1..V).map(nth) {
        leaving = from[i] | (leaving & open[i]);
        clear &= open[i];
    }
    // Mark the first lane as blocked, so that no ray can wrap around into it. `fill_lanes` can then rotate
    // the lanes, which is cheaper than shifting them.
    let leaving = fill_lanes::<S, DOWNWARD>(leaving | (clear & first_lane & entry), clear & !first_lane);

    let mut rays = (next_lane::<S, DOWNWARD>(leaving) & !first_lane) | (first_lane & entry);
    let mut filled = Vectors([leaving; V]);
    for i in (0..V - 1).map(nth) {
        rays = from[i] | (rays & open[i]);
        filled[i] = rays;
    }
    filled
}

/// Constant vectors that a pass uses for every block.
#[derive(Clone, Copy)]
pub struct Constants<S: Simd, const V: usize> {
    /// All ones in the lane that the pass's rays enter first.
    pub first_lane: u64x8<S>,
    /// The shears that turn the falling diagonals (`\`) into columns, and the rising ones (`/`).
    pub falling: Shear<S, V>,
    pub rising: Shear<S, V>,
}

impl<S: Simd, const V: usize> Constants<S, V> {
    #[inline(always)]
    pub fn new(simd: S, is_downward: bool) -> Self {
        let mut first_lane = [0; 8];
        first_lane[lane_of(if is_downward { 0 } else { 7 })] = u64::MAX;
        if S::u64s::LEN == 8 {
            // Hide the mask's value from the compiler, which would otherwise replace each 512-bit AND with
            // slower moves of single lanes.
            first_lane = std::hint::black_box(first_lane);
        }
        Self {
            first_lane: u64x8::load_array(simd, first_lane),
            falling: Shear::new(simd, const { shifts(true) }),
            rising: Shear::new(simd, const { shifts(false) }),
        }
    }
}

/// Moves each lane's contents to the next lane in the rays' direction of travel. The last lane wraps around
/// to the first.
#[inline(always)]
fn next_lane<S: Simd, const DOWNWARD: bool>(rays: u64x8<S>) -> u64x8<S> {
    let (even, odd) = rays.split();
    if DOWNWARD {
        odd.rotate_elements_right::<1>().combine(even)
    } else {
        odd.combine(even.rotate_elements_left::<1>())
    }
}

/// Propagates rays across the lanes, by distances that double. Each lane holds a group of `V` rows. Moving
/// data between lanes is slow, so groups `2 * i` and `2 * i + 1` are stored at position `i` of the vector's
/// two halves. Only the rays that leave such a pair need to be moved.
#[inline(always)]
fn fill_lanes<S: Simd, const DOWNWARD: bool>(from: u64x8<S>, open: u64x8<S>) -> u64x8<S> {
    macro_rules! onward {
        ($cells:expr, $pairs:literal) => {
            if DOWNWARD {
                $cells.rotate_elements_right::<$pairs>()
            } else {
                $cells.rotate_elements_left::<$pairs>()
            }
        };
    }
    let in_order = |(even, odd)| if DOWNWARD { (even, odd) } else { (odd, even) };
    let (from_first, from_second) = in_order(from.split());
    let (open_first, open_second) = in_order(open.split());

    let clear = open_first & open_second;
    let mut second = from_second | (from_first & open_second);
    second |= onward!(second, 1) & clear;
    second |= onward!(second, 2) & clear & onward!(clear, 1);
    let (even, odd) = in_order((from_first | (onward!(second, 1) & open_first), second));
    even.combine(odd)
}

/// Returns the `open` cells that rays from `from` reach along the rows. On entry, `carry` has a 1 in each row
/// where a ray arrives from the previous block. On return, it has a 1 in each row where a ray continues into
/// the next block. Westward rays use the eastward code on bit-reversed rows.
#[inline(always)]
pub fn fill_rows<S: Simd, const V: usize, const EASTWARD: bool>(
    from: Cells<S, V>,
    carry: &mut Cells<S, V>,
    open: Cells<S, V>,
) -> Cells<S, V> {
    each!(from, |i| {
        let from = if EASTWARD { from[i] } else { from[i].reverse_bits() };
        let open = if EASTWARD { open[i] } else { open[i].reverse_bits() };
        let rays = open & !(open + ((from + from) | carry[i]));
        carry[i] = (rays | from) >> 63;
        if EASTWARD { rays } else { rays.reverse_bits() }
    })
}

/// Turns a block's diagonals into columns. It shifts each row left by a different amount, from 1 to `8 * V`
/// bits, and fills the vacated bits from the block to the left.
#[derive(Clone, Copy)]
pub struct Shear<S: Simd, const V: usize> {
    by: Cells<S, V>,
    rest: Cells<S, V>,
}

impl<S: Simd, const V: usize> Shear<S, V> {
    #[inline(always)]
    fn new(simd: S, shifts: [[u64; 8]; V]) -> Self {
        let word = u64x8::splat(simd, 64);
        let by = each!(Vectors([word; V]), |i| u64x8::load_array(simd, shifts[i]));
        Self { by, rest: each!(by, |i| word - by[i]) }
    }

    #[inline(always)]
    pub fn apply(self, [left, this]: [Cells<S, V>; 2]) -> Cells<S, V> {
        each!(this, |i| (this[i] << self.by[i]) | (left[i] >> self.rest[i]))
    }

    /// Reverses `apply`. Returns the cells that belong to the block on the left, and the cells that belong to
    /// this block.
    #[inline(always)]
    pub fn undo(self, sheared: Cells<S, V>) -> [Cells<S, V>; 2] {
        [each!(sheared, |i| sheared[i] << self.rest[i]), each!(sheared, |i| sheared[i] >> self.by[i])]
    }
}

/// Returns the shear's shift amount for each row of a block, for falling (`\`) or rising (`/`) diagonals.
const fn shifts<const V: usize>(is_falling: bool) -> [[u64; 8]; V] {
    let mut shifts = [[0; 8]; V];
    let mut row = 0;
    while row < 8 * V {
        shifts[row % V][lane_of(row / V)] = if is_falling { 8 * V - row } else { row + 1 } as u64;
        row += 1;
    }
    shifts
}
