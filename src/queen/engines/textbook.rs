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

use fearless_simd::{Level, dispatch};

use crate::grid::layout::{OverLayout, Visited};
use crate::grid::{Engine, Fenced, Grid, Refusal};

const LINES: usize = 4;

const WALL: u8 = b'X';
const UNQUEUED: u8 = b'.';
const QUEUED: u8 = b'*';

pub struct Textbook;

impl OverLayout<LINES> for Textbook {
    fn build<V: Visited<LINES>>(level: Level) -> Box<dyn Engine> {
        Box::new(Search::<V> { level: Some(level), ..Search::default() })
    }
}

#[derive(Default)]
struct Search<V> {
    /// Only so that the compiler may use this CPU's scalar instructions, as it would for a contestant.
    level: Option<Level>,
    board: Fenced,
    start: usize,
    finish: usize,
    walked: V,
    queue: Vec<u32>,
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
        let Self { board, walked, queue, start, finish, .. } = self;
        walked.reset(board.rows, board.stride);
        if queue.len() < board.cells.len() {
            *queue = vec![0; board.cells.len()];
        }
        let (cells, stride) = (&mut board.cells[..], board.stride);
        dispatch!(self.level.unwrap_or(Level::baseline()), _ => run(cells, stride, [*start, *finish], walked, queue))
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let (rows, stride) = (rows + 2, V::stride(cols + 2));
        rows * stride * (1 + size_of::<u32>()) + V::bytes(rows, stride)
    }
}

#[inline(always)]
fn run(
    cells: &mut [u8],
    stride: usize,
    [start, finish]: [usize; 2],
    walked: &mut impl Visited<LINES>,
    queue: &mut [u32],
) -> Option<u32> {
    (cells[start], queue[0]) = (QUEUED, start as u32);
    let (mut head, mut tail, mut moves) = (0, 1, 0);
    while head < tail {
        moves += 1;
        let level = std::mem::replace(&mut head, tail)..tail;
        for index in level {
            let from = queue[index] as usize;
            tail = walk::<0>(cells, walked, queue, tail, from, 1);
            tail = walk::<1>(cells, walked, queue, tail, from, stride);
            tail = walk::<2>(cells, walked, queue, tail, from, stride + 1);
            tail = walk::<3>(cells, walked, queue, tail, from, stride - 1);
            if cells[finish] == QUEUED {
                return Some(moves);
            }
        }
    }
    None
}

/// Flags a line through `from` unless that has been done, queues its new cells, and gives the new tail.
#[inline(always)]
fn walk<const LINE: usize>(
    cells: &mut [u8],
    walked: &mut impl Visited<LINES>,
    queue: &mut [u32],
    mut tail: usize,
    from: usize,
    step: usize,
) -> usize {
    if walked.contains(from, LINE) {
        return tail;
    }
    for step in [step, step.wrapping_neg()] {
        let mut cell = from.wrapping_add(step);
        while cells[cell] != WALL {
            queue[tail] = cell as u32;
            tail += usize::from(std::mem::replace(&mut cells[cell], QUEUED) == UNQUEUED);
            walked.insert(cell, LINE);
            cell = cell.wrapping_add(step);
        }
    }
    tail
}
