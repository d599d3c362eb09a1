//! The `rays` method: a BFS that works one cell at a time but without branches. It suits frontiers of a few
//! scattered cells. A *ray* is a queen's move in progress, which advances by one cell per *step*.
//!
//! The search is bidirectional, with one *side* from the start and one from the finish. Each cell has a
//! one-byte *stamp*, which records the side that has visited it and the BFS level.
//!
//! **The idea.** In a labyrinth, a BFS level finds only two or three cells in each area, so processing 512
//! cells at a time, as the `blocks` method does, is wasteful. The `textbook` engine is slow there too,
//! because its branches are unpredictable. This method loads each frontier cell's 3×3 neighbourhood into one
//! vector, and appends a ray to a list for each unvisited neighbour. One loop then advances each listed ray
//! by a step, and appends the ray again if its next cell is also open. To append without a branch, the code
//! always writes the entry and increments the length conditionally.
//!
//! ```text
//!   X X X X      Q lists two rays, east and south-east. The first finds 1 and ends at the
//!   v Q 1 X      wall. The second finds 2, is listed again, and finds 3. The visited cell v
//!   X X 2 X      gets no ray.
//!   X X X 3
//! ```
//!
//! **Why it is exact.** As in [`blocks`](super::blocks), a ray stops only at a wall or at a cell of an
//! earlier level. Each cell is marked with its level modulo 3. That is enough, because no visited neighbour
//! of a new cell is more than two levels older.
//!
//! **Cost.** About 25 instructions per frontier cell and per step of a ray, and one byte of memory per cell.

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

/// Spare entries in each list, because the branch-free loops write up to 256 entries past a list's current
/// length.
const SLACK: usize = 256;

/// Each cell that [`sprint()`] finds is counted as this many steps, which is about what `list_rays` and
/// `follow_rays` need for a corridor cell.
const STEPS_PER_SPRINT_CELL: usize = 2;

#[derive(Default)]
pub struct Rays {
    pub stamps: Stamps,
    pub sides: [Side; 2],
    /// The rays of the current level. Each is encoded as `8 * index + direction`, where `index` is the cell
    /// that the ray enters next.
    rays: Vec<u32>,
    /// The buffer that receives the next frontier.
    spare: Vec<u32>,
}

#[derive(Default)]
pub struct Side {
    /// The first `width` entries are the cell indices of the frontier. The rest is spare room.
    cells: Vec<u32>,
    pub width: usize,
    /// The bit that encodes this side's next BFS level modulo 3. It goes into the stamp of each cell that the
    /// level finds.
    level: u8,
}

/// Why [`Rays::advance`] has returned.
#[derive(Clone, Copy)]
pub enum Pause {
    Ended(SearchEnding),
    StepsTaken,
    /// The next BFS level alone needs more than the given number of steps. Its partial work has been undone.
    LevelTooLong,
}

impl Side {
    pub fn frontier(&self) -> &[u32] {
        &self.cells[..self.width]
    }
}

impl Rays {
    /// Allocates the stamps for a board of this size and empties both frontiers. The caller must then fill in
    /// the stamps.
    pub fn reset(&mut self, rows: usize, cols: usize, stride: usize) {
        self.stamps.reset(rows, cols, stride);
        self.sides.iter_mut().for_each(|side| side.width = 0);
    }

    /// Returns the peak memory of a search in bytes, provided that no level takes more than `steps` steps and
    /// no frontier has more than `steps` cells.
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

    /// Records `depth` in the stamps of a side's frontier cells. This is a separate call because
    /// [`put`](Self::put) does not know the depth.
    pub fn note_depth(&mut self, side: usize, depth: u32) {
        let stamp = SIDES[side] | level_at(depth);
        self.sides[side].frontier().iter().for_each(|&cell| self.stamps.cells[cell as usize] = stamp);
    }

    /// Finishes recording depths after `side` has met the other side, and returns a cell where the two met.
    /// `depths` holds the depth that each side has reached.
    pub fn end_trail(&mut self, grid: Grid<'_>, side: usize, depths: [u32; 2]) -> Cell {
        // Stamp the other side's frontier again, because the first step of a ray may have overwritten one of
        // its stamps.
        self.note_depth(1 - side, depths[1 - side]);
        let is_met = |&cell: &Cell| stop_before(&self.stamps, grid, side, cell, depths[side]).is_some();
        self.frontier(1 - side).find(is_met).expect("a ray has run into the other side's frontier")
    }

    /// Whether a side's frontier averages more than `cells_per_block` cells per 8x64 block, counting only the
    /// blocks that contain frontier cells.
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

    /// Expands the two sides of the search level by level, for about `steps` steps. One step advances one ray
    /// by one cell.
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
            // With a margin of 0, sides with equally large frontiers alternate, which lets the processor
            // overlap their levels.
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
                // The finish side has run out of its step limit (the start side has none). Stop expanding it,
                // because it would only retry the same level.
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
