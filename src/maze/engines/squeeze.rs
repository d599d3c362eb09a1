//! Bounds the answer from both sides, in a maze of one patch.
//!
//! **The idea.** No way is shorter than the shortest with all doors open, and the shortest that uses no
//! door is a way. Where the two are equal, that is the answer. Where they differ, any better way lies among
//! the cells whose distances from the start and from an exit add up to less than the doorless way. A letter
//! that has no key there, or no door, cannot help.
//!
//! ```text
//!   b . . . . . .      With doors open it takes 4 moves, and without them 6. Only the cells from
//!   B 0 a A . 1 .      0 to 1 in this row can be on a shorter way, so b does not matter.
//! ```
//!
//! **Cost.** These waves keep all cells that they can stand on, going to and fro. They need no visited set,
//! and stay in registers.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::{Bits, Cells};
use super::code::{self, ALL_KEYS, EXIT, FIRST_DOOR, FIRST_KEY, Keys, START};
use super::map::{GROUND, Map};

/// How much longer than the lower bound a doorless way may be, and still be worth finding.
const MOST_SLACK: usize = 12;

/// Beyond this, the levels no longer fit into the fastest cache.
const MOST_MOVES: usize = 160;

pub enum Bound {
    Answer(Option<u32>),
    /// The keys of the other letters can be left lying.
    OnlyThese(Keys),
    /// No exit is near, even with all doors open.
    Far,
}

#[derive(Default)]
pub struct Squeeze<const N: usize> {
    /// For each number of moves, where one can be with all doors open.
    levels: Vec<Bits<N>>,
}

impl<const N: usize> Squeeze<N> {
    /// Once doors prove to be needed, it looks no further than `near` moves.
    #[simd]
    #[inline(never)]
    pub fn bound<S: Simd>(&mut self, simd: S, map: &Map<N>, near: usize) -> Bound {
        let (patch, first) = (&map.patches()[0], map.start.1);
        let (all_open, ground) =
            (patch.kinds(simd, GROUND | code::doors(ALL_KEYS)), patch.kinds(simd, GROUND));
        let start = patch.kind(simd, START, first);
        let (mut with_doors, mut without) = (start, start);
        let mut lower = usize::MAX;
        self.levels.clear();
        loop {
            let before = (with_doors, without);
            for colour in [1 - first, first] {
                self.levels.push(with_doors.store());
                with_doors = with_doors.spread(1 - colour) & all_open[colour % 2];
                without = without.spread(1 - colour) & ground[colour % 2];
                let (exits, moves) = (patch.kind(simd, EXIT, colour), self.levels.len());
                if (with_doors & exits).any() {
                    lower = lower.min(moves);
                    if (without & exits).any() {
                        let letters = if moves == lower { 0 } else { self.useful_letters(simd, map) };
                        return if letters == 0 {
                            Bound::Answer(Some(moves as u32))
                        } else {
                            Bound::OnlyThese(letters)
                        };
                    }
                }
            }
            let (moves, doors_needed) = (self.levels.len(), !without.without(before.1).any());
            if lower == usize::MAX && !with_doors.without(before.0).any() {
                return Bound::Answer(None);
            }
            if lower < usize::MAX && (doors_needed || moves > lower + MOST_SLACK) {
                return if lower > near { Bound::Far } else { Bound::OnlyThese(ALL_KEYS) };
            }
            if moves > if doors_needed { near } else { MOST_MOVES } {
                return Bound::Far;
            }
        }
    }

    /// Goes back from the exits through the levels, which are one fewer than the doorless way's moves.
    #[simd]
    #[inline(never)]
    fn useful_letters<S: Simd>(&self, simd: S, map: &Map<N>) -> Keys {
        let patch = &map.patches()[0];
        let mut way_home = Cells::none(simd);
        let mut on_shorter_ways = [way_home; 2];
        for (moves, level) in self.levels.iter().enumerate().rev() {
            let colour = (map.start.1 + moves) % 2;
            way_home = (way_home.spread(1 - colour) | patch.kind(simd, EXIT, colour)) & level.load(simd);
            on_shorter_ways[colour] = on_shorter_ways[colour] | way_home;
        }
        let [black, white] = on_shorter_ways;
        let keys = patch.letters(simd, FIRST_KEY, 0, black) | patch.letters(simd, FIRST_KEY, 1, white);
        keys & (patch.letters(simd, FIRST_DOOR, 0, black) | patch.letters(simd, FIRST_DOOR, 1, white))
    }
}
