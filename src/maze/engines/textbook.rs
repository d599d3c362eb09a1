//! The contest solution: breadth-first search over (cell, key set), a state at a time.
//!
//! Six keys make 64 key sets, so the maze is searched as 64 floors of one building. A key is a one-way
//! stair to a higher floor, and a door is a wall on the floors without its key. Each state is queued once.
//!
//! ```text
//! maze        a . 0 A 1
//! floor {}    . 1 0 # .      The way out crosses the start again,
//! floor {a}   2 3 4 5 6      on another floor.
//! ```

use fearless_simd::{Level, dispatch};

use crate::grid::layout::{OverLayout, Visited};
use crate::grid::{Engine, Fenced, Grid, Refusal};
use crate::maze::rules::LETTERS;

const KEY_SETS: usize = 1 << LETTERS;

pub struct Textbook;

impl OverLayout<KEY_SETS> for Textbook {
    fn build<V: Visited<KEY_SETS>>(level: Level) -> Box<dyn Engine> {
        Box::new(Search::<V> { level: Some(level), ..Search::default() })
    }
}

#[derive(Default)]
struct Search<V> {
    /// Only so that the compiler may use this CPU's scalar instructions, as it would for a contestant.
    level: Option<Level>,
    maze: Fenced,
    start: usize,
    reached: V,
    /// This level's and the next one's: cells, each with its key set.
    states: [Vec<(u32, u32)>; 2],
}

impl<V: Visited<KEY_SETS>> Engine for Search<V> {
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        self.maze.copy(grid, V::stride(grid.cols() + 2), b'#');
        self.start = self.maze.only(b'0', b'0').ok_or(Refusal::Invalid)?;
        self.maze.cells[self.start] = b'.';
        // Without branches, so that the compiler checks many cells at once.
        let valid = self.maze.cells.iter().fold(true, |valid, &cell| {
            let letter = (cell | 0x20).wrapping_sub(b'a') < LETTERS as u8;
            valid & (letter | (cell == b'.') | (cell == b'#') | (cell == b'1'))
        });
        if valid { Ok(()) } else { Err(Refusal::Invalid) }
    }

    fn search(&mut self, _: Grid<'_>) -> Option<u32> {
        let Self { maze, start, reached, states, .. } = self;
        reached.reset(maze.rows, maze.stride);
        dispatch!(self.level.unwrap_or(Level::baseline()), _ => run(&maze.cells, maze.stride, *start, reached, states))
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let (rows, stride) = (rows + 2, V::stride(cols + 2));
        rows * stride * 2 + V::bytes(rows, stride)
    }
}

#[inline(always)]
fn run(
    cells: &[u8],
    stride: usize,
    start: usize,
    reached: &mut impl Visited<KEY_SETS>,
    states: &mut [Vec<(u32, u32)>; 2],
) -> Option<u32> {
    let [level, next_level] = states;
    let (mut level, mut next_level) = (level, next_level);
    level.resize(level.len().max(1), (0, 0));
    level[0] = (start as u32, 0);
    reached.insert(start, 0);
    let (mut width, mut moves) = (1, 0);
    while width > 0 {
        moves += 1;
        if next_level.len() < 4 * width {
            next_level.resize(8 * width, (0, 0));
        }
        let (next, mut found) = (&mut next_level[..], 0);
        for &(from, held) in &level[..width] {
            // Written out four times, so that each direction's branches are predicted apart.
            macro_rules! try_steps {
                ($($step:expr),*) => {$(
                    let cell = (from as usize).wrapping_add($step);
                    match enter(cells[cell], held) {
                        Some(OUT) => return Some(moves),
                        Some(keys) if !reached.contains(cell, keys as usize % KEY_SETS) => {
                            reached.insert(cell, keys as usize % KEY_SETS);
                            next[found] = (cell as u32, keys);
                            found += 1;
                        }
                        _ => {}
                    }
                )*};
            }
            try_steps!(1, usize::MAX, stride, stride.wrapping_neg());
        }
        width = found;
        std::mem::swap(&mut level, &mut next_level);
    }
    None
}

/// In place of a key set: the cell is an exit.
const OUT: u32 = u32::MAX;

/// The keys held after a step onto `square`, if it can be entered.
#[inline(always)]
fn enter(square: u8, held: u32) -> Option<u32> {
    if square <= b'.' {
        return (square == b'.').then_some(held);
    }
    match square {
        b'a'.. => Some(held | 1 << (square - b'a')),
        b'A'.. => (held >> (square - b'A') & 1 == 1).then_some(held),
        _ => Some(OUT),
    }
}
