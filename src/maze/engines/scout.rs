//! Single waves that can settle a maze without its 64 floors.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::Cells;
use super::code::{self, ALL_KEYS, EXIT, Keys, START};
use super::map::{GROUND, Map};
use super::wave::{Listener, Rules, Wave};

/// Bounds the answer from both sides, in a maze of one patch. `None` if the bounds differ, or if they
/// take more than `limit` moves to find.
///
/// No way is shorter than the shortest with all doors open, and the shortest that uses no door is a way.
/// Both waves keep all cells that they can stand on, going to and fro, so they need no visited set and
/// stay in registers.
#[simd]
#[inline(never)]
pub fn squeeze<S: Simd, const N: usize>(simd: S, map: &Map<N>, limit: usize) -> Option<Option<u32>> {
    let (patch, first) = (&map.patches()[0], map.start.1);
    let all_open = patch.kinds(simd, GROUND | code::doors(ALL_KEYS));
    let start = patch.kind(simd, START, first);
    let (mut with_doors, mut without) = (start, start);
    for moves in (1..limit as u32).step_by(2) {
        let before = with_doors;
        for (moves, colour) in [(moves, 1 - first), (moves + 1, first)] {
            with_doors = with_doors.spread(1 - colour) & all_open[colour % 2];
            without = without.spread(1 - colour) & patch.kind(simd, GROUND.ilog2() as u8, colour);
            let exits = patch.kind(simd, EXIT, colour);
            if (with_doors & exits).any() {
                return (without & exits).any().then_some(Some(moves));
            }
        }
        if !with_doors.without(before).any() {
            return Some(None);
        }
    }
    None
}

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
        wave.start(simd, map, Rules::holding(held));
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
