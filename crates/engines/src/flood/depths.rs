//! The depths of one square's cells, as bit sets.
//!
//! All unvisited cells count the levels of a stage together, in a Gray code of three bit sets. A level flips one of these, and a visited
//! cell stops counting. After eight levels the code is back at zero, so a square that is inactive for a stage misses nothing. A depth
//! modulo 8 is enough to retrace a path.
//!
//! For a distance field, each cell also gets its stage, as one bit set for each binary digit. That counts from the square's first stage,
//! so few digits are needed.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16, mask8x32, u8x32, u32x16};

use super::cells::{Bits, Cells};
use crate::Cell;
use crate::grid::vectors::Vectors;

pub const LEVELS_PER_STAGE: usize = 8;
const GRAY_DIGITS: usize = 3;
/// The digit of the Gray code that changes after each level of a stage.
pub const FLIPPED_DIGIT: [usize; LEVELS_PER_STAGE] = [0, 1, 0, 2, 0, 1, 0, 2];

/// With a sign, these fill 16 bits.
const DIGITS: usize = 15;
/// Every square has these, and on an open board needs no more.
const LOW_DIGITS: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct SquareDepths {
    /// The Gray code, and above it the binary digits of the stage. Those beyond the first `digit_count` are stale.
    digits: [Bits; DIGITS],
    digit_count: usize,
    first_stage: u32,
}

/// A square has been active in two stages that lie too far apart for its digits.
pub struct OutOfDigits;

impl SquareDepths {
    #[inline(always)]
    pub fn reset(&mut self, stage: u32) {
        self.digits[..LOW_DIGITS].fill(Bits::default());
        self.digit_count = LOW_DIGITS;
        self.first_stage = stage;
    }

    /// Ends a level for the cells that are still unvisited. The `digit` is the level's [`FLIPPED_DIGIT`].
    #[inline(always)]
    pub fn flip<S: Simd>(&mut self, simd: S, digit: usize, unvisited: Cells<S>) {
        self.digits[digit] = Bits::of(self.digits[digit].load(simd) ^ unvisited);
    }

    /// Notes that these cells have been visited in this stage.
    #[inline(always)]
    pub fn note_stage<S: Simd>(&mut self, simd: S, visited: Cells<S>, stage: u32) -> Result<(), OutOfDigits> {
        let depth = u64::from(stage - self.first_stage) << GRAY_DIGITS;
        while depth >> self.digit_count != 0 {
            *self.digits.get_mut(self.digit_count).ok_or(OutOfDigits)? = Bits::default();
            self.digit_count += 1;
        }
        // Which digits are set differs from square to square, so a branch on them would be mispredicted.
        for (digit, cells) in self.digits[..self.digit_count].iter_mut().enumerate().skip(GRAY_DIGITS) {
            let all_if_set = u32x16::splat(simd, (depth >> digit & 1).wrapping_neg() as u32);
            *cells = Bits::of(cells.load(simd) | (visited & Vectors([all_if_set; 2])));
        }
        Ok(())
    }

    /// The depth of a visited cell, modulo the levels of a stage.
    #[inline]
    pub fn level_in_stage(&self, cell: Cell) -> u32 {
        let [low, middle, high] = [0, 1, 2].map(|digit| u32::from(self.digits[digit].contains(cell)));
        high << 2 | (high ^ middle) << 1 | (high ^ middle ^ low)
    }

    /// Turns the Gray code into binary digits, after which only [`row`](Self::row) may be called.
    #[inline(always)]
    pub fn end<S: Simd>(&mut self, simd: S) {
        for digit in (0..GRAY_DIGITS - 1).rev() {
            self.digits[digit] = Bits::of(self.digits[digit].load(simd) ^ self.digits[digit + 1].load(simd));
        }
    }

    /// The depths in one row, with -1 for the `unreached` cells.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, row: usize, unreached: u32) -> [i32x16<S>; 2] {
        let (low, high) = self.digits.split_at(LOW_DIGITS);
        let high = &high[..self.digit_count - LOW_DIGITS];
        let unreached = mask8x32::from_bitmask(simd, unreached.into());
        let low = bytes_of(simd, low, row).widen();
        let high = unreached.select(u8x32::splat(simd, u8::MAX), bytes_of(simd, high, row)).widen();
        let depths = low.0.combine(low.1) | high.0.combine(high.1) << 8;
        let (left, right) = depths.bitcast::<i16x32<S>>().widen();
        let first_depth = (self.first_stage as usize * LEVELS_PER_STAGE) as i32;
        [(left + first_depth) | left >> 31, (right + first_depth) | right >> 31]
    }
}

/// For each cell of a row, the number that up to eight binary digits form.
#[inline(always)]
fn bytes_of<S: Simd>(simd: S, digits: &[Bits], row: usize) -> u8x32<S> {
    let mut bytes = u8x32::splat(simd, 0);
    let mut value = u8x32::splat(simd, 1);
    for digit in digits {
        bytes = mask8x32::from_bitmask(simd, digit.row(row).into()).select(bytes + value, bytes);
        value += value;
    }
    bytes
}
