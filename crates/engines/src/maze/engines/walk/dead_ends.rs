//! Fills a maze's dead ends in, all at once and a cell deeper with each round.
//!
//! **The idea.** Most forks of a labyrinth lead to a stub of a few cells. Without the stubs those forks are plain
//! corridor, which [`walk`](super) passes in one jump. A round works on one bit a cell.
//!
//! ```text
//!   0 . . . . 1        0 . . . . 1
//!   # . # # . #   ─►   # # # # . #      Two rounds fill the left stub in.
//!   # . # a . #        # # # a . #      The right one holds a key, and stays.
//! ```
//!
//! **Why it is exact.** Floor with at most one open neighbour can only be left by the way that it was entered, and
//! nothing is gained there.
//!
//! **Cost.** About 20 vector operations a round for 512 cells. The rounds end when they fill too little, or after 16,
//! which cost half a reading of the maze with AVX2.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};
use fearless_simd_macros::simd;

use super::super::code::{FREE, WALL};
use crate::grid::buffer;

/// The cells are counted after each stage of this many rounds.
const ROUNDS_PER_STAGE: usize = 4;
const MOST_STAGES: usize = 4;

/// A stage pays if it fills one cell in this many.
const CELLS_PER_FILLED: usize = 256;

/// A set has an empty word before its first cell, and a vector and a word after its last, for neighbours to be read from.
const MARGIN: usize = 1 + 8 + 1;

#[derive(Default)]
pub struct DeadEnds {
    /// The cells that are still open, and room for the next round's.
    open: [Vec<u64>; 2],
    /// The cells that must stay open: all but walls and floor.
    kept: Vec<u64>,
}

impl DeadEnds {
    /// Fills in the dead ends among these codes, whose first and last rows are wall.
    #[simd]
    #[inline(never)]
    pub fn fill<S: Simd>(&mut self, simd: S, codes: &[[u8; 64]], stride: usize) {
        let Self { open: [open, next], kept } = self;
        for set in [&mut *open, next, kept] {
            set.clear();
            buffer::resize(set, codes.len() + MARGIN, 0);
        }
        for ((codes, open), kept) in codes.iter().zip(&mut open[1..]).zip(&mut kept[1..]) {
            let codes = u8x64::load_array_ref(simd, codes);
            (*open, *kept) = (codes.simd_ne(WALL).to_bitmask(), codes.simd_gt(FREE).to_bitmask());
        }
        let mut left = count(open);
        for _ in 0..MOST_STAGES {
            for _ in 0..ROUNDS_PER_STAGE / 2 {
                round(simd, stride, kept, open, next);
                round(simd, stride, kept, next, open);
            }
            let before = std::mem::replace(&mut left, count(open));
            if (before - left) * CELLS_PER_FILLED < 64 * codes.len() {
                break;
            }
        }
    }

    /// Which of the 64 cells from this one on are open.
    #[inline(always)]
    pub fn open_from(&self, cell: usize) -> u64 {
        let [low, high] = [1, 2].map(|word| u128::from(self.open[0][cell / 64 + word]));
        ((high << 64 | low) >> (cell % 64)) as u64
    }

    pub fn footprint(cells: usize) -> usize {
        3 * (cells.div_ceil(64) + MARGIN) * size_of::<u64>()
    }

    pub fn bytes(&self) -> usize {
        self.open.iter().chain([&self.kept]).map(buffer::bytes).sum()
    }
}

/// Leaves open the cells that are kept, or have two open neighbours.
#[inline(always)]
fn round<S: Simd>(simd: S, stride: usize, kept: &[u64], open: &[u64], next: &mut [u64]) {
    let (row_words, row_bits) = (stride / 64, stride as u32 % 64);
    // The rows of wall have nothing to fill, so no neighbour lies beyond the margins.
    for word in (1 + row_words..open.len() - (MARGIN - 1) - row_words).step_by(8) {
        let (up, left) = (earlier(simd, open, word - row_words, row_bits), earlier(simd, open, word, 1));
        let (down, right) = (later(simd, open, word + row_words, row_bits), later(simd, open, word, 1));
        let passable = (up & down) | (left & right) | ((up | down) & (left | right));
        (load(simd, open, word) & (passable | load(simd, kept, word))).store_slice(&mut next[word..][..8]);
    }
}

/// The 512 cells that begin so many bits before this word.
#[inline(always)]
fn earlier<S: Simd>(simd: S, set: &[u64], word: usize, bits: u32) -> u64x8<S> {
    (load(simd, set, word) << bits) | (load(simd, set, word - 1) >> 1 >> (63 - bits))
}

/// The 512 cells that begin so many bits into this word.
#[inline(always)]
fn later<S: Simd>(simd: S, set: &[u64], word: usize, bits: u32) -> u64x8<S> {
    (load(simd, set, word) >> bits) | (load(simd, set, word + 1) << 1 << (63 - bits))
}

#[inline(always)]
fn load<S: Simd>(simd: S, set: &[u64], word: usize) -> u64x8<S> {
    u64x8::from_slice(simd, &set[word..][..8])
}

#[inline(always)]
fn count(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}
