//! Bit sets of the cells of one chessboard colour, within a patch of 64x64 cells.
//!
//! A cell's *colour* is the parity of row + column: 0 is black and 1 is white. Each move flips that parity,
//! so a BFS frontier is all black or all white, and needs bits for only half of the cells. A row therefore
//! takes 32 bits, and a set takes four 512-bit vectors. Row `r` is lane `r / 4` of vector `r % 4`, so most
//! vertical moves need no shuffle.
//!
//! ```text
//!   columns   0 1 2 3 4 5        A black cell's white neighbours have its own bit number
//!   row 0     0 . 1 . 2 .        in the rows above and below. In its own row they have
//!   row 1     . 0 . 1 . 2        that number and one less (even columns) or one more (odd).
//! ```

use std::ops::{BitAnd, BitOr, BitXor};

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u32x16};

use crate::grid::bits::ones;
use crate::grid::vectors::each;

/// The height and the width of a patch, in cells.
pub const SIDE: usize = 64;

/// The number of vectors in a set of cells. Each vector holds 16 rows.
pub const VECTORS: usize = SIDE / 16;

/// A set of cells of one colour in one patch, stored in memory. `load` converts it to `Cells` for
/// computation.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Bits([[u32; 16]; VECTORS]);

impl Bits {
    pub const EMPTY: Self = Self([[0; 16]; VECTORS]);

    #[inline(always)]
    pub fn contains(&self, member: usize) -> bool {
        self.0.as_flattened()[member / 32] >> (member % 32) & 1 == 1
    }

    pub fn insert(&mut self, member: usize) {
        self.0.as_flattened_mut()[member / 32] |= 1 << (member % 32);
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> u32 {
        self.0[row % VECTORS][row / VECTORS % 16]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut u32 {
        &mut self.0[row % VECTORS][row / VECTORS % 16]
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Cells<S> {
        let mut vectors = [u32x16::splat(simd, 0); VECTORS];
        for (vector, rows) in vectors.iter_mut().zip(&self.0) {
            *vector = u32x16::load_array_ref(simd, rows);
        }
        Cells(vectors)
    }
}

impl Default for Bits {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// A set of cells of one colour in one patch, held in SIMD registers. Each cell is identified by its bit
/// number, called `member`, which is less than `512 * VECTORS`.
#[derive(Clone, Copy)]
pub struct Cells<S: Simd>([u32x16<S>; VECTORS]);

impl<S: Simd> Cells<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self([u32x16::splat(simd, 0); VECTORS])
    }

    #[inline(always)]
    pub fn only(simd: S, member: usize) -> Self {
        let words = u32x16::load_array(simd, std::array::from_fn(|lane| lane as u32));
        let bit = u32x16::splat(simd, 1 << (member % 32));
        let zero = u32x16::splat(simd, 0);
        each!(Self::none(simd), |i| (words + 16 * i as u32).simd_eq(member as u32 / 32).select(bit, zero))
    }

    #[inline(always)]
    pub fn vectors(self) -> [u32x16<S>; VECTORS] {
        self.0
    }

    #[inline(always)]
    pub fn store(self) -> Bits {
        let mut bits = Bits::EMPTY;
        for (rows, vector) in bits.0.iter_mut().zip(self.0) {
            *rows = vector.to_array();
        }
        bits
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        each!(self, |i| self.0[i] & !other.0[i])
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        let mut all = self.0[0];
        for &vector in &self.0[1..] {
            all |= vector;
        }
        all.simd_ne(0).any_true()
    }

    /// Returns the number of cells in `self` plus the number in `other`.
    #[inline(always)]
    pub fn count_with(self, other: Self) -> usize {
        sum_bytes(self.count_by_byte() + other.count_by_byte())
    }

    /// Counts the set bits of each byte, and adds up those counts across the vectors. CPUs without AVX-512
    /// count bits one byte at a time, so it is fastest to add the byte counts before widening them.
    #[inline(always)]
    fn count_by_byte(self) -> u8x64<S> {
        let mut counts = self.0[0].bitcast::<u8x64<S>>().count_ones();
        for vector in &self.0[1..] {
            counts += vector.bitcast::<u8x64<S>>().count_ones();
        }
        counts
    }

    #[inline(always)]
    pub fn members(self) -> impl Iterator<Item = usize> {
        let mut occupied = 0;
        for (i, vector) in self.0.iter().enumerate() {
            occupied |= vector.simd_ne(0).to_bitmask() << (16 * i);
        }
        let mut bits = self.store();
        std::iter::from_fn(move || {
            let index = ones(occupied).next()?;
            let word = &mut bits.0[index / 16 % VECTORS][index % 16];
            let bit = word.trailing_zeros() as usize;
            *word &= *word - 1;
            occupied &= occupied - u64::from(*word == 0);
            Some(index * 32 + bit)
        })
    }

    /// Returns the neighbours of these cells within the same patch, ignoring walls. `colour` is the colour of
    /// `self`, and the result has the other colour.
    #[inline(always)]
    pub fn spread(self, colour: usize) -> Self {
        // Pass the colour as a constant, so that each vector's two variable shifts compile to one constant
        // shift.
        match colour {
            0 => self.spread_from(0),
            _ => self.spread_from(1),
        }
    }

    #[inline(always)]
    fn spread_from(self, colour: usize) -> Self {
        let zero = u32x16::splat(self.0[0].simd, 0);
        let sideways =
            each!(self, |i| (self.0[i] << self.odd_columns(i, colour)) >> self.odd_columns(i, 1 - colour));
        let down =
            each!(self, |i| if i == 0 { zero.slide::<15>(self.0[VECTORS - 1]) } else { self.0[i - 1] });
        let up = each!(self, |i| if i == VECTORS - 1 { self.0[0].slide::<1>(zero) } else { self.0[i + 1] });
        self | sideways | down | up
    }

    /// Returns the neighbours of these cells that lie in the adjacent patches. The four sets are for the
    /// patches above, to the left, to the right and below.
    #[inline(always)]
    pub fn spill(self, colour: usize) -> [Self; 4] {
        let mut up = Self::none(self.0[0].simd);
        let mut down = Self::none(self.0[0].simd);
        up.0[VECTORS - 1] = up.0[0].slide::<1>(self.0[0]);
        down.0[0] = self.0[VECTORS - 1].slide::<15>(down.0[0]);
        let left = each!(self, |i| (self.0[i] & (self.odd_columns(i, colour) ^ 1)) << 31);
        let right = each!(self, |i| (self.0[i] >> 31) & self.odd_columns(i, colour));
        [up, left, right, down]
    }

    /// Returns 1 in every lane if `colour` occupies the odd columns in the rows of vector `i`, and 0
    /// otherwise.
    #[inline(always)]
    fn odd_columns(self, i: usize, colour: usize) -> u32x16<S> {
        u32x16::splat(self.0[0].simd, ((i + colour) % 2) as u32)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Cells<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each!(self, |i| self.0[i].$method(other.0[i]))
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

#[inline(always)]
fn sum_bytes<S: Simd>(bytes: u8x64<S>) -> usize {
    let pairs = bytes.bitcast::<u16x32<S>>();
    usize::from(((pairs & 0xff) + (pairs >> 8)).reduce_sum())
}
