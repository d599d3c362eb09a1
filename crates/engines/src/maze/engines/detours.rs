//! Hadlock's algorithm, 64 cells at a time, for mazes with one exit and no keys or doors.
//!
//! **The idea.** Every step leads either towards the exit or away from it. A path's length is therefore the
//! Manhattan distance plus two for each step away, which is called a *detour*. Level *k* holds the cells that
//! can be reached with *k* detours.
//!
//! A step towards the exit is *free*: it stays within the level. The search takes all free steps along a row
//! at once, and then moves to the next row. Steps to the right take one addition per 64 cells, whose carry
//! runs through the open cells. Steps to the left use shifts. A *seed* is a cell that a step has reached, but
//! that the search has not yet expanded.
//!
//! ```text
//!   1 1 1 1 1        The start S is 4 steps from the exit in a straight line. Level 0
//!   S 0 # 1 E        ends at the wall. One step away from the exit's row begins level
//!   1 1 # 2 #        1, which runs on to the exit: 4 + 2 × 1 moves.
//! ```
//!
//! **Why it is exact.** Free steps never form a cycle. The search processes rows, and the 64-bit words within
//! a row, in order towards the exit, and the exit's own row and word last. So each level is complete before
//! the next one begins.
//!
//! **Cost.** In each level, the inner loop runs once for each word in which it finds cells. Those cells are
//! all nearer to the start than the exit is, so a plain BFS visits them too. The family `maze-plain` shows
//! the speedup.

use std::cmp::Ordering;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::engine::Attempt;
use crate::grid::bits::{first_64, low_bits, ones};
use crate::grid::{buffer, prefetch};
use crate::{Cell, Grid, Method, SearchLog};

/// The largest supported maze. `WordQueue` can track 64 words per row (one `u64` mask) and 64 * 64 rows (64
/// masks). The border of walls takes two of those words and two of those rows.
const MOST_COLS: usize = 62 * 64;
const MOST_ROWS: usize = 64 * 64 - 2;

/// The narrowest supported maze. A narrower one would leave most of each 64-bit word unused.
const FEWEST_COLS: usize = 17;

#[derive(Default)]
pub struct Detours {
    /// A bitmap of the cells that are not walls. It is padded with a row of walls above and below, and a word
    /// of walls at both ends of each row.
    floor: Vec<u64>,
    stride: usize,
    words: Vec<FloorWord>,
    /// The words that have cells waiting to be expanded, in one queue for even levels and one for odd levels.
    queues: [WordQueue; 2],
    pub ends: [Cell; 2],
}

#[derive(Clone, Copy, Default)]
struct FloorWord {
    unvisited: u64,
    /// The cells that a step has reached and that wait to be expanded, for even levels and for odd levels.
    seeds: [u64; 2],
}

/// A set of bitmap words, stored as a hierarchy of bit masks. `words[row]` marks the queued words of a row,
/// and `rows` marks the rows that have any.
struct WordQueue {
    words: Vec<u64>,
    rows: [u64; 64],
    /// Bit `i` is set if `rows[i]` is not zero.
    groups: u64,
}

impl Detours {
    pub fn takes(rows: usize, cols: usize) -> bool {
        rows <= MOST_ROWS && (FEWEST_COLS..=MOST_COLS).contains(&cols)
    }

    pub fn footprint(rows: usize, cols: usize) -> usize {
        (rows + 2)
            * ((cols.div_ceil(64) + 2) * (size_of::<u64>() + size_of::<FloorWord>()) + 2 * size_of::<u64>())
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.floor)
            + buffer::bytes(&self.words)
            + self.queues.iter().map(|it| buffer::bytes(&it.words)).sum::<usize>()
    }

    /// Loads the maze if it is valid and has exactly one exit and no keys or doors. Otherwise returns `None`,
    /// stopping at the first cell that rules the maze out.
    #[simd]
    #[inline(never)]
    pub fn parse<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Option<()> {
        let stride = grid.cols().div_ceil(64) + 2;
        let mut ends = [None; 2];
        buffer::grow(&mut self.floor, (grid.rows() + 2) * stride, 0);
        for (row, words) in self.floor[stride..].chunks_exact_mut(stride).take(grid.rows()).enumerate() {
            for (col, word) in (0..grid.cols()).step_by(64).zip(&mut words[1..]) {
                let text = &grid.row_onwards(row)[col..];
                prefetch::page_after(text);
                let bytes = first_64(simd, text);
                *word = low_bits(grid.cols() - col) & !bytes.simd_eq(b'#').to_bitmask();
                for bit in ones(*word & !bytes.simd_eq(b'.').to_bitmask()) {
                    let end = ends.get_mut(usize::from(text[bit].wrapping_sub(b'0')))?;
                    *end = Some(end.is_none().then_some(Cell::new(row, col + bit))?);
                }
            }
            words[0] = 0;
            words[stride - 1] = 0;
        }
        self.floor.truncate((grid.rows() + 2) * stride);
        self.floor[..stride].fill(0);
        self.floor[(grid.rows() + 1) * stride..].fill(0);
        self.stride = stride;
        self.ends = [ends[0]?, ends[1]?];
        Some(())
    }

    /// Returns a bitmap of the open cells with one word per row. The maze must have at most `N` rows and 64
    /// columns.
    #[inline(always)]
    pub fn rows<const N: usize>(&self) -> [u64; N] {
        let mut rows = [0; N];
        rows.iter_mut()
            .zip(self.floor.chunks_exact(self.stride).skip(1))
            .for_each(|(row, words)| *row = words[1]);
        rows
    }

    /// Searches for the fewest moves from `ends[0]` to `ends[1]`. Returns `Attempt::Unfinished` once its
    /// inner loop has run more than `most_steps` times. That limit is checked only between levels.
    #[simd]
    #[inline(never)]
    pub fn search<S: Simd>(&mut self, _simd: S, most_steps: usize, log: &mut SearchLog) -> Attempt {
        log.start(Method::Detours);
        self.begin();
        let [start, exit] = self.ends;
        let distance = start.row.abs_diff(exit.row) + start.col.abs_diff(exit.col);
        let last_step = log.steps.saturating_add(most_steps as u64);
        let mut detours = 0;
        while self.queues[detours % 2].groups != 0 {
            if log.steps > last_step {
                return Attempt::Unfinished;
            } else if self.fill_level(detours % 2, &mut log.steps) {
                return Attempt::Done(Some((distance + 2 * detours) as u32));
            }
            detours += 1;
        }
        Attempt::Done(None)
    }

    fn begin(&mut self) {
        self.words.clear();
        self.words.reserve_exact(self.floor.len());
        self.words.extend(self.floor.iter().map(|&unvisited| FloorWord { unvisited, seeds: [0; 2] }));
        for queue in &mut self.queues {
            ones(std::mem::take(&mut queue.groups)).for_each(|group| queue.rows[group] = 0);
            queue.words.clear();
            buffer::resize(&mut queue.words, self.floor.len() / self.stride, 0);
        }
        let row = self.ends[0].row + 1;
        let word = self.ends[0].col / 64 + 1;
        self.words[row * self.stride + word].seeds[0] = 1 << (self.ends[0].col % 64);
        self.queues[0].add(row, 1 << word);
    }

    /// Visits all cells of the current level, and returns whether the exit is among them. `parity` is the
    /// level's number modulo 2.
    #[inline(always)]
    fn fill_level(&mut self, parity: usize, steps: &mut u64) -> bool {
        let Self { words, stride, queues, ends: [_, exit], .. } = self;
        let Ok([queue, next_queue]) = queues.get_disjoint_mut([parity, 1 - parity]) else { return false };
        let exit_row = exit.row + 1;
        let exit_word = exit.col / 64 + 1;
        let exit_bit = 1 << (exit.col % 64);
        while let Some(mut row) = queue.next_row(exit_row) {
            let mut pending = queue.take(row);
            // A vertical step towards the exit leads to the adjacent row, so this loop continues there
            // without going through the queue.
            while pending != 0 {
                let (ahead, behind) = if row < exit_row { (row + 1, row - 1) } else { (row - 1, row + 1) };
                let mut for_ahead = 0;
                let mut for_here = 0;
                let mut for_behind = 0;
                // In the exit's row, both vertical steps lead away from the exit, so both belong to the next
                // level.
                let ahead_parity = if row == exit_row { 1 - parity } else { parity };
                while pending != 0 {
                    let word = first_towards(pending, exit_word);
                    pending ^= 1 << word;
                    let here = &mut words[row * *stride + word];
                    let open = here.unvisited;
                    let seeds = std::mem::take(&mut here.seeds[parity % 2]) & here.unvisited;
                    // Spread the seeds along the row towards the exit's column. `rightward` has the cells
                    // reached by moving right, and `leftward` has those reached by moving left.
                    let (rightward, leftward) = match word.cmp(&exit_word) {
                        Ordering::Less => (fill_up(seeds, open), 0),
                        Ordering::Greater => (0, fill_down(seeds, open)),
                        Ordering::Equal => {
                            let left = exit_bit | (exit_bit - 1);
                            let right = !(exit_bit - 1);
                            let rightward = fill_up(seeds & left, open & left);
                            let leftward = fill_down(seeds & right, open & right);
                            (rightward | leftward & exit_bit, leftward | rightward & exit_bit)
                        }
                    };
                    let found = rightward | leftward;
                    here.unvisited ^= found;
                    let mut seed = |row: usize, word: usize, parity: usize, cells: u64| {
                        let target = &mut words[row * *stride + word];
                        target.seeds[parity % 2] |= cells;
                        u64::from(cells & target.unvisited != 0) << word
                    };
                    for_ahead |= seed(ahead, word, ahead_parity, found);
                    for_behind |= seed(behind, word, 1 - parity, found);
                    for_here |= seed(row, word, 1 - parity, rightward >> 1 | leftward << 1);
                    if found & (1 | 1 << 63) != 0 {
                        let left_is_free = word > exit_word;
                        let right_is_free = word < exit_word;
                        for (is_free, word, cells) in
                            [(left_is_free, word - 1, found << 63), (right_is_free, word + 1, found >> 63)]
                        {
                            *(if is_free { &mut pending } else { &mut for_here }) |=
                                seed(row, word, parity ^ usize::from(!is_free), cells);
                        }
                    }
                    *steps += 1;
                }
                next_queue.add(row, for_here);
                next_queue.add(behind, for_behind);
                if row == exit_row {
                    next_queue.add(ahead, for_ahead);
                    return words[row * *stride + exit_word].unvisited & exit_bit == 0;
                } else if ahead == exit_row {
                    queue.add(ahead, for_ahead);
                } else {
                    row = ahead;
                    pending = for_ahead | queue.take(ahead);
                }
            }
        }
        false
    }
}

/// Returns the bit of `set` to process next, working inwards from both ends towards position `last`. The bits
/// below `last` come first, in ascending order, and then the others in descending order.
#[inline(always)]
fn first_towards(set: u64, last: usize) -> usize {
    let lowest = set.trailing_zeros() as usize;
    if lowest < last { lowest } else { set.ilog2() as usize }
}

/// Extends each bit of `seeds` towards the higher bits, through consecutive bits of `open`. `seeds` must be a
/// subset of `open`.
#[inline(always)]
fn fill_up(seeds: u64, open: u64) -> u64 {
    (seeds.wrapping_add(open) ^ open) & open | seeds
}

/// Like `fill_up`, but towards the lower bits. It shifts by one cell, then two, then four, and so on.
#[inline(always)]
fn fill_down(mut cells: u64, mut open: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        cells |= cells >> shift & open;
        open &= open >> shift;
    }
    cells
}

impl WordQueue {
    #[inline(always)]
    fn add(&mut self, row: usize, words: u64) {
        self.words[row] |= words;
        self.rows[row / 64 % 64] |= u64::from(words != 0) << (row % 64);
        self.groups |= u64::from(words != 0) << (row / 64 % 64);
    }

    #[inline(always)]
    fn take(&mut self, row: usize) -> u64 {
        let group = row / 64 % 64;
        self.rows[group] &= !(1 << (row % 64));
        self.groups &= !(u64::from(self.rows[group] == 0) << group);
        std::mem::take(&mut self.words[row])
    }

    /// Returns the queued row to process next: the topmost one if it is above the row `last`, and otherwise
    /// the bottommost one.
    #[inline(always)]
    fn next_row(&self, last: usize) -> Option<usize> {
        let top = ones(self.groups).next()?;
        let bottom = self.groups.ilog2() as usize;
        let first = 64 * top + self.rows[top].trailing_zeros() as usize;
        Some(if first < last { first } else { 64 * bottom + self.rows[bottom].ilog2() as usize })
    }
}

impl Default for WordQueue {
    fn default() -> Self {
        Self { words: Vec::new(), rows: [0; 64], groups: 0 }
    }
}
