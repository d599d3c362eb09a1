//! Two data types that several SIMD methods share: `Vectors` treats a few vectors as one bit set, and
//! `LaneWords` stores one native-width vector in memory.

use std::ops::{BitAnd, BitOr, BitXor, Index, IndexMut, Not};

use fearless_simd::prelude::*;

/// One `u32` for each lane of the widest supported vector. An instruction set with narrower vectors uses only
/// the first lanes.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct LaneWords(pub [u32; 16]);

impl LaneWords {
    pub const ZERO: Self = Self([0; 16]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> S::u32s {
        S::u32s::from_slice(simd, &self.0[..S::u32s::LEN])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: S::u32s) {
        vector.store_slice(&mut self.0[..S::u32s::LEN]);
    }
}

/// Forces the calling function to align its stack frame to a cache line. Otherwise the compiler spills
/// vectors to unaligned stack slots, and a slot that straddles two cache lines is slow to read back.
#[inline(always)]
pub fn align_stack_frame() {
    std::hint::black_box(&mut std::mem::MaybeUninit::<LaneWords>::uninit());
}

/// An array of vectors that the bitwise operators treat as one long vector.
#[derive(Clone, Copy)]
pub struct Vectors<T, const N: usize>(pub [T; N]);

/// Like `std::array::from_fn`, but builds a [`Vectors`] value of the same type as `$like`. Element `$index`
/// is the value of the expression `$vector`. This is a macro because a closure is not guaranteed to be
/// compiled for the caller's instruction set.
macro_rules! each {
    ($like:expr, |$index:ident| $vector:expr) => {{
        let mut result = $like;
        #[allow(clippy::needless_range_loop)]
        for $index in 0..result.0.len() {
            result.0[$index] = $vector;
        }
        result
    }};
}
pub(crate) use each;

impl<T: Copy + BitOr<Output = T>, const N: usize> Vectors<T, N> {
    /// Returns the bitwise OR of all `N` vectors.
    #[inline(always)]
    pub fn merged(self) -> T {
        let mut all = self.0[0];
        for &vector in &self.0[1..] {
            all = all | vector;
        }
        all
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Copy + $operator<Output = T>, const N: usize> $operator for Vectors<T, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each!(self, |i| self.0[i].$method(other.0[i]))
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<T: Copy + Not<Output = T>, const N: usize> Not for Vectors<T, N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        each!(self, |i| !self.0[i])
    }
}

impl<T, const N: usize> Index<usize> for Vectors<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.0[index]
    }
}

impl<T, const N: usize> IndexMut<usize> for Vectors<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index]
    }
}
