//! A set of block numbers that is walked a word at a time, while numbers further on are still being added.
//!
//! A second bit set marks the words that may hold something, so the cost follows the blocks in the set and
//! not the size of the board.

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

    /// Adds `first + i` for each bit `i` of `blocks`.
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

    /// Keeps only `kept` of a word, and adds the number after each of `followed`.
    #[inline(always)]
    pub fn replace_word(&mut self, index: usize, kept: u64, followed: u64) {
        self.words[index] = kept | followed << 1;
        self.summary[index / 64] &= !(u64::from(self.words[index] == 0) << (index % 64));
        if followed >> 63 != 0 {
            self.add_to_word(index + 1, 1);
        }
    }

    /// The next word in use, going up or down from `last`, or from the set's end.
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

/// The bits above `bit`, or below it.
#[inline(always)]
pub fn beyond<const ABOVE: bool>(bit: usize) -> u64 {
    if ABOVE { !1 << bit } else { (1 << bit) - 1 }
}

/// The lowest bit of a word that is not zero, or the highest.
#[inline(always)]
pub fn nearest<const ABOVE: bool>(word: u64) -> usize {
    (if ABOVE { word.trailing_zeros() } else { word.ilog2() }) as usize
}
