//! An ordinary BFS with a queue of cells, for boards on which the frontier stays small.
//!
//! When the search expands a cell, it skips the directions that lead to the cell's parent or to a neighbour
//! of the parent, because all of those cells have already been queued. In a corridor, only one direction
//! remains to be tried.

use fearless_simd::dispatch;

use crate::field::{Linked, UNREACHED};
use crate::grid::bits::ones;
use crate::grid::buffer;
use crate::{Cell, Descriptor, Grid, InstructionSet, Method, SearchLog};

/// Bit masks of the directions that remain to be tried after a move north (index 0) and after a move
/// north-east (index 1). The masks for the other moves are rotations of these two. `ONWARD_OF_WALKER` is for
/// mazes, which have no diagonal moves.
const ONWARD_OF_WALKER: [u8; 2] = [0b0100_0101, 0];
const ONWARD_OF_KING: [u8; 2] = [0b1000_0011, 0b1000_1111];

pub struct Queue {
    descriptor: &'static Descriptor,
    instruction_set: InstructionSet,
    /// For each direction in which a cell can be entered, a bit mask of the directions to try from that cell.
    onward: [u8; 8],
    cells: Linked,
    queue: Vec<u32>,
}

impl Queue {
    pub fn new(descriptor: &'static Descriptor, instruction_set: InstructionSet) -> Self {
        let onward = if descriptor.has_diagonals { ONWARD_OF_KING } else { ONWARD_OF_WALKER };
        Self {
            descriptor,
            instruction_set,
            onward: std::array::from_fn(|direction| {
                onward[direction % 2].rotate_left(direction as u32 / 2 * 2)
            }),
            cells: Linked::default(),
            queue: Vec::new(),
        }
    }

    pub fn footprint(rows: usize, cols: usize) -> usize {
        Linked::footprint(rows, cols) + (rows + 2) * (cols + 2) * size_of::<u32>()
    }

    pub fn bytes(&self) -> usize {
        self.cells.bytes() + buffer::bytes(&self.queue)
    }

    /// Returns the depth of `cell` in the last search, or `None` if that search did not reach it.
    pub fn depth_of(&self, cell: Cell) -> Option<u32> {
        self.cells.depths[self.cells.board.index_of(cell)].try_into().ok()
    }

    /// Searches from `sources` until it visits `goal`. Without a goal, it visits every reachable cell.
    pub fn search(&mut self, grid: Grid<'_>, sources: &[Cell], goal: Option<Cell>, log: &mut SearchLog) {
        log.start(Method::Queue);
        dispatch!(self.instruction_set, simd => self.cells.load(simd, self.descriptor, grid));
        let mut tail = self.cells.enqueue(sources, &mut self.queue);
        // Without a goal, use index 0 as a sentinel. That cell is a wall, so it is never queued.
        let goal = goal.map_or(0, |goal| self.cells.board.index_of(goal));
        let offsets = self.cells.offsets();
        let depths = &mut self.cells.depths[..];
        let links = &mut self.cells.links[..depths.len()];
        let queue = &mut self.queue[..depths.len()];
        let mut head = 0;
        while head < tail && queue[head] as usize != goal {
            let from = queue[head] as usize;
            let depth = depths[from] + 1;
            for direction in ones(links[from].into()) {
                let cell = from.wrapping_add_signed(offsets[direction]);
                if depths[cell] == UNREACHED {
                    depths[cell] = depth;
                    links[cell] &= self.onward[direction];
                    queue[tail] = cell as u32;
                    tail += 1;
                }
            }
            head += 1;
        }
        log.steps += head as u64;
    }

    /// Writes each cell's depth from the last search to `distances`.
    pub fn write(&self, distances: &mut [i32]) {
        self.cells.write(distances);
    }
}
