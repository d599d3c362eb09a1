//! The queen's `textbook` engine: the usual programming contest solution, a breadth-first search that expands
//! one cell at a time.
//!
//! Four lines cross each cell: its row, its column and two diagonals. For each cell taken from the queue, the
//! search walks each of those lines from wall to wall, unless a flag shows that the line has already been
//! walked. The cell that walked the line earlier was no further from the start, so skipping the line misses
//! nothing. Each cell is touched at most four times.
//!
//! ```text
//! S 1 1      Stopping a ray at the first visited cell would be wrong: the cells
//! 1 X 2      behind it may be new. Flags on lines, not on cells, are what keeps
//! 1 2 2      the search both exact and linear.
//! ```

use fearless_simd::dispatch;

use crate::engine::{Engine, Search};
use crate::grid::layout::{OverLayout, Visited, with_local};
use crate::grid::{PaddedGrid, buffer};
use crate::queen::padded::{FREE, WALL, load_padded};
use crate::{Cell, Grid, InstructionSet, Method, Refusal, SearchLog, Variant};

const LINES: usize = 4;

const UNQUEUED: u8 = FREE;
const QUEUED: u8 = b'*';

pub struct AnyLayout;

impl OverLayout<LINES> for AnyLayout {
    fn build<V: Visited<LINES>>(variant: &Variant) -> Box<dyn Engine> {
        Box::new(Textbook::<V>::new(variant))
    }
}

pub struct Textbook<V> {
    /// Used only so that the compiler can emit this CPU's scalar instructions, as it would for a contest
    /// submission. The search has no explicit SIMD code.
    instruction_set: InstructionSet,
    board: PaddedGrid,
    ends: [usize; 2],
    walked: V,
    queue: Vec<u32>,
    /// How many cells the last search on this board has queued.
    queued: usize,
}

impl<V: Visited<LINES>> Textbook<V> {
    pub fn new(variant: &Variant) -> Self {
        Self {
            instruction_set: variant.instruction_set,
            board: PaddedGrid::default(),
            ends: [0; 2],
            walked: V::default(),
            queue: Vec::new(),
            queued: 0,
        }
    }
}

impl<V: Visited<LINES>> Engine for Textbook<V> {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        self.queued = 0;
        self.ends = load_padded(&mut self.board, grid, V::stride(grid.cols() + 2))?;
        Ok(self)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let rows = rows + 2;
        let stride = V::stride(cols + 2);
        rows * stride * (1 + size_of::<u32>()) + V::footprint(rows, stride)
    }

    fn bytes(&self) -> usize {
        buffer::bytes(&self.board.cells) + buffer::bytes(&self.queue) + self.walked.bytes()
    }
}

impl<V: Visited<LINES>> Search for Textbook<V> {
    fn run(&mut self, _: Grid<'_>, log: &mut SearchLog, _: Option<&mut Vec<Cell>>) -> Option<u32> {
        let Self { board, walked, ends, .. } = self;
        walked.reset(board.rows, board.stride);
        let queue = buffer::at_least(&mut self.queue, board.cells.len());
        let cells = &mut board.cells[..];
        let stride = board.stride;
        let (moves, queued) = dispatch!(self.instruction_set, _ => with_local(walked, #[inline(always)] |walked| run(cells, stride, *ends, walked, queue)));
        self.queued = queued;
        log.start(Method::Textbook);
        log.steps += queued as u64;
        moves
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        for &cell in &self.queue[..std::mem::take(&mut self.queued)] {
            self.board.cells[cell as usize] = UNQUEUED;
        }
        self.ends = [start, goal].map(|end| self.board.index_of(end));
        Ok(())
    }
}

/// Runs the BFS. Returns the number of moves (`None` if there is no path) and the number of cells queued.
#[inline(always)]
fn run(
    cells: &mut [u8],
    stride: usize,
    [start, finish]: [usize; 2],
    walked: &mut impl Visited<LINES>,
    queue: &mut [u32],
) -> (Option<u32>, usize) {
    cells[start] = QUEUED;
    queue[0] = start as u32;
    let mut head = 0;
    let mut tail = 1;
    let mut moves = 0;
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
                return (Some(moves), tail);
            }
        }
    }
    (None, tail)
}

/// Walks line number `LINE` through `from` in both directions, unless it is already flagged as walked. Flags
/// its cells, queues those that are new, and returns the new tail of the queue.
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
