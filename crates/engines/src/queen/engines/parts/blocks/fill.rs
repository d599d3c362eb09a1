//! The rays within one block: whole-vector fills along columns and rows, and the shear for diagonals.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

#[inline(always)]
pub fn any<S: Simd>(cells: u64x8<S>) -> bool {
    cells.simd_ne(0).any_true()
}

/// The open cells that rays reach along the columns, and those together with the rays' sources. `entry`
/// holds the rays that arrive in the first row.
#[inline(always)]
pub fn fill<S: Simd, const DOWNWARD: bool>(from: u64x8<S>, entry: u64, open: u64x8<S>) -> [u64x8<S>; 2] {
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
    /// The shears for the rays that slant right, and for those that slant left.
    #[inline(always)]
    pub fn both<const DOWNWARD: bool>(simd: S) -> [Self; 2] {
        let falling = u64x8::load_array(simd, [8, 7, 6, 5, 4, 3, 2, 1]);
        let rising = u64x8::load_array(simd, [1, 2, 3, 4, 5, 6, 7, 8]);
        let (right, left) = if DOWNWARD { (falling, rising) } else { (rising, falling) };
        let word = u64x8::splat(simd, 64);
        [Self { by: right, rest: word - right }, Self { by: left, rest: word - left }]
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
