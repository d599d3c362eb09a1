//! Measures the distances between the landmarks (start, exits, doors and keys) of a maze of up to 64x64
//! cells, which is one *patch*. It runs several BFS searches at once, each from a different landmark and in
//! its own 32-bit vector lane. No search passes through a door.
//!
//! Vector *r* holds row *r* of every search, as the 32 cells of one chessboard
//! [colour](super::super::waves::cells), which is the parity of row + column. A move then takes one shift and
//! a few ORs per row, with no shuffle. After *k* moves, each search holds every cell where a walk of exactly
//! *k* moves can end. So it needs no visited set, and it is finished when two more moves add no cell.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::super::code::WALL;
use super::super::waves::cells::SIDE;
use super::super::waves::patches::{Patch, Patches};
use super::graph::{LandmarkGraph, MOST};
use crate::Cell;
use crate::grid::bits::{low_bits, ones};
use crate::grid::vectors::{LaneWords, align_stack_frame};

const NEVER: u32 = u32::MAX;

/// The rows allocated per chessboard colour: the 64 rows of a patch, two rows of wall, and padding. Without
/// the padding, the two colours' arrays would be about 4 KiB apart, and loads from one would wait for stores
/// to the other (4K aliasing).
const ROWS: usize = 96;

/// The position of a landmark in `LaneGroup::reached`, within the rows of the landmark's chessboard colour.
#[derive(Clone, Copy, Default)]
struct LaneTarget {
    /// The landmark's row plus one, because row 0 is a border of walls.
    row: usize,
    bit: u32,
    /// A mask of the cells to the left and right of the landmark. They have the other colour, so the mask
    /// applies to that colour's word for the same row.
    beside: u32,
}

/// A group of BFS searches that run together, one per vector lane, each from a different landmark. Searches
/// from cells of chessboard colour 0 start at time 0, and those from colour 1 start at time 1. All searches
/// are then on the same colour at any time.
struct LaneGroup<'a> {
    ground: &'a [[u32; SIDE]; 2],
    /// The number of rows in the maze, rounded up to an even number.
    rows: usize,
    targets: &'a [LaneTarget; MOST],
    /// For each chessboard colour, a bit mask of the landmarks on that colour.
    of_colour: [u64; 2],
    /// By colour, row and lane, the cells that each search has reached. There is a row of walls above and
    /// below the maze.
    reached: &'a mut [[LaneWords; ROWS]; 2],
    /// For each landmark, the time at which each lane's search first reached it, or `NEVER`.
    arrived: &'a mut [LaneWords; MOST],
}

/// The reusable buffers of a [`LaneGroup`]. `measure` clears only the part that the current maze needs.
pub struct LaneBuffers {
    reached: [[LaneWords; ROWS]; 2],
    arrived: [LaneWords; MOST],
}

impl Default for LaneBuffers {
    fn default() -> Self {
        Self { reached: [[LaneWords::ZERO; ROWS]; 2], arrived: [LaneWords::ZERO; MOST] }
    }
}

/// Measures the distances between all landmarks, and adds them to `graph` as edges. Returns the number of
/// steps taken, which is the total number of moves made by all `LaneGroup` searches.
#[simd]
#[inline(never)]
pub fn measure<S: Simd>(
    simd: S,
    patch: &Patch,
    rows: usize,
    buffers: &mut LaneBuffers,
    graph: &mut LandmarkGraph,
) -> usize {
    align_stack_frame();
    let ground = [0, 1].map(|colour| std::array::from_fn(|row| patch.bits(WALL, colour).row(row)));
    let count = graph.landmarks.len();
    let mut targets = [LaneTarget::default(); MOST];
    let mut of_colour = [0; 2];
    for (index, (target, landmark)) in targets.iter_mut().zip(&graph.landmarks).enumerate() {
        let cell = Patches::cell_at(Cell::new(0, 0), landmark.position.colour, landmark.position.member);
        let bit = 1 << (cell.col / 2);
        *target = LaneTarget {
            row: cell.row + 1,
            bit,
            beside: bit | if cell.col % 2 == 1 { bit << 1 } else { bit >> 1 },
        };
        of_colour[landmark.position.colour % 2] |= 1 << index;
    }

    let rows = rows.next_multiple_of(2).min(SIDE);
    let mut steps = 0;
    // Distances are symmetric, so each group only needs to find the landmarks numbered after `first`.
    for first in (0..count - 1).step_by(S::u32s::LEN) {
        buffers.reached.iter_mut().for_each(|colour| colour[..rows + 2].fill(LaneWords::ZERO));
        buffers.arrived[first..count].fill(LaneWords([NEVER; 16]));
        let mut group = LaneGroup {
            ground: &ground,
            rows,
            targets: &targets,
            of_colour,
            reached: &mut buffers.reached,
            arrived: &mut buffers.arrived,
        };
        steps += group.search(simd, first, count);
        for from in first..count.min(first + S::u32s::LEN) {
            let set_out = (of_colour[1] >> from & 1) as u32;
            for to in from + 1..count {
                let time = group.arrived[to].0[from - first];
                if time != NEVER {
                    graph.connect(from, to, time - set_out);
                }
            }
        }
    }
    steps
}

impl LaneGroup<'_> {
    /// Runs one search per lane, from the landmarks numbered `first` and up, until each search has found all
    /// higher-numbered landmarks that it can reach. Returns the number of moves made.
    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, first: usize, count: usize) -> usize {
        let lanes = low_bits(S::u32s::LEN);
        let mut sought = low_bits(count) & !low_bits(first + 1);
        self.set_out(0, first, lanes);
        self.step::<S, 1, false>(simd, 1, sought);
        self.set_out(1, first, lanes);
        let mut time = 2;
        let mut exhausted = 0;
        while sought != 0 {
            self.step::<S, 0, false>(simd, time, sought);
            self.step::<S, 1, false>(simd, time + 1, sought);
            self.step::<S, 0, false>(simd, time + 2, sought);
            let moving = self.step::<S, 1, true>(simd, time + 3, sought);
            time += 4;
            // Stop looking for a landmark one pass of this loop after the search from it has finished.
            // Distances are symmetric, but another search may have started one move later, and so may arrive
            // one move later.
            sought &= !std::mem::replace(&mut exhausted, (lanes & !moving) << first);
            for target in ones(sought) {
                // Only the searches from lower-numbered landmarks need to reach `target`.
                let missing =
                    self.arrived[target].load(simd).simd_eq(NEVER).to_bitmask() & low_bits(target - first);
                sought ^= u64::from(missing & moving == 0) << target;
            }
        }
        time as usize
    }

    #[inline(always)]
    fn set_out(&mut self, colour: usize, first: usize, lanes: u64) {
        for lane in ones(self.of_colour[colour] >> first & lanes) {
            let target = self.targets[first + lane];
            self.reached[colour][target.row].0[lane] |= target.bit;
        }
    }

    /// Advances every search by one move, onto the cells of `COLOUR`, and records arrivals at the `sought`
    /// landmarks. If `IS_WATCHED` is true, returns a mask of the lanes whose search found a new cell.
    /// Otherwise returns 0.
    #[inline(always)]
    fn step<S: Simd, const COLOUR: usize, const IS_WATCHED: bool>(
        &mut self,
        simd: S,
        time: u32,
        sought: u64,
    ) -> u64 {
        let [black, white] = &mut *self.reached;
        let (from, to) = if COLOUR == 0 { (&*white, black) } else { (&*black, white) };
        for index in ones(sought & self.of_colour[COLOUR]) {
            let LaneTarget { row, bit, beside } = self.targets[index];
            let [above, level, below] = from[(row - 1) % SIDE..].first_chunk().expect("three rows");
            let touching = ((above.load(simd) | below.load(simd)) & bit) | (level.load(simd) & beside);
            let now = touching.simd_eq(0).select(S::u32s::splat(simd, NEVER), S::u32s::splat(simd, time));
            let earliest = now.min(self.arrived[index].load(simd));
            self.arrived[index].store::<S>(earliest);
        }

        let mut above = from[0].load(simd);
        let mut level = from[1].load(simd);
        let mut new = above;
        let pairs = from[2..].as_chunks::<2>().0.iter().zip(to[1..].as_chunks_mut::<2>().0);
        for ((from, to), ground) in pairs.zip(self.ground[COLOUR][..self.rows].as_chunks::<2>().0) {
            for i in 0..2 {
                let below = from[i].load(simd);
                let sideways = if (i + COLOUR) % 2 == 1 { level >> 1 } else { level + level };
                let next = (above | level | below | sideways) & ground[i];
                if IS_WATCHED {
                    new |= next & !to[i].load(simd);
                }
                to[i].store::<S>(next);
                above = level;
                level = below;
            }
        }
        if IS_WATCHED { new.simd_ne(0).to_bitmask() } else { 0 }
    }
}
