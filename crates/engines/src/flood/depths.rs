//! Stores the BFS depth of every cell in a square (a 32x32 tile of the board) in bit-sliced form: each binary
//! digit of the depths has its own bit set, with a bit per cell.
//!
//! The BFS runs in *stages* of eight levels. Each cell has a 3-bit counter that advances at every level until
//! the cell is visited, so the counter ends up holding the cell's depth modulo 8. That is enough to retrace a
//! path.
//!
//! The counters use a Gray code, in which only one bit changes per increment. Advancing all the counters of a
//! square therefore takes a single XOR of one bit set with the unvisited cells. After eight levels the
//! counters of unvisited cells are back at zero, so they stay correct when the search skips a square for a
//! whole stage.
//!
//! If the caller wants every cell's full depth (a distance field), each cell also records the stage in which
//! it was visited, as a binary number in further bit sets. That number is relative to the first stage in
//! which the search processed the square, so it needs few digits.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16, mask8x32, u8x32, u32x16};

use super::cells::{Bits, Cells};
use crate::Cell;
use crate::grid::vectors::Vectors;

pub const LEVELS_PER_STAGE: usize = 8;
const GRAY_DIGITS: usize = 3;
/// For each level of a stage, the index of the Gray code digit that flips after that level.
pub const FLIPPED_DIGIT: [usize; LEVELS_PER_STAGE] = [0, 1, 0, 2, 0, 1, 0, 2];

/// The maximum number of binary digits in a depth. With a sign bit, a depth fits an `i16`.
const DIGITS: usize = 15;
/// The number of depth digits that every square starts with. On a board with few walls, a square needs no
/// more.
const LOW_DIGITS: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct SquareDepths {
    /// A `Bits` for each digit: first the three Gray code digits, then the binary digits of the stage number.
    /// Only the first `digit_count` entries are valid, and the rest hold stale data.
    digits: [Bits; DIGITS],
    digit_count: usize,
    first_stage: u32,
}

/// The error when a depth, counted from the square's `first_stage`, does not fit into `DIGITS` binary digits.
pub struct OutOfDigits;

impl SquareDepths {
    #[inline(always)]
    pub fn reset(&mut self, stage: u32) {
        self.digits[..LOW_DIGITS].fill(Bits::default());
        self.digit_count = LOW_DIGITS;
        self.first_stage = stage;
    }

    /// Advances the Gray code counter of every unvisited cell by one level. `digit` is the level's entry in
    /// [`FLIPPED_DIGIT`].
    #[inline(always)]
    pub fn flip<S: Simd>(&mut self, simd: S, digit: usize, unvisited: Cells<S>) {
        self.digits[digit] = Bits::of(self.digits[digit].load(simd) ^ unvisited);
    }

    /// Records `stage` as the stage in which the cells in `visited` were reached.
    #[inline(always)]
    pub fn note_stage<S: Simd>(&mut self, simd: S, visited: Cells<S>, stage: u32) -> Result<(), OutOfDigits> {
        let depth = u64::from(stage - self.first_stage) << GRAY_DIGITS;
        while depth >> self.digit_count != 0 {
            *self.digits.get_mut(self.digit_count).ok_or(OutOfDigits)? = Bits::default();
            self.digit_count += 1;
        }
        // Update every digit with a mask instead of branching on its value. The digits differ from square to
        // square, so a branch would be mispredicted.
        for (digit, cells) in self.digits[..self.digit_count].iter_mut().enumerate().skip(GRAY_DIGITS) {
            let all_if_set = u32x16::splat(simd, (depth >> digit & 1).wrapping_neg() as u32);
            *cells = Bits::of(cells.load(simd) | (visited & Vectors([all_if_set; 2])));
        }
        Ok(())
    }

    /// Returns the depth of a visited cell modulo `LEVELS_PER_STAGE`, by decoding its Gray code.
    #[inline]
    pub fn level_in_stage(&self, cell: Cell) -> u32 {
        let [low, middle, high] = [0, 1, 2].map(|digit| u32::from(self.digits[digit].contains(cell)));
        high << 2 | (high ^ middle) << 1 | (high ^ middle ^ low)
    }

    /// Converts the Gray code digits to plain binary. After this, only [`row`](Self::row) may be called.
    #[inline(always)]
    pub fn end<S: Simd>(&mut self, simd: S) {
        for digit in (0..GRAY_DIGITS - 1).rev() {
            self.digits[digit] = Bits::of(self.digits[digit].load(simd) ^ self.digits[digit + 1].load(simd));
        }
    }

    /// Returns the depths of the 32 cells in one row. Cells whose bit is set in `unreached` get a depth of
    /// -1.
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

/// Gathers up to eight bit-sliced `digits`, least significant first, into one byte for each cell of `row`.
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
