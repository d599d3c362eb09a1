//! A wave over a maze of one patch.

use fearless_simd::Simd;

use super::super::cells::{Bits, Cells};
use super::super::cost;
use super::super::map::{Map, Position};
use super::{Follower, Frontier, Ground, Listener, Rules, Wave, afresh};

/// A sweep looks whether it is still growing after this many pairs of steps.
const LOOK_EVERY: u32 = 2;

#[derive(Default)]
pub struct SingleWave<const N: usize> {
    rules: Rules,
    ground: Ground<N>,
    arriving: Bits<N>,
    /// The pairs of steps of a sweep, and its cells at the last look.
    swept: u32,
    last_seen: Bits<N>,
}

impl<const N: usize> SingleWave<N> {
    /// Gives the cells that arrive next, and whether to go on.
    #[inline(always)]
    fn sweep_step<S: Simd>(
        &mut self,
        simd: S,
        colour: usize,
        arriving: Cells<S, N>,
        follower: &mut impl Follower<S, N>,
    ) -> (Cells<S, N>, bool) {
        let mut cells = arriving & self.ground.unvisited[colour].load(simd);
        if (cells & self.ground.targets[colour].load(simd)).any() {
            let (kept, ground) = (&cells.store(), afresh(&mut self.ground));
            let (passable, targets) = (&mut ground.unvisited[colour], &mut ground.targets[colour]);
            let hits = afresh(kept).load(simd) & targets.load(simd);
            *targets = (targets.load(simd) ^ hits).store();
            let stopped = follower.reached(simd, 0, hits);
            *passable = passable.load(simd).without(stopped).store();
            cells = afresh(kept).load(simd).without(stopped);
        }
        let mut is_growing = true;
        if colour == 0 {
            if self.swept.is_multiple_of(LOOK_EVERY) {
                is_growing = self.swept == 0 || cells.without(self.last_seen.load(simd)).any();
                self.last_seen = cells.store();
            }
            self.swept += 1;
        }
        (cells.spread(colour), follower.stepped(is_growing.into()))
    }
}

impl<const N: usize> Wave<N> for SingleWave<N> {
    const STEP: u64 = cost::SINGLE_STEP;
    const SWEEP: u64 = cost::SINGLE_SWEEP;

    #[inline(always)]
    fn reset<S: Simd>(&mut self, simd: S, map: &Map<N>, rules: Rules) {
        self.ground.reset(simd, &map.patches()[0], rules);
        (self.rules, self.arriving, self.swept) = (rules, Bits::EMPTY, 0);
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, _: &Map<N>, _: usize, _: usize, cells: Cells<S, N>) {
        self.arriving = (self.arriving.load(simd) | cells).store();
    }

    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        _: &Map<N>,
        colour: usize,
        listener: &mut impl Listener<S, N>,
    ) -> usize {
        let front = self.ground.visit(simd, 0, colour, self.arriving.load(simd), listener);
        self.arriving = front.spread(colour).store();
        usize::from(front.any())
    }

    /// It keeps all cells that it can stand on, going to and fro. That needs no visited set, and stays in registers.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, _: &Map<N>, colour: usize, follower: &mut impl Follower<S, N>) {
        let (mut cells, mut goes_on) = (self.arriving.load(simd), true);
        if colour == 1 {
            (cells, goes_on) = self.sweep_step(simd, 1, cells, follower);
        }
        // With a known colour, a step has no branch on it.
        while goes_on {
            (cells, goes_on) = self.sweep_step(simd, 0, cells, follower);
            if goes_on {
                (cells, goes_on) = self.sweep_step(simd, 1, cells, follower);
            }
        }
        self.arriving = cells.store();
    }

    #[inline(always)]
    fn patches_opened(&self) -> usize {
        1
    }

    #[inline(always)]
    fn count_new<S: Simd>(&mut self, simd: S, map: &Map<N>, _: usize) -> (usize, usize) {
        (self.ground.count_new(simd, &map.patches()[0], self.rules), 1)
    }

    #[inline(always)]
    fn for_each_frontier<S: Simd>(&self, simd: S, colour: usize, mut take: impl FnMut(Frontier<S, N>)) {
        take(self.ground.frontier(simd, 0, colour, &self.arriving));
    }

    fn has_visited(&self, position: Position) -> bool {
        self.ground.has_visited(position)
    }

    fn footprint(_: usize) -> usize {
        0
    }

    fn bytes(&self) -> usize {
        0
    }
}
