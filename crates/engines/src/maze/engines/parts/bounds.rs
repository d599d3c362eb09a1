//! Bounds the answer from both sides, in a maze of one patch.
//!
//! **The idea.** No path is shorter than the shortest with all doors open, and the shortest that uses no
//! door is a path. Where the two are equal, that is the answer. Where they differ, any better path lies among
//! the cells whose distances from the start and from an exit add up to less than the doorless path. A letter
//! that has no key there, or no door, cannot help.
//!
//! ```text
//!   b . . . . . .      With doors open it takes 4 moves, and without them 6. Only the cells from
//!   B 0 a A . 1 .      0 to 1 in this row can be on a shorter path, so b does not matter.
//! ```
//!
//! **Cost.** These waves keep all cells that they can stand on, going to and fro. They need no visited set,
//! and stay in registers. The wave without doors proves work of the textbook, which pays for both.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::arrivals::{Arrivals, OUT};
use super::cells::{Bits, Cells};
use super::code::{self, ALL_KEYS, EXIT, FIRST_DOOR, FIRST_KEY, Keys, START};
use super::cost;
use super::map::{GROUND, Map, Patch};
use crate::grid::buffer;
use crate::{Budget, Method};

/// How much longer than the lower bound a doorless path may be, and still be worth finding.
const MOST_SLACK: usize = 12;

/// Beyond this, the levels no longer fit into the fastest cache.
const MOST_MOVES: usize = 160;

/// Once doors prove to be needed, the waves go no further than this beyond the maze's height and width.
const BEYOND_EXTENT: usize = 8;

/// The exits' surroundings are searched for this many pairs of steps.
const AROUND_EXITS: usize = 2;

pub enum Bound {
    Answer(Option<u32>),
    /// The keys of the other letters can be left lying.
    OnlyThese(Keys),
}

#[derive(Default)]
pub struct Bounds<const N: usize> {
    /// For each number of moves, where one can be with all doors open.
    levels: Vec<Bits<N>>,
}

impl<const N: usize> Bounds<N> {
    pub const FOOTPRINT: usize = (MOST_MOVES + 2) * size_of::<Bits<N>>();

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.levels)
    }

    /// It leaves three quarters of the budget that it finds, for the search that may have to follow.
    #[simd]
    #[inline(never)]
    pub fn bound<S: Simd>(
        &mut self,
        simd: S,
        map: &Map<N>,
        budget: &mut Budget,
        arrivals: &mut Arrivals,
    ) -> Bound {
        budget.note(Method::Bounds);
        let (level_work, reserve) =
            (budget.vector_work(N as u64 * cost::BOUNDS_LEVEL), budget.left() * 3 / 4);
        let (patch, first) = (&map.patches()[0], map.start.1);
        let (all_open, ground) =
            (patch.kinds(simd, GROUND | code::doors(ALL_KEYS)), patch.kinds(simd, GROUND));
        let start = patch.kind(simd, START, first);
        // A tiny maze is soon flooded anyway.
        if N > 1 {
            budget.spend(level_work * AROUND_EXITS as u64);
            if are_exits_shut_in(simd, patch, all_open) {
                return Bound::Answer(None);
            }
        }
        let (mut with_doors, mut without) = (start, start);
        let (mut lower, mut left) = (usize::MAX, budget.left() - reserve);
        self.levels.clear();
        self.levels.reserve_exact(MOST_MOVES + 2);
        let bound = 'search: loop {
            let before = (with_doors, without);
            for colour in [1 - first, first] {
                self.levels.push(with_doors.store());
                with_doors = with_doors.spread(1 - colour) & all_open[colour % 2];
                without = without.spread(1 - colour) & ground[colour % 2];
                let (exits, moves) = (patch.kind(simd, EXIT, colour), self.levels.len());
                if (with_doors & exits).any() {
                    if lower == usize::MAX {
                        // No more can be proved after this, and going back through the levels is not free.
                        lower = moves;
                        prove(simd, &before.1.store(), budget);
                        left = budget.left() - reserve - (moves as u64 * level_work / 2) as i64;
                    }
                    if (without & exits).any() {
                        arrivals.note_all(moves as u32, (0, colour, without & exits), [0, OUT]);
                        let is_paid = left >= (moves as u64 * level_work) as i64;
                        let letters = match moves == lower {
                            true => 0,
                            false if is_paid => self.useful_letters(simd, map, level_work, budget),
                            false => ALL_KEYS,
                        };
                        break 'search if letters == 0 {
                            Bound::Answer(Some(moves as u32))
                        } else {
                            Bound::OnlyThese(letters)
                        };
                    }
                }
            }
            let (moves, doors_needed) = (self.levels.len(), !without.without(before.1).any());
            if lower == usize::MAX && !with_doors.without(before.0).any() {
                break Bound::Answer(None);
            }
            // Counting the cells takes time, so it waits until the budget needs them.
            let work = (moves as u64 * level_work) as i64;
            if lower == usize::MAX && left < work {
                prove(simd, &without.store(), budget);
                left = budget.left() - reserve;
            }
            let is_settled = lower < usize::MAX && (doors_needed || moves > lower + MOST_SLACK);
            let is_far = moves > if doors_needed { map.extent + BEYOND_EXTENT } else { MOST_MOVES };
            if is_settled || is_far || left < work {
                break Bound::OnlyThese(ALL_KEYS);
            }
        };
        budget.spend(self.levels.len() as u64 * level_work);
        bound
    }

    /// Goes back from the exits through the levels, which are one fewer than the doorless path's moves.
    #[simd]
    #[inline(never)]
    fn useful_letters<S: Simd>(&self, simd: S, map: &Map<N>, level_work: u64, budget: &mut Budget) -> Keys {
        budget.spend(self.levels.len() as u64 * level_work / 2);
        let patch = &map.patches()[0];
        let mut back = Cells::none(simd);
        let mut on_shorter_paths = [back; 2];
        for (moves, level) in self.levels.iter().enumerate().rev() {
            let colour = (map.start.1 + moves) % 2;
            back = (back.spread(1 - colour) | patch.kind(simd, EXIT, colour)) & level.load(simd);
            on_shorter_paths[colour] = on_shorter_paths[colour] | back;
        }
        let [black, white] = on_shorter_paths;
        let keys = patch.letters(simd, FIRST_KEY, 0, black) | patch.letters(simd, FIRST_KEY, 1, white);
        keys & (patch.letters(simd, FIRST_DOOR, 0, black) | patch.letters(simd, FIRST_DOOR, 1, white))
    }
}

/// Whether the exits lie in pockets that do not hold the start. From the start, it would take the whole maze to see that.
#[inline(always)]
fn are_exits_shut_in<S: Simd, const N: usize>(simd: S, patch: &Patch<N>, open: [Cells<S, N>; 2]) -> bool {
    let [mut black, mut white] = [patch.kind(simd, EXIT, 0), patch.kind(simd, EXIT, 1)];
    let mut before = black;
    for _ in 0..AROUND_EXITS {
        white = white | (black.spread(0) & open[1]);
        (before, black) = (black, black | (white.spread(1) & open[0]));
    }
    let start = (black & patch.kind(simd, START, 0)) | (white & patch.kind(simd, START, 1));
    !(black.without(before) | start).any()
}

/// The textbook visits all cells that the wave without doors has reached before any exit is within reach.
#[simd]
#[inline(never)]
fn prove<S: Simd, const N: usize>(simd: S, reached: &Bits<N>, budget: &mut Budget) {
    budget.prove(reached.load(simd).count() as u64 * cost::STATE);
}
