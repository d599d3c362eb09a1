//! A bit set of block indices that can be iterated one 64-bit word at a time, while indices ahead of the
//! iteration are still being inserted. The `blocks` method uses it to track which blocks (rectangles of the
//! board) a BFS level must visit.
//!
//! A second bit set, `summary`, marks the words that may be non-zero. The cost of iterating therefore depends
//! on the number of blocks in the set rather than on the size of the board.

use crate::grid::buffer;

#[derive(Default)]
pub struct ActiveBlocks {
    /// A bit for each block, and a spare word at the end.
    words: Vec<u64>,
    summary: Vec<u64>,
}

impl ActiveBlocks {
    pub fn reset(&mut self, blocks: usize) {
        let words = blocks.div_ceil(64) + 1;
        for (bits, length) in [(&mut self.words, words), (&mut self.summary, words.div_ceil(64))] {
            bits.clear();
            buffer::resize(bits, length, 0);
        }
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.words) + buffer::bytes(&self.summary)
    }

    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.words[index]
    }

    /// Inserts block `first + i` for each set bit `i` of `blocks`.
    #[inline(always)]
    pub fn insert(&mut self, first: usize, blocks: u8) {
        let index = first / 64;
        let bits = u128::from(blocks) << (first % 64);
        self.add_to_word(index, bits as u64);
        if bits >> 64 != 0 {
            self.add_to_word(index + 1, (bits >> 64) as u64);
        }
    }

    #[inline(always)]
    fn add_to_word(&mut self, index: usize, bits: u64) {
        self.words[index] |= bits;
        self.summary[index / 64] |= 1 << (index % 64);
    }

    /// Replaces word `index` with the blocks in `kept`, plus block `b + 1` for each block `b` in `followed`.
    /// For bit 63 of `followed`, that block is in the next word.
    #[inline(always)]
    pub fn replace_word(&mut self, index: usize, kept: u64, followed: u64) {
        self.words[index] = kept | followed << 1;
        self.summary[index / 64] &= !(u64::from(self.words[index] == 0) << (index % 64));
        if followed >> 63 != 0 {
            self.add_to_word(index + 1, 1);
        }
    }

    /// Returns the index of the next word that may be non-zero after `last`, in increasing order if `ABOVE`
    /// and in decreasing order otherwise. If `last` is `None`, starts from the first word in that order.
    #[inline(always)]
    pub fn next_word<const ABOVE: bool>(&self, last: Option<usize>) -> Option<usize> {
        let mut group = last.map_or(if ABOVE { 0 } else { self.summary.len() - 1 }, |last| last / 64);
        let mut words = self.summary[group] & last.map_or(u64::MAX, |last| beyond::<ABOVE>(last % 64));
        while words == 0 {
            group = if ABOVE { group + 1 } else { group.wrapping_sub(1) };
            words = *self.summary.get(group)?;
        }
        Some(group * 64 + nearest::<ABOVE>(words))
    }
}

/// Returns a mask of the bits above `bit` if `ABOVE`, and of the bits below it otherwise.
#[inline(always)]
pub fn beyond<const ABOVE: bool>(bit: usize) -> u64 {
    if ABOVE { !1 << bit } else { (1 << bit) - 1 }
}

/// Returns the position of the lowest set bit if `ABOVE`, and of the highest otherwise. `word` must not be
/// zero.
#[inline(always)]
pub fn nearest<const ABOVE: bool>(word: u64) -> usize {
    (if ABOVE { word.trailing_zeros() } else { word.ilog2() }) as usize
}
