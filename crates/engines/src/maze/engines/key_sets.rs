//! Stores and updates the distance to one cell for all 64 key sets (subsets of the six keys) at once. A
//! *time* is a number of moves from the start.
//!
//! Entry *K* is the fewest moves needed to reach the cell while holding *at least* the keys *K*. Walking
//! along an edge adds its length to all entries. Entering a key or a door only shuffles the entries:
//!
//! ```text
//!   key k:    new[K] = old[K without k]        door k:    new[K] = old[K with k]
//! ```
//!
//! The Bellman-Ford algorithm can therefore search a small graph of cells for all 64 key sets together, using
//! four or eight 32-byte vectors per node.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16, u32x8};

use super::code::{ALL_KEYS, FIRST_DOOR, FIRST_KEY, Keys};
use crate::grid::vectors::{Vectors, each};
use crate::maze::rules::{LETTERS, MAX_MOVES};

/// The number of 32-byte vectors that hold 64 move counts: `SHORT` for 16-bit counts, and `LONG` for 32-bit
/// counts.
pub const SHORT: usize = 4;
pub const LONG: usize = 8;

/// In a maze of up to this many cells, every shortest path has fewer than 65,535 moves, so 16-bit (`SHORT`)
/// move counts are enough.
pub const MOST_SHORT_CELLS: usize = (u16::MAX as usize - 1) / (LETTERS + 1);
const _: () = assert!(MAX_MOVES < u32::MAX as usize, "`LONG` times are enough for any maze");

/// Returns the keys that must be held before entering a cell of kind `code`, in order to hold at least `keys`
/// after entering it.
#[inline(always)]
pub const fn needed_before(code: u8, keys: Keys) -> Keys {
    match code {
        FIRST_KEY.. => keys & !(1 << (code - FIRST_KEY)),
        FIRST_DOOR.. => keys | 1 << (code - FIRST_DOOR),
        _ => keys,
    }
}

/// The fewest moves to one cell for each of the 64 key sets, stored in memory as `P` vectors of 32 bytes. An
/// entry with all bits set means that the cell is unreachable with that key set.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Times<const P: usize>([[u8; 32]; P]);

/// The 64 entries of a `Times`, loaded into SIMD registers.
pub type TimeVectors<S, const P: usize> = Vectors<u8x32<S>, P>;

/// The shuffle that entering a cell applies to a `Times`. Output vector `i` is taken from input vector
/// `vectors[i]`, with its bytes rearranged by `bytes`.
struct Permutation<const P: usize> {
    vectors: [u8; P],
    bytes: [u8; 32],
}

impl<const P: usize> Times<P> {
    pub const NEVER: Self = Self([[u8::MAX; 32]; P]);

    /// `BYTES` is the size of one entry, and `LANES` is the number of entries in one vector.
    const BYTES: usize = 32 * P / (ALL_KEYS + 1);
    const LANES: usize = 32 / Self::BYTES;

    const PERMUTATIONS: &[Permutation<P>; 16] = &{
        let mut all = [const { Permutation { vectors: [0; P], bytes: [0; 32] } }; 16];
        let mut code = 0;
        while code < 16 {
            let mut byte = 0;
            while byte < 32 * P {
                let source = needed_before(code as u8, byte / Self::BYTES);
                all[code].vectors[byte / 32] = (source / Self::LANES) as u8;
                all[code].bytes[byte % 32] = (source % Self::LANES * Self::BYTES + byte % Self::BYTES) as u8;
                byte += 1;
            }
            code += 1;
        }
        all
    };

    /// Returns the initial times of the start cell: 0 for the empty key set, and unreachable for all other
    /// key sets.
    pub fn at_start() -> Self {
        let mut times = Self::NEVER;
        times.0[0][..Self::BYTES].fill(0);
        times
    }

    /// Returns the fewest moves to reach the cell with at least `keys`, or `None` if that is impossible.
    #[inline(always)]
    pub fn with(&self, keys: Keys) -> Option<u32> {
        let bytes = &self.0.as_flattened()[keys * Self::BYTES..];
        match P {
            SHORT => {
                Some(u16::from_ne_bytes(*bytes.first_chunk()?)).filter(|&it| it < u16::MAX).map(u32::from)
            }
            _ => Some(u32::from_ne_bytes(*bytes.first_chunk()?)).filter(|&it| it < u32::MAX),
        }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> TimeVectors<S, P> {
        each!(Vectors([u8x32::splat(simd, 0); P]), |i| u8x32::load_array_ref(simd, &self.0[i]))
    }

    #[inline(always)]
    pub fn of<S: Simd>(times: TimeVectors<S, P>) -> Self {
        each!(Self::NEVER, |i| times[i].to_array())
    }

    /// Returns these times, shuffled to account for entering a cell of kind `code`. Only keys and doors
    /// change them.
    #[inline(always)]
    pub fn entering<S: Simd>(&self, simd: S, code: u8) -> TimeVectors<S, P> {
        let permutation = &Self::PERMUTATIONS[usize::from(code) % 16];
        let bytes = u8x32::load_array_ref(simd, &permutation.bytes);
        each!(Vectors([bytes; P]), |i| {
            u8x32::load_array_ref(simd, &self.0[usize::from(permutation.vectors[i]) % P]).swizzle_dyn(bytes)
        })
    }
}

/// Relaxes an edge of length `moves`: returns `min(best, times + moves)` for each key set.
#[inline(always)]
pub fn relaxed<S: Simd, const P: usize>(
    best: TimeVectors<S, P>,
    times: TimeVectors<S, P>,
    moves: u32,
) -> TimeVectors<S, P> {
    each!(best, |i| match P {
        SHORT => times[i]
            .bitcast::<u16x16<S>>()
            .saturating_add(moves as u16)
            .min(best[i].bitcast::<u16x16<S>>())
            .to_bytes(),
        _ =>
            times[i].bitcast::<u32x8<S>>().saturating_add(moves).min(best[i].bitcast::<u32x8<S>>()).to_bytes(),
    })
}
