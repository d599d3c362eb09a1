//! Decides whether a maze has a way out at all, without its 64 floors.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::Cells;
use super::code::{ALL_KEYS, Keys};
use super::map::Map;
use super::wave::{Listener, Rules, Wave};

/// Whether an exit can be reached at all, or `None` if finding out takes more work than `limit`.
///
/// Steps are reversible and keys are kept, so only the set of keys within reach matters, not their order.
/// Each wave opens the doors of the keys that the one before it found.
#[simd]
#[inline(never)]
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
        wave.start(simd, map, Rules::holding(held, ALL_KEYS));
        finds.colour = map.start.1;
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
        let (out, keys) = self.map.patches()[patch].finds(simd, self.colour, cells);
        (self.out, self.keys) = (self.out | out, self.keys | keys);
        Cells::none(simd)
    }
}
