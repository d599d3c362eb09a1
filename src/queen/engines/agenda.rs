//! A set of block numbers that is walked in order, while numbers further on are still being added.
//!
//! A second bit set marks the words that may hold something, so the cost follows the blocks in the set and
//! not the size of the board.

#[derive(Default)]
pub struct Agenda {
    words: Vec<u64>,
    summary: Vec<u64>,
}

impl Agenda {
    pub fn reset(&mut self, blocks: usize) {
        for (bits, length) in
            [(&mut self.words, blocks.div_ceil(64)), (&mut self.summary, blocks.div_ceil(64 * 64))]
        {
            bits.clear();
            bits.resize(length, 0);
        }
    }

    #[inline(always)]
    pub fn insert_if(&mut self, wanted: bool, block: usize) {
        self.words[block / 64] |= u64::from(wanted) << (block % 64);
        self.summary[block / (64 * 64)] |= 1 << (block / 64 % 64);
    }

    #[inline(always)]
    pub fn remove_if(&mut self, unwanted: bool, block: usize) {
        self.words[block / 64] &= !(u64::from(unwanted) << (block % 64));
    }

    /// The nearest number above `block`, or below it.
    #[inline(always)]
    pub fn next<const ABOVE: bool>(&mut self, block: usize) -> Option<usize> {
        let mut index = block / 64;
        let mut word = self.words[index] & beyond::<ABOVE>(block % 64);
        while word == 0 {
            let mut group = index / 64;
            self.summary[group] &= !(u64::from(self.words[index] == 0) << (index % 64));
            let mut words = self.summary[group] & beyond::<ABOVE>(index % 64);
            while words == 0 {
                group = if ABOVE { group + 1 } else { group.wrapping_sub(1) };
                words = *self.summary.get(group)?;
            }
            index = group * 64 + nearest::<ABOVE>(words);
            word = self.words[index];
        }
        Some(index * 64 + nearest::<ABOVE>(word))
    }
}

#[inline(always)]
fn beyond<const ABOVE: bool>(bit: usize) -> u64 {
    if ABOVE { !1 << bit } else { (1 << bit) - 1 }
}

#[inline(always)]
fn nearest<const ABOVE: bool>(word: u64) -> usize {
    (if ABOVE { word.trailing_zeros() } else { word.ilog2() }) as usize
}
