//! Measures the distances between the landmarks of one patch, with one landmark's BFS in each vector lane.
//!
//! Vector *r* holds row *r* of every BFS, as the 32 cells of one [colour](super::super::waves::cells). A move is then a
//! shift and a few ORs for each row, with no shuffle. Each BFS keeps every cell that it can stand on after so many moves,
//! so it needs no visited set, and it has died out when two moves add nothing.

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

/// The rows of a patch, two of wall, and padding. Without it the two colours would lie 4 KiB apart, and the processor would make
/// the loads of one wait for the stores to the other.
const ROWS: usize = 96;

/// Where a landmark lies in the rows of its colour.
#[derive(Clone, Copy, Default)]
struct LaneTarget {
    /// Rows count from 1, below a row of wall.
    row: usize,
    bit: u32,
    /// The bits of its left and right neighbours, in the other colour.
    beside: u32,
}

/// The searches of as many landmarks as a vector has lanes. Those of colour 1 set out at time 1, and the others at time 0.
struct LaneGroup<'a> {
    ground: &'a [[u32; SIDE]; 2],
    /// An even number of rows.
    rows: usize,
    targets: &'a [LaneTarget; MOST],
    /// The landmarks of each colour.
    of_colour: [u64; 2],
    /// The cells of each colour that each search can stand on, between two rows of wall.
    reached: &'a mut [[LaneWords; ROWS]; 2],
    /// For each landmark, the time at which each search has arrived there.
    arrived: &'a mut [LaneWords; MOST],
}

/// The memory of a [`LaneGroup`], which is cleared only as far as a maze needs it.
pub struct LaneBuffers {
    reached: [[LaneWords; ROWS]; 2],
    arrived: [LaneWords; MOST],
}

impl Default for LaneBuffers {
    fn default() -> Self {
        Self { reached: [[LaneWords::ZERO; ROWS]; 2], arrived: [LaneWords::ZERO; MOST] }
    }
}

/// Adds all edges to the graph, and gives the steps: the moves of all groups of searches.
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
    // Distances are symmetric, so a group only looks for the landmarks from its own first one on.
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
    /// Runs the searches of the landmarks from `first` on until none can find anything more, and gives the moves.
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
            // All that can arrive at a landmark have done so one move after its own search has died out.
            sought &= !std::mem::replace(&mut exhausted, (lanes & !moving) << first);
            for target in ones(sought) {
                // Only the searches of the earlier landmarks need to arrive.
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

    /// Moves every search onto this colour. If asked, it gives a bit for each search that has found a new cell.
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
