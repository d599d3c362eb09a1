//! The levels of a BFS, a cell at a time but without branches, for frontiers of a few scattered cells.
//!
//! **The idea.** In a labyrinth a level finds two or three cells in each place, and a block of 512 is
//! wasted on them. What makes the textbook slow there is that no branch can be predicted. Here each
//! frontier cell reads its 3×3 neighbourhood into one vector, and lists a ray for each unvisited neighbour.
//! Then one loop takes a step of each listed ray, and lists it again if the next cell is open too. A list
//! grows by writing always and counting conditionally.
//!
//! ```text
//!   X X X X      Q lists two rays, east and south-east. The first finds 1 and ends at the
//!   v Q 1 X      wall. The second finds 2, is listed again, and finds 3. The visited cell v
//!   X X 2 X      gets no ray.
//!   X X X 3
//! ```
//!
//! **Why it is exact.** As in [`blocks`](super::blocks), rays stop only at walls and earlier levels. A cell
//! is stamped with its level modulo 3, which is enough: next to a new cell, none is more than two levels old.
//!
//! **Cost.** About 25 instructions for each cell and for each step of a ray, and a byte for each cell.

mod lists;
mod sprint;
mod stamps;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::retrace::stop_before;
use super::turns::{SearchEnding, SideTurns};
use crate::grid::buffer;
use crate::queen::rules::DIRECTIONS;
use crate::step_limit::StepLimit;
use crate::{Cell, Grid};
use lists::{Neighbours, follow_rays, list_rays};
use sprint::sprint;
use stamps::{LONG_AGO, SIDES, WALL, level_at, next_level};
pub use stamps::{MAX_CELLS, Stamps};

/// The lists are written up to 256 entries ahead of their ends.
const SLACK: usize = 256;

/// A cell that [`sprint()`] finds counts as this many steps, which is about what a corridor cell takes with the lists.
const STEPS_PER_SPRINT_CELL: usize = 2;

#[derive(Default)]
pub struct Rays {
    pub stamps: Stamps,
    pub sides: [Side; 2],
    /// A ray is the cell that it enters next, times 8, plus its direction.
    rays: Vec<u32>,
    /// Where the next frontier is written.
    spare: Vec<u32>,
}

#[derive(Default)]
pub struct Side {
    /// The frontier, and room to write past it.
    cells: Vec<u32>,
    pub width: usize,
    /// The bit that the next level stamps its cells with.
    level: u8,
}

/// Why [`Rays::advance`] has returned.
#[derive(Clone, Copy)]
pub enum Pause {
    Ended(SearchEnding),
    StepsTaken,
    /// The next level alone takes more than the given steps, and has been undone.
    LevelTooLong,
}

impl Side {
    pub fn frontier(&self) -> &[u32] {
        &self.cells[..self.width]
    }
}

impl Rays {
    /// Makes room for a board, with no frontier. Its stamps must then be set.
    pub fn reset(&mut self, rows: usize, cols: usize, stride: usize) {
        self.stamps.reset(rows, cols, stride);
        self.sides.iter_mut().for_each(|side| side.width = 0);
    }

    /// The most bytes that a search takes, if no level has more than `steps` steps and no frontier more than so many cells.
    pub fn footprint(rows: usize, stride: usize, steps: usize) -> usize {
        Stamps::length(rows, stride) + 4 * (steps + 2 * SLACK) * size_of::<u32>()
    }

    pub fn bytes(&self) -> usize {
        let lists = [&self.sides[0].cells, &self.sides[1].cells, &self.rays, &self.spare];
        buffer::bytes(&self.stamps.cells) + lists.into_iter().map(buffer::bytes).sum::<usize>()
    }

    /// Marks a cell as visited, and adds it to a side's frontier.
    #[inline]
    pub fn put(&mut self, side: usize, cell: Cell) {
        let index = self.stamps.index_of(cell);
        debug_assert!(
            self.stamps.cells[index] & (WALL | SIDES[1 - side]) == 0,
            "a wall, or the sides have met"
        );
        self.stamps.cells[index] = SIDES[side] | LONG_AGO;
        let side = &mut self.sides[side];
        match side.cells.get_mut(side.width) {
            Some(slot) => *slot = index as u32,
            None => side.cells.push(index as u32),
        }
        side.width += 1;
    }

    pub fn frontier(&self, side: usize) -> impl Iterator<Item = Cell> {
        self.sides[side].frontier().iter().map(|&index| self.stamps.cell_of(index))
    }

    /// Stamps a side's frontier with its depth, which [`put`](Self::put) does not know.
    pub fn note_depth(&mut self, side: usize, depth: u32) {
        let stamp = SIDES[side] | level_at(depth);
        self.sides[side].frontier().iter().for_each(|&cell| self.stamps.cells[cell as usize] = stamp);
    }

    /// Completes the trail after a side has met the other at these depths, and gives a cell where it has.
    pub fn end_trail(&mut self, grid: Grid<'_>, side: usize, depths: [u32; 2]) -> Cell {
        // A ray's first step may have stamped a cell of the other side.
        self.note_depth(1 - side, depths[1 - side]);
        let is_met = |&cell: &Cell| stop_before(&self.stamps, grid, side, cell, depths[side]).is_some();
        self.frontier(1 - side).find(is_met).expect("a ray has run into the other side's frontier")
    }

    /// Whether a side's frontier has more than so many cells in each block of 8x64 cells that it touches.
    pub fn is_denser_than(&mut self, side: usize, cells_per_block: usize) -> bool {
        let cells = self.sides[side].frontier();
        if cells.len() <= cells_per_block {
            return false;
        }
        let blocks = buffer::at_least(&mut self.rays, cells.len());
        for (block, &index) in blocks.iter_mut().zip(cells) {
            let cell = self.stamps.cell_of(index);
            *block = (cell.row / 8 * self.stamps.stride.div_ceil(64) + cell.col / 64) as u32;
        }
        blocks.sort_unstable();
        cells.len() > cells_per_block * blocks.chunk_by(u32::eq).count()
    }

    /// Grows the sides in turn, for about `steps` steps. A step takes one ray one cell further.
    #[simd]
    #[inline(never)]
    pub fn advance<S: Simd>(&mut self, simd: S, turns: &mut SideTurns, steps: usize) -> Pause {
        let Self { stamps: Stamps { cells: stamps, stride, .. }, sides, rays, spare, .. } = self;
        let room = steps + 2 * SLACK;
        for list in sides.iter_mut().map(|side| &mut side.cells).chain([&mut *rays, spare]) {
            buffer::grow(list, room, 0);
        }
        let stamps = &mut stamps[..];
        let rays = &mut rays[..room];
        let offsets = DIRECTIONS.map(|(down, right)| ((down * *stride as isize + right) * 8) as u32);

        sides.iter_mut().zip(turns.depths).for_each(|(side, depth)| side.level = level_at(depth + 1));
        let mut taken = 0;
        while taken < steps {
            // Equal sides take turns, which lets the processor overlap their levels.
            let turn = turns.next([sides[0].width, sides[1].width], 0);
            let side = &mut sides[turn];
            if side.width == 1 {
                let most_levels = turns.steps_left(turn).min(steps) / STEPS_PER_SPRINT_CELL;
                let (levels, cells) = sprint(side, SIDES[turn], stamps, &offsets, most_levels);
                turns.record_levels(turn, levels, cells, cells * STEPS_PER_SPRINT_CELL);
                taken += cells * STEPS_PER_SPRINT_CELL;
            }

            let neighbours = Neighbours::new(simd, stamps, *stride, SIDES[turn]);
            let Some(listed) = list_rays(neighbours, offsets, side.frontier(), rays) else {
                return Pause::LevelTooLong;
            };
            let most = turns.steps_left(turn).saturating_add(listed).min(steps);
            let level = follow_rays(stamps, SIDES[turn] | side.level, &offsets, rays, listed, most, spare);
            taken += level.steps;
            if level.touched & SIDES[1 - turn] != 0 {
                turns.record_levels(turn, 1, 0, level.steps);
                return Pause::Ended(SearchEnding::Met);
            } else if !level.complete {
                spare[..level.found].iter().for_each(|&cell| stamps[cell as usize] = 0);
                if most == steps {
                    return Pause::LevelTooLong;
                }
                // Only the finish's side has a step limit of its own, and it would only try the same level again.
                turns.limit_finish(StepLimit::ZERO);
                continue;
            } else if level.found == 0 {
                return Pause::Ended(SearchEnding::DiedOut);
            }
            turns.record_levels(turn, 1, level.found, level.steps);
            std::mem::swap(&mut side.cells, spare);
            side.width = level.found;
            side.level = next_level(side.level);
        }
        Pause::StepsTaken
    }
}
