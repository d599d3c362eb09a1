//! Helpers for the bit-parallel engines: operations on a `u64` used as a bit set, and vector loads that never
//! read past the end of a slice.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64};

macro_rules! first_bytes {
    ($($name:ident $vector:ident),*) => {$(
        /// Loads the first bytes of `text` into a vector, padding with zeros if `text` is too short. Reading
        /// past the end of a memory-mapped file would cause a bus error.
        #[inline(always)]
        pub fn $name<S: Simd>(simd: S, text: &[u8]) -> $vector<S> {
            match text.first_chunk() {
                Some(bytes) => $vector::load_array_ref(simd, bytes),
                None => $vector::load_array(simd, padded(text)),
            }
        }
    )*};
}

first_bytes!(first_16 u8x16, first_32 u8x32, first_64 u8x64);

/// Replaces each of the 64 `indices` with that entry of `table`. Every index must be below 16.
#[inline(always)]
pub fn look_up<S: Simd>(table: [u8; 16], indices: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(u8x16::load_array(indices.simd, table)).swizzle_dyn_within_blocks(indices)
}

/// Returns a word with its lowest `count` bits set. All bits are set if `count` is 64 or more.
#[inline(always)]
pub fn low_bits(count: usize) -> u64 {
    if count < 64 { (1 << count) - 1 } else { u64::MAX }
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

#[cold]
#[inline(never)]
fn padded<const N: usize>(text: &[u8]) -> [u8; N] {
    let mut bytes = [0; N];
    bytes[..text.len()].copy_from_slice(text);
    bytes
}
