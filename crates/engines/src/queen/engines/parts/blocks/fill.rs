//! The rays within one block: fills along columns and rows, and the shear for diagonals.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::storage::{by_lane, lane_of};

#[inline(always)]
pub fn any<S: Simd>(cells: u64x8<S>) -> bool {
    cells.simd_ne(0).any_true()
}

/// The cells of `from`, and the open cells that their rays reach along the columns. `entry` holds the rays that arrive
/// in the first row.
#[inline(always)]
pub fn fill<S: Simd, const DOWNWARD: bool>(from: u64x8<S>, entry: u64, open: u64x8<S>) -> u64x8<S> {
    let [from, open] = let_in::<S, DOWNWARD>(from, entry, open);
    if S::u64s::LEN == 8 {
        fill_whole::<S, DOWNWARD>(from, open)
    } else {
        fill_in_pairs::<S, DOWNWARD>(from, open)
    }
}

/// Adds the entering rays to the frontier, and closes the first row. The fills may then let rows wrap around the block,
/// which is cheaper than moving them out of it.
#[inline(always)]
fn let_in<S: Simd, const DOWNWARD: bool>(from: u64x8<S>, entry: u64, open: u64x8<S>) -> [u64x8<S>; 2] {
    let mut first_row = [0; 8];
    first_row[lane_of(if DOWNWARD { 0 } else { 7 })] = u64::MAX;
    let first_row = u64x8::load_array(from.simd, first_row);
    [from | (open & first_row & entry), open & !first_row]
}

/// Where a block is one register, all rays advance by one row, then two, then four (a Kogge-Stone fill).
#[inline(always)]
fn fill_whole<S: Simd, const DOWNWARD: bool>(mut rays: u64x8<S>, mut open: u64x8<S>) -> u64x8<S> {
    for onward in const { [rotation(1, DOWNWARD), rotation(2, DOWNWARD), rotation(4, DOWNWARD)] } {
        rays |= rays.swizzle_dyn(onward) & open;
        open &= open.swizzle_dyn(onward);
    }
    rays
}

/// The shuffle of bytes that moves a block's rows on by so many, and around.
const fn rotation(rows: usize, is_downward: bool) -> [u8; 64] {
    let (mut sources, mut byte) = ([0; 64], 0);
    while byte < 64 {
        let (row, within) = (byte / 8, byte % 8);
        let source = if is_downward { row + 8 - rows } else { row + rows };
        (sources[8 * lane_of(row) + within], byte) = ((8 * lane_of(source) + within) as u8, byte + 1);
    }
    sources
}

/// Narrower registers are slow to move rows between lanes. So two rows that follow each other share a lane, one in each
/// half of the block, and only the rays that leave such a pair are moved.
#[inline(always)]
fn fill_in_pairs<S: Simd, const DOWNWARD: bool>(from: u64x8<S>, open: u64x8<S>) -> u64x8<S> {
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
    let ((from_first, from_second), (open_first, open_second)) =
        (in_order(from.split()), in_order(open.split()));

    let clear = open_first & open_second;
    let mut second = from_second | (from_first & open_second);
    second |= onward!(second, 1) & clear;
    second |= onward!(second, 2) & clear & onward!(clear, 1);
    let (even, odd) = in_order((from_first | (onward!(second, 1) & open_first), second));
    even.combine(odd)
}

/// The open cells that rays reach along the rows. `carry` has a 1 in each row where a ray arrives from the
/// last block, and is left so for the next. Going west is going east in a mirror.
#[inline(always)]
pub fn fill_rows<S: Simd, const EASTWARD: bool>(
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
pub struct Shear<S: Simd> {
    by: u64x8<S>,
    rest: u64x8<S>,
}

impl<S: Simd> Shear<S> {
    /// The shears that turn the falling diagonals (`\`) into columns, and the rising ones (`/`).
    #[inline(always)]
    pub fn both(simd: S) -> [Self; 2] {
        let falling = u64x8::load_array(simd, by_lane([8, 7, 6, 5, 4, 3, 2, 1]));
        let rising = u64x8::load_array(simd, by_lane([1, 2, 3, 4, 5, 6, 7, 8]));
        let word = u64x8::splat(simd, 64);
        [Self { by: falling, rest: word - falling }, Self { by: rising, rest: word - rising }]
    }

    #[inline(always)]
    pub fn apply(self, [left, this]: [u64x8<S>; 2]) -> u64x8<S> {
        (this << self.by) | (left >> self.rest)
    }

    #[inline(always)]
    pub fn undo(self, sheared: u64x8<S>) -> [u64x8<S>; 2] {
        [sheared << self.rest, sheared >> self.by]
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// A CPU runs only one of the two in a search, so both are held against a loop here.
    #[test]
    fn both_fills_follow_a_ray_to_the_first_closed_cell() {
        dispatch!(Level::new(), simd => {
            check::<_, true>(simd);
            check::<_, false>(simd);
        });
    }

    /// Each of the 3^8 columns of closed, open and frontier cells, with a ray that enters it and without.
    fn check<S: Simd, const DOWNWARD: bool>(simd: S) {
        for column in 0..3_u32.pow(8) {
            let cells = |kind| {
                std::array::from_fn(|row| if column / 3_u32.pow(row as u32) % 3 == kind { 0b11 } else { 0 })
            };
            let (from, open, entry) = (cells(1), cells(2), 0b01);
            let (mut expected, mut ray) = ([0; 8], entry);
            for row in (0..8).map(|step| if DOWNWARD { step } else { 7 - step }) {
                ray = from[row] | (ray & open[row]);
                expected[row] = ray;
            }
            let [from, open] = [from, open].map(|rows| u64x8::load_array(simd, by_lane(rows)));
            let [from, open] = let_in::<S, DOWNWARD>(from, entry, open);
            assert_eq!(fill_whole::<S, DOWNWARD>(from, open).to_array(), by_lane(expected));
            assert_eq!(fill_in_pairs::<S, DOWNWARD>(from, open).to_array(), by_lane(expected));
        }
    }
}
