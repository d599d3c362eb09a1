//! The distribution of a run's answers, for `solve --summary`.
//!
//! It stores one counter per distinct answer, so quantiles are exact and memory use does not grow with the
//! number of cases.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Answers below this are counted in an array, which is faster than a map.
const SMALL_ANSWERS: usize = 1 << 12;
const LONGEST_CASES: usize = 5;

pub struct Distribution {
    /// Entry 0 counts the cases without a path. Entry `n + 1` counts the cases whose answer is `n` moves.
    small: Vec<u64>,
    large: BTreeMap<u32, u64>,
    /// The cases with the most moves, in descending order of moves. Earlier cases win ties.
    longest: Vec<LongCase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LongCase {
    pub number: u64,
    pub moves: u32,
}

impl Default for Distribution {
    fn default() -> Self {
        Self { small: vec![0; SMALL_ANSWERS + 1], large: BTreeMap::new(), longest: Vec::new() }
    }
}

impl Distribution {
    /// Adds the answers of consecutive cases.
    pub fn add(&mut self, first_case: u64, answers: impl Iterator<Item = Option<u32>>) {
        let mut longest_entry = self.entry_to_beat();
        for (number, moves) in (first_case..).zip(answers) {
            // Count "no path" in the same array as the other answers, to avoid a branch that the CPU could
            // not predict.
            let entry = moves.map_or(0, |moves| moves as usize + 1);
            match self.small.get_mut(entry) {
                Some(count) => *count += 1,
                None => *self.large.entry(entry as u32 - 1).or_default() += 1,
            }
            if entry > longest_entry {
                self.longest.push(LongCase { number, moves: entry as u32 - 1 });
                self.longest.sort_by_key(|case| Reverse(case.moves));
                self.longest.truncate(LONGEST_CASES);
                longest_entry = self.entry_to_beat();
            }
        }
    }

    fn entry_to_beat(&self) -> usize {
        self.longest.get(LONGEST_CASES - 1).map_or(0, |case| case.moves as usize + 1)
    }

    pub fn without_path(&self) -> u64 {
        self.small[0]
    }

    pub fn with_path(&self) -> u64 {
        self.counts().map(|(_, count)| count).sum()
    }

    /// Returns the given percentile of the move counts, using the nearest-rank method. Cases without a path
    /// are ignored.
    pub fn percentile(&self, percent: u64) -> Option<u32> {
        let rank = (self.with_path() * percent).div_ceil(100).max(1);
        let mut seen = 0;
        self.counts().find_map(|(moves, count)| {
            seen += count;
            (seen >= rank).then_some(moves)
        })
    }

    pub fn longest(&self) -> &[LongCase] {
        &self.longest
    }

    fn counts(&self) -> impl Iterator<Item = (u32, u64)> {
        let small = (0..).zip(self.small[1..].iter().copied());
        small.chain(self.large.iter().map(|(&moves, &count)| (moves, count)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_exact_on_both_sides_of_the_array() {
        let mut distribution = Distribution::default();
        let first = SMALL_ANSWERS as u32 - 50;
        distribution.add(1, (first..first + 100).rev().map(Some).chain([None]));
        let found = [0, 50, 51, 99, 100].map(|percent| distribution.percentile(percent).unwrap() - first);
        assert_eq!(found, [0, 49, 50, 98, 99]);
        assert_eq!([distribution.with_path(), distribution.without_path()], [100, 1]);
    }

    #[test]
    fn the_earliest_of_equally_long_cases_are_kept() {
        let mut distribution = Distribution::default();
        distribution.add(1, [Some(0), None, Some(7), Some(7)].into_iter());
        distribution.add(9, [7, 7, 7, 7, 8].map(Some).into_iter());
        assert_eq!(
            distribution.longest().iter().map(|case| case.number).collect::<Vec<_>>(),
            [13, 3, 4, 9, 10]
        );
    }
}
