//! A set of cells on a board of up to 32 columns and `8 * V` rows, with the ray (queen move) operations that
//! [`pocket`](super) applies to it.
//!
//! Row `r` is stored in lane `r / V` of vector `r % V`. Each lane therefore holds `V` consecutive rows, and a
//! ray crosses those rows without changing lanes. Only the rays that leave a lane's last row have to move
//! between lanes, and they fit in a single vector.
//!
//! ```text
//!   vector 0    row 0   row 2   row 4      1. Find the rays that leave each lane's last row.
//!   vector 1    row 1   row 3   row 5      2. Carry those on by 1, 2 and 4 lanes, where all is open.
//!                                          3. Let them into the next lane's rows.
//! ```

use std::ops::{BitAnd, BitOr};

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use crate::Cell;
use crate::grid::vectors::each;

pub const SIDE: usize = 32;

/// A set of cells, stored as one `u32` bit mask per row. `V`, the number of 256-bit vectors, is 2 or 4.
#[derive(Clone, Copy)]
pub struct Rows<S: Simd, const V: usize>([u32x8<S>; V]);

impl<S: Simd, const V: usize> Rows<S, V> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        Self([u32x8::splat(simd, 0); V])
    }

    #[inline(always)]
    pub fn load(simd: S, rows: &[u32; SIDE]) -> Self {
        let mut set = each!(Self::none(simd), |i| u32x8::from_slice(simd, &rows[8 * i..][..8]));
        for _ in 0..V.ilog2() {
            let before = set.0;
            for i in 0..V / 2 {
                (set.0[i], set.0[i + V / 2]) = before[2 * i].deinterleave(before[2 * i + 1]);
            }
        }
        set
    }

    #[inline(always)]
    pub fn store(mut self) -> [u32; SIDE] {
        for _ in 0..V.ilog2() {
            let before = self.0;
            for i in 0..V / 2 {
                (self.0[2 * i], self.0[2 * i + 1]) = before[i].interleave(before[i + V / 2]);
            }
        }
        let mut rows = [0; SIDE];
        for (rows, vector) in rows.chunks_exact_mut(8).zip(self.0) {
            vector.store_slice(rows);
        }
        rows
    }

    #[inline(always)]
    pub fn only(simd: S, cell: Cell) -> Self {
        let first_rows = u32x8::load_array(simd, std::array::from_fn(|lane| (lane * V) as u32));
        let bit = u32x8::splat(simd, 1 << cell.col);
        let zero = u32x8::splat(simd, 0);
        each!(Self::none(simd), |i| (first_rows + i as u32).simd_eq(cell.row as u32).select(bit, zero))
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
    pub fn without(self, other: Self) -> Self {
        each!(self, |i| self.0[i] & !other.0[i])
    }

    /// Returns these cells plus all cells that rays from them reach in the vertical or diagonal direction
    /// `(DOWN, RIGHT)`.
    #[inline(always)]
    pub fn fill<const DOWN: i32, const RIGHT: i32>(self, open: Self) -> Self {
        let zero = u32x8::splat(self.0[0].simd, 0);
        let nth = |row: usize| if DOWN == 1 { row } else { V - 1 - row };
        macro_rules! aside {
            ($cells:expr, $by:expr) => {
                match RIGHT {
                    1 => $cells << $by as u32,
                    -1 => $cells >> $by as u32,
                    _ => $cells,
                }
            };
        }
        macro_rules! onward {
            ($cells:expr, $lanes:literal, $behind:expr) => {
                if DOWN == 1 {
                    $behind.slide::<{ 8 - $lanes }>($cells)
                } else {
                    $cells.slide::<$lanes>($behind)
                }
            };
        }

        let mut leaving = self.0[nth(0)];
        let mut clear = open.0[nth(0)];
        for i in (1..V).map(nth) {
            leaving = self.0[i] | (open.0[i] & aside!(leaving, 1));
            clear = open.0[i] & aside!(clear, 1);
        }
        // Zeros are shifted into the first lane of `clear`, which blocks any ray that wraps around. The code
        // below can therefore rotate the lanes, which is cheaper than shifting them.
        let mut rays = onward!(leaving, 1, zero);
        let mut clear = onward!(clear, 1, zero);
        macro_rules! double {
            ($($lanes:literal)*) => {$(
                rays |= clear & aside!(onward!(rays, $lanes, rays), $lanes * V);
                clear &= aside!(onward!(clear, $lanes, clear), $lanes * V);
            )*};
        }
        double!(1 2);
        rays |= clear & aside!(onward!(rays, 4, rays), 4 * V);

        let mut filled = self;
        for i in (0..V).map(nth) {
            rays = self.0[i] | (open.0[i] & aside!(rays, 1));
            filled.0[i] = rays;
        }
        filled
    }

    /// Returns the cells that rays from these cells reach along the rows. For eastward rays, the carry of an
    /// addition propagates through the open cells. Westward rays use the same addition on bit-reversed rows.
    #[inline(always)]
    pub fn fill_rows(self, open: Self) -> Self {
        each!(self, |i| {
            let westward = (open.0[i].reverse_bits() + self.0[i].reverse_bits()).reverse_bits();
            open.0[i] & !((open.0[i] + self.0[i]) & westward)
        })
    }
}

impl<S: Simd, const V: usize> BitAnd for Rows<S, V> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        each!(self, |i| self.0[i] & other.0[i])
    }
}

impl<S: Simd, const V: usize> BitOr for Rows<S, V> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        each!(self, |i| self.0[i] | other.0[i])
    }
}
