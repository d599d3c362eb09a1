//! Decides whether a maze has a path to an exit at all, without its 64 floors.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::Cells;
use super::code::{ALL_KEYS, Keys};
use super::map::Map;
use super::wave::{Listener, Rules, Wave};
use crate::engine::Progress;
use crate::{Budget, Method};

/// Whether an exit can be reached at all, unless finding out takes more work than `limit`.
///
/// Steps are reversible and keys are kept, so only the set of keys within reach matters, not their order.
/// Each wave opens the doors of the keys that the one before it found.
#[simd]
#[inline(never)]
pub fn has_path<S: Simd, W: Wave<N>, const N: usize>(
    simd: S,
    map: &Map<N>,
    wave: &mut W,
    limit: u64,
    budget: &mut Budget,
) -> Progress<bool> {
    budget.note(Method::Reachability);
    let (mut finds, end) = (Finds { map, colour: 0, keys: 0, out: false }, budget.spent() + limit);
    loop {
        let (held, mut opened) = (finds.keys, 0);
        wave.start(simd, map, Rules::holding(held, ALL_KEYS));
        finds.colour = map.start.1;
        while let busy @ 1.. = wave.step(simd, map, finds.colour, &mut finds) {
            budget.spend(
                busy as u64 * W::step_work(budget) + W::opening_work(budget, wave.patches_opened() - opened),
            );
            if finds.out {
                return Progress::Done(true);
            } else if budget.spent() > end {
                return Progress::Unfinished;
            }
            (finds.colour, opened) = (finds.colour ^ 1, wave.patches_opened());
        }
        if finds.keys == held {
            return Progress::Done(false);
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
