//! The contest solution: breadth-first search, a cell at a time.
//!
//! Four lines cross each cell: its row, its column and two diagonals. A cell taken from the queue walks
//! each of them from wall to wall, unless a flag says that the line has been walked. Whoever walked it
//! was no further from the start, so nothing is missed, and each cell is touched at most four times.
//!
//! ```text
//! S 1 1      Stopping a ray at the first visited cell would be wrong: the cells
//! 1 X 2      behind it may be new. Flags on lines, not on cells, are what keeps
//! 1 2 2      the search both exact and linear.
//! ```

use crate::grid::layout::{OverLayout, Visited};
use crate::grid::{Engine, Fenced, Grid, Refusal};

const LINES: usize = 4;

const WALL: u8 = b'X';
const UNQUEUED: u8 = b'.';
const QUEUED: u8 = b'*';

pub struct Textbook;

impl OverLayout<LINES> for Textbook {
    fn build<V: Visited<LINES>>() -> Box<dyn Engine> {
        Box::<Search<V>>::default()
    }
}

#[derive(Default)]
struct Search<V> {
    board: Fenced,
    start: usize,
    finish: usize,
    walked: V,
    level: Vec<u32>,
    next_level: Vec<u32>,
}

impl<V: Visited<LINES>> Engine for Search<V> {
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        let board = &mut self.board;
        board.copy(grid, V::stride(grid.cols() + 2), WALL);
        self.start = board.only(b'S', b's').ok_or(Refusal::Invalid)?;
        self.finish = board.only(b'F', b'f').ok_or(Refusal::Invalid)?;
        board.cells[self.start] = UNQUEUED;
        board.cells[self.finish] = UNQUEUED;

        let mut valid = true;
        for cell in &mut board.cells {
            let wall = (*cell == b'X') | (*cell == b'x') | (*cell == b'#');
            valid &= wall | (*cell == UNQUEUED);
            *cell = if wall { WALL } else { UNQUEUED };
        }
        if valid { Ok(()) } else { Err(Refusal::Invalid) }
    }

    fn search(&mut self, _: Grid<'_>) -> Option<u32> {
        let Self { board, walked, level, next_level, .. } = self;
        walked.reset(board.rows, board.stride);
        let steps = [1, board.stride, board.stride + 1, board.stride - 1];
        let cells = board.cells.as_mut_slice();
        cells[self.start] = QUEUED;
        level.clear();
        level.push(self.start as u32);

        let mut moves = 0;
        while !level.is_empty() {
            moves += 1;
            next_level.clear();
            for from in level.iter().map(|&from| from as usize) {
                for (line, step) in steps.into_iter().enumerate() {
                    if walked.contains(from, line) {
                        continue;
                    }
                    for step in [step, step.wrapping_neg()] {
                        let mut cell = from.wrapping_add(step);
                        while cells[cell] != WALL {
                            if cells[cell] == UNQUEUED {
                                cells[cell] = QUEUED;
                                next_level.push(cell as u32);
                            }
                            walked.insert(cell, line);
                            cell = cell.wrapping_add(step);
                        }
                    }
                }
                if cells[self.finish] == QUEUED {
                    return Some(moves);
                }
            }
            std::mem::swap(level, next_level);
        }
        None
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let (rows, stride) = (rows + 2, V::stride(cols + 2));
        rows * stride * (1 + size_of::<u32>()) + V::bytes(rows, stride)
    }
}
