//! A set of block numbers that is emptied in order, while numbers further on are still being added.
//!
//! A second bit set marks the words that are not empty, so the cost follows the blocks in the set and
//! not the size of the board.

#[derive(Default)]
pub struct Agenda {
    words: Vec<u64>,
    summary: Vec<u64>,
}

impl Agenda {
    /// Makes room. The agenda must be empty, as taking all numbers leaves it.
    pub fn fit(&mut self, blocks: usize) {
        self.words.resize(blocks.div_ceil(64), 0);
        self.summary.resize(blocks.div_ceil(64 * 64), 0);
    }

    #[inline(always)]
    pub fn insert(&mut self, block: usize) {
        self.words[block / 64] |= 1 << (block % 64);
        self.summary[block / (64 * 64)] |= 1 << (block / 64 % 64);
    }

    /// The word to start at: the first or the last.
    #[inline(always)]
    pub fn cursor<const ASCENDING: bool>(&self) -> usize {
        if ASCENDING { 0 } else { self.words.len() - 1 }
    }

    /// Takes the lowest or the highest number. None may lie behind `cursor`, which this moves along.
    #[inline(always)]
    pub fn take<const ASCENDING: bool>(&mut self, cursor: &mut usize) -> Option<usize> {
        let first =
            |word: u64| if ASCENDING { word.trailing_zeros() } else { 63 - word.leading_zeros() } as usize;
        while self.words[*cursor] == 0 {
            let mut group = *cursor / 64;
            self.summary[group] &= !(1 << (*cursor % 64));
            while *self.summary.get(group)? == 0 {
                group = if ASCENDING { group + 1 } else { group.wrapping_sub(1) };
            }
            *cursor = group * 64 + first(self.summary[group]);
        }
        let bit = first(self.words[*cursor]);
        self.words[*cursor] ^= 1 << bit;
        Some(*cursor * 64 + bit)
    }
}
