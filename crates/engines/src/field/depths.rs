//! Stores the BFS depth of each cell in bit-sliced form: each binary digit of the depth has its own bit set,
//! with a bit per cell.
//!
//! **The idea.** A bit-parallel search produces each level as a bit set, and writing a number for every cell
//! in the set would cost more than the search itself. Instead, every unreached cell holds the current depth,
//! and all these counters are incremented together with bitwise operations. Removing a cell from the
//! `unreached` set freezes its counter. An increment flips two binary digits on average.
//!
//! ```text
//!   depth         0        1        2        3
//!   unreached     .XXX     ..XX     ...X     ....      Each step flips the unreached cells
//!   digit 1       0000     0111     0100     0101      in the digits that change, and then
//!   digit 2       0000     0000     0011     0011      takes the level's cells out.
//! ```
//!
//! The digits are combined into integers only after the search, 64 cells at a time. Cells are stored in
//! groups of `512 * N`, called *tiles*.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, mask8x64, u8x64, u32x16};

use crate::grid::bits::ones;
use crate::grid::buffer;

/// The number of binary digits of a depth. With a sign bit, a depth fits in an `i16`.
const DIGITS: usize = 15;
pub const MOST_DEPTH: u32 = (1 << DIGITS) - 1;

type Set<const N: usize> = [[u32; 16]; N];

/// The depths of `512 * N` cells.
#[derive(Clone)]
#[repr(align(64))]
struct DepthTile<const N: usize> {
    unreached: Set<N>,
    /// A `Set` for each binary digit. Only as many digits as `clock` (the depth last recorded in this tile)
    /// has are valid, and the higher ones contain stale data.
    digits: [Set<N>; DIGITS],
    clock: u32,
}

/// The location of 32 cells: the index of a `DepthTile`, and of a `u32` word in its bit sets. `Depths::write`
/// converts two such words at once.
#[derive(Clone, Copy)]
pub struct Half {
    pub tile: usize,
    pub word: usize,
}

#[derive(Default)]
pub struct Depths<const N: usize> {
    tiles: Vec<DepthTile<N>>,
    count: usize,
    /// The number of valid binary digits in every tile, once the search has [ended](Self::end).
    digits: usize,
}

impl<const N: usize> Depths<N> {
    pub fn footprint(tiles: usize) -> usize {
        tiles * size_of::<DepthTile<N>>()
    }

    /// Prepares `tiles` tiles for a new search, with every cell unreached.
    pub fn reset(&mut self, tiles: usize) {
        let nothing = [[0; 16]; N];
        buffer::grow(
            &mut self.tiles,
            tiles,
            DepthTile { unreached: nothing, digits: [nothing; DIGITS], clock: 0 },
        );
        self.tiles[..tiles]
            .iter_mut()
            .for_each(|tile| (tile.unreached, tile.clock) = ([[u32::MAX; 16]; N], 0));
        self.count = tiles;
    }

    /// Assigns `depth` to each of `cells` that has no depth yet. `depth` must not decrease between calls, and
    /// is clamped to `MOST_DEPTH`.
    #[inline(always)]
    pub fn note<S: Simd>(&mut self, simd: S, tile: usize, cells: [u32x16<S>; N], depth: u32) {
        let tile = &mut self.tiles[tile];
        let depth = depth.min(MOST_DEPTH);
        debug_assert!(depth >= tile.clock);
        if depth ^ tile.clock > tile.clock {
            tile.widen(digits_of(depth));
        }
        for digit in ones((depth ^ tile.clock).into()) {
            for (words, unreached) in tile.digits[digit].iter_mut().zip(&tile.unreached) {
                (u32x16::load_array_ref(simd, words) ^ u32x16::load_array_ref(simd, unreached))
                    .store_array(words);
            }
        }
        for (unreached, cells) in tile.unreached.iter_mut().zip(cells) {
            (u32x16::load_array_ref(simd, unreached) & !cells).store_array(unreached);
        }
        tile.clock = depth;
    }

    /// Extends all tiles to the same number of digits. Call this after the search, before the depths are
    /// [written](Self::write).
    pub fn end(&mut self) {
        let tiles = &mut self.tiles[..self.count];
        self.digits = digits_of(tiles.iter().fold(0, |all, tile| all | tile.clock));
        tiles.iter_mut().for_each(|tile| tile.widen(self.digits));
    }

    /// Writes the depths of up to 64 cells to `distances`, with -1 for unreached cells. The cells of
    /// `halves[0]` come before those of `halves[1]`, unless `ALTERNATE` is true, in which case the two halves
    /// are interleaved cell by cell.
    #[inline(always)]
    pub fn write<S: Simd, const ALTERNATE: bool>(&self, simd: S, halves: [Half; 2], distances: &mut [i32]) {
        let [first, second] = halves.map(|half| (&self.tiles[half.tile], half.word));
        let word = |of_first: &Set<N>, of_second: &Set<N>| {
            u64::from(of_first.as_flattened()[first.1]) | u64::from(of_second.as_flattened()[second.1]) << 32
        };
        let unreached = mask8x64::from_bitmask(simd, word(&first.0.unreached, &second.0.unreached));
        let mut bytes = [u8x64::splat(simd, 0); 2];
        for (byte, lowest) in bytes.iter_mut().zip([0, 8]) {
            for digit in (lowest..self.digits.min(lowest + 8)).rev() {
                let is_set =
                    mask8x64::from_bitmask(simd, word(&first.0.digits[digit], &second.0.digits[digit]));
                *byte = *byte + *byte + is_set.select(u8x64::splat(simd, 1), u8x64::splat(simd, 0));
            }
            *byte = unreached.select(u8x64::splat(simd, u8::MAX), *byte);
            if ALTERNATE {
                let (even, odd) = byte.split();
                let (left, right) = even.interleave(odd);
                *byte = left.combine(right);
            }
        }
        let low = bytes[0].widen();
        let high = bytes[1].widen();
        let (a, b) = (low.0 | high.0 << 8).bitcast::<i16x32<S>>().widen();
        let (c, d) = (low.1 | high.1 << 8).bitcast::<i16x32<S>>().widen();
        let all = [a.to_array(), b.to_array(), c.to_array(), d.to_array()];
        match distances.first_chunk_mut::<64>() {
            Some(whole) => whole.copy_from_slice(all.as_flattened()),
            None => distances.copy_from_slice(&all.as_flattened()[..distances.len()]),
        }
    }
}

impl<const N: usize> DepthTile<N> {
    /// Extends the tile to `digits` valid binary digits by zeroing the stale ones.
    #[inline]
    fn widen(&mut self, digits: usize) {
        self.digits[digits_of(self.clock)..digits].fill([[0; 16]; N]);
    }
}

#[inline(always)]
fn digits_of(depth: u32) -> usize {
    (u32::BITS - depth.leading_zeros()) as usize
}
