//! Single waves that can settle a maze without its 64 floors.

use fearless_simd::Simd;

use super::cells::Cells;
use super::code::{self, ALL_KEYS, EXIT, EXITS, FIRST_KEY, Keys};
use super::map::{GROUND, Map};
use super::wave::{Listener, Rules, Wave};
use crate::maze::rules::LETTERS;

/// Whether an exit can be reached at all, or `None` if finding out takes more work than `limit`.
///
/// Steps are reversible and keys are kept, so only the set of keys within reach matters, not their order.
/// Each wave opens the doors of the keys that the one before it found.
#[inline(always)]
pub fn has_way_out<S: Simd, const N: usize>(
    simd: S,
    map: &Map<N>,
    wave: &mut impl Wave<N>,
    limit: usize,
) -> Option<bool> {
    let mut finds = Finds { map, colour: 0, keys: 0, out: false };
    let mut work = 0;
    loop {
        let held = finds.keys;
        let rules =
            Rules { passable: GROUND | code::doors(held), targets: EXITS | code::keys(ALL_KEYS ^ held) };
        wave.start(simd, map, rules, map.start);
        finds.colour = map.start.colour;
        while let busy @ 1.. = wave.step(simd, map, finds.colour, &mut finds) {
            work += busy;
            if finds.out || work > limit {
                return finds.out.then_some(true);
            }
            finds.colour ^= 1;
        }
        if finds.keys == held {
            return Some(false);
        }
    }
}

struct Finds<'a, const N: usize> {
    map: &'a Map<N>,
    colour: usize,
    keys: Keys,
    out: bool,
}

impl<S: Simd, const N: usize> Listener<S, N> for Finds<'_, N> {
    #[inline(always)]
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S, N>) -> Cells<S, N> {
        let kinds = &self.map.patches()[patch];
        self.out |= (cells & kinds.kind(simd, EXIT, self.colour)).any();
        for letter in 0..LETTERS as u8 {
            self.keys |=
                Keys::from((cells & kinds.kind(simd, FIRST_KEY + letter, self.colour)).any()) << letter;
        }
        Cells::none(simd)
    }
}
