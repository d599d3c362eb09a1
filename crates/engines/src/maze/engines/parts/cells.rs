//! Sets of cells of one chessboard colour, in a patch that is 64 columns wide and `16 * N` rows high.
//!
//! Every step changes colour, so a frontier is all black or all white, and only half of the cells need a
//! bit: a row is 32 bits. Row `r` is lane `r / N` of vector `r % N`, which makes most vertical steps a mere
//! renaming of vectors.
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

pub const WIDTH: usize = 64;

/// A set at rest in memory.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Bits<const N: usize>([[u32; 16]; N]);

impl<const N: usize> Bits<N> {
    pub const EMPTY: Self = Self([[0; 16]; N]);

    /// Makes a set for `N` = 1, where one vector holds all rows.
    #[inline(always)]
    pub fn from_rows<S: Simd>(rows: u32x16<S>) -> Self {
        Self([rows.to_array(); N])
    }

    #[inline(always)]
    pub fn contains(&self, member: usize) -> bool {
        self.0.as_flattened()[member / 32] >> (member % 32) & 1 == 1
    }

    pub fn insert(&mut self, member: usize) {
        self.0.as_flattened_mut()[member / 32] |= 1 << (member % 32);
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut u32 {
        &mut self.0[row % N][row / N % 16]
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Cells<S, N> {
        let mut vectors = [u32x16::splat(simd, 0); N];
        for (vector, rows) in vectors.iter_mut().zip(&self.0) {
            *vector = u32x16::load_array_ref(simd, rows);
        }
        Cells(vectors)
    }
}

impl<const N: usize> Default for Bits<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// A set in registers. A member is known by its bit's number, below `512 * N`.
#[derive(Clone, Copy)]
pub struct Cells<S: Simd, const N: usize>([u32x16<S>; N]);

/// Works each vector out. A closure would not be sure to be compiled for the instruction set.
macro_rules! each {
    ($like:expr, |$index:ident| $vector:expr) => {{
        let mut cells = $like;
        #[allow(clippy::needless_range_loop)]
        for $index in 0..N {
            cells.0[$index] = $vector;
        }
        cells
    }};
}

impl<S: Simd, const N: usize> Cells<S, N> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self([u32x16::splat(simd, 0); N])
    }

    #[inline(always)]
    pub fn only(simd: S, member: usize) -> Self {
        let words = u32x16::load_array(simd, std::array::from_fn(|lane| lane as u32));
        let (bit, zero) = (u32x16::splat(simd, 1 << (member % 32)), u32x16::splat(simd, 0));
        each!(Self::none(simd), |i| (words + 16 * i as u32).simd_eq(member as u32 / 32).select(bit, zero))
    }

    #[inline(always)]
    pub fn vectors(self) -> [u32x16<S>; N] {
        self.0
    }

    #[inline(always)]
    pub fn store(self) -> Bits<N> {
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

    #[inline(always)]
    pub fn count(self) -> usize {
        sum_bytes(self.count_by_byte())
    }

    /// The cells of both sets, at less than the price of two counts.
    #[inline(always)]
    pub fn count_with(self, other: Self) -> usize {
        sum_bytes(self.count_by_byte() + other.count_by_byte())
    }

    /// Without AVX-512, bits are counted a byte at a time, so the bytes are best added up before they are widened.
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
            let word = &mut bits.0[index / 16 % N][index % 16];
            let bit = word.trailing_zeros() as usize;
            *word &= *word - 1;
            occupied &= occupied - u64::from(*word == 0);
            Some(index * 32 + bit)
        })
    }

    /// The cells of the other colour, within the patch, that are one step from these.
    #[inline(always)]
    pub fn spread(self, colour: usize) -> Self {
        // With an even `N`, a known colour makes each vector's two shifts into one by a constant.
        match colour {
            _ if N % 2 == 1 => self.spread_from(colour),
            0 => self.spread_from(0),
            _ => self.spread_from(1),
        }
    }

    #[inline(always)]
    fn spread_from(self, colour: usize) -> Self {
        let zero = u32x16::splat(self.0[0].simd, 0);
        let sideways =
            each!(self, |i| (self.0[i] << self.odd_columns(i, colour)) >> self.odd_columns(i, 1 - colour));
        let down = each!(self, |i| if i == 0 { zero.slide::<15>(self.0[N - 1]) } else { self.0[i - 1] });
        let up = each!(self, |i| if i == N - 1 { self.0[0].slide::<1>(zero) } else { self.0[i + 1] });
        self | sideways | down | up
    }

    /// The cells one step from these in the patches above, to the left, to the right and below.
    #[inline(always)]
    pub fn spill(self, colour: usize) -> [Self; 4] {
        let (mut up, mut down) = (Self::none(self.0[0].simd), Self::none(self.0[0].simd));
        up.0[N - 1] = up.0[0].slide::<1>(self.0[0]);
        down.0[0] = self.0[N - 1].slide::<15>(down.0[0]);
        let left = each!(self, |i| (self.0[i] & (self.odd_columns(i, colour) ^ 1)) << 31);
        let right = each!(self, |i| (self.0[i] >> 31) & self.odd_columns(i, colour));
        [up, left, right, down]
    }

    /// 1 for each row of vector `i` that has this colour in its odd columns.
    #[inline(always)]
    fn odd_columns(self, i: usize, colour: usize) -> u32x16<S> {
        let rows = u32x16::load_array(self.0[0].simd, std::array::from_fn(|lane| (lane * N + i) as u32 % 2));
        rows ^ colour as u32
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd, const N: usize> $operator for Cells<S, N> {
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
