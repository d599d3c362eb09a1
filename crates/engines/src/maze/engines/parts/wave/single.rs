//! A wave over a maze of one patch.

use fearless_simd::Simd;

use super::super::cells::{Bits, Cells};
use super::super::cost;
use super::super::map::{Map, Position};
use super::{Frontier, Ground, Listener, Rules, Wave};

#[derive(Default)]
pub struct SingleWave<const N: usize> {
    rules: Rules,
    ground: Ground<N>,
    arriving: Bits<N>,
}

impl<const N: usize> Wave<N> for SingleWave<N> {
    const STEP: u64 = cost::SINGLE_STEP;

    #[inline(always)]
    fn reset<S: Simd>(&mut self, simd: S, map: &Map<N>, rules: Rules) {
        self.ground.reset(simd, &map.patches()[0], rules);
        (self.rules, self.arriving) = (rules, Bits::EMPTY);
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
