//! A wave (bit-parallel BFS) for a maze that fits in one patch of 64x64 cells.

use fearless_simd::Simd;

use super::cells::{Bits, Cells};
use super::patches::{Patches, Position};
use super::{Ground, Listener, Wave, WaveRules};

#[derive(Default)]
pub struct SingleWave {
    rules: WaveRules,
    ground: Ground,
    arriving: Bits,
}

impl Wave for SingleWave {
    #[inline(always)]
    fn reset<S: Simd>(&mut self, simd: S, maze: &Patches, rules: WaveRules) {
        self.ground.reset(simd, &maze.all()[0], rules);
        self.rules = rules;
        self.arriving = Bits::EMPTY;
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, _: &Patches, _: usize, _: usize, cells: Cells<S>) {
        self.arriving = (self.arriving.load(simd) | cells).store();
    }

    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        _: &Patches,
        colour: usize,
        listener: &mut impl Listener<S>,
    ) -> usize {
        let front = self.ground.visit(simd, 0, colour, self.arriving.load(simd), listener);
        self.arriving = front.spread(colour).store();
        usize::from(front.any())
    }

    #[inline(always)]
    fn count_new<S: Simd>(&mut self, simd: S, maze: &Patches, _: usize) -> usize {
        self.ground.count_new(simd, &maze.all()[0], self.rules)
    }

    #[inline(always)]
    fn for_each_frontier<S: Simd>(&self, simd: S, colour: usize, mut take: impl FnMut(usize, Cells<S>)) {
        take(0, self.ground.frontier(simd, colour, &self.arriving));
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
