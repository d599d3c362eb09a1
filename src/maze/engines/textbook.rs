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

use crate::grid::layout::{OverLayout, Visited};
use crate::grid::{Engine, Fenced, Grid, Refusal};
use crate::maze::rules::LETTERS;

const KEY_SETS: usize = 1 << LETTERS;

pub struct Textbook;

impl OverLayout<KEY_SETS> for Textbook {
    fn build<V: Visited<KEY_SETS>>() -> Box<dyn Engine> {
        Box::<Search<V>>::default()
    }
}

#[derive(Default)]
struct Search<V> {
    maze: Fenced,
    start: usize,
    reached: V,
    /// Cells, each with its key set.
    level: Vec<(u32, u32)>,
    next_level: Vec<(u32, u32)>,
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
        let Self { maze, reached, level, next_level, .. } = self;
        reached.reset(maze.rows, maze.stride);
        reached.insert(self.start, 0);
        let steps = [1, 1usize.wrapping_neg(), maze.stride, maze.stride.wrapping_neg()];
        let cells = maze.cells.as_slice();
        level.clear();
        level.push((self.start as u32, 0));

        let mut moves = 0;
        while !level.is_empty() {
            moves += 1;
            next_level.clear();
            for &(from, held) in level.iter() {
                for step in steps {
                    let cell = (from as usize).wrapping_add(step);
                    let (square, mut keys) = (cells[cell], held);
                    if square == b'#' {
                        continue;
                    }
                    if square > b'.' {
                        match square {
                            b'a'.. => keys |= 1 << (square - b'a'),
                            b'A'.. if keys >> (square - b'A') & 1 == 0 => continue,
                            b'A'.. => {}
                            _ => return Some(moves),
                        }
                    }
                    if !reached.contains(cell, keys as usize) {
                        reached.insert(cell, keys as usize);
                        next_level.push((cell as u32, keys));
                    }
                }
            }
            std::mem::swap(level, next_level);
        }
        None
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let (rows, stride) = (rows + 2, V::stride(cols + 2));
        rows * stride * 2 + V::bytes(rows, stride)
    }
}
