//! A wave (bit-parallel BFS) for a maze of any number of 64x64 patches. It processes only the patches that
//! contain part of its frontier.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::{Bits, Cells};
use super::patches::{Patches, Position};
use super::{Ground, Listener, Wave, WaveRules};
use crate::grid::buffer;

/// Initialising a `PatchState` takes about as long as this many steps. A step advances the wave by one move
/// in one patch.
const STEPS_PER_OPENED_PATCH: usize = 4;

#[derive(Default)]
pub struct TiledWave {
    rules: WaveRules,
    /// For each patch, the index of its entry in `states`. The entry is created when the wave first reaches
    /// the patch.
    places: Vec<Option<u32>>,
    states: Vec<PatchState>,
    /// For each chessboard colour (parity of row + column), the indices into `states` of the patches that
    /// have cells queued.
    active: [Vec<u32>; 2],
    /// The number of entries of `states` for which `step` has already added `STEPS_PER_OPENED_PATCH` to the
    /// work that it returns.
    reported: usize,
}

#[derive(Default)]
struct PatchState {
    ground: Ground,
    arriving: [Bits; 2],
    active: [bool; 2],
    patch: usize,
}

impl TiledWave {
    #[inline(always)]
    fn add_at<S: Simd>(&mut self, simd: S, place: u32, colour: usize, cells: Cells<S>) {
        let state = &mut self.states[place as usize];
        state.arriving[colour % 2] = (state.arriving[colour % 2].load(simd) | cells).store();
        if !std::mem::replace(&mut state.active[colour % 2], true) {
            self.active[colour % 2].push(place);
        }
    }

    #[inline(always)]
    fn step_from<S: Simd>(
        &mut self,
        simd: S,
        maze: &Patches,
        colour: usize,
        listener: &mut impl Listener<S>,
    ) -> usize {
        let mut busy = 0;
        while let Some(place) = self.active[colour].pop() {
            let state = &mut self.states[place as usize];
            state.active[colour] = false;
            let patch = state.patch;
            let arriving = std::mem::take(&mut state.arriving[colour]).load(simd);
            let front = state.ground.visit(simd, patch, colour, arriving, listener);
            if !front.any() {
                continue;
            }
            busy += 1;
            self.add_at(simd, place, 1 - colour, front.spread(colour));
            let spills = front.spill(colour);
            let neighbours = maze.all()[patch].neighbours;
            // Unroll the four sides, so that the code for each side handles only the vectors that can cross
            // that edge of the patch.
            macro_rules! spill {
                ($($side:literal)*) => {$(
                    if let Some(neighbour) = neighbours[$side] && spills[$side].any() {
                        self.add(simd, maze, neighbour as usize, 1 - colour, spills[$side]);
                    }
                )*};
            }
            spill!(0 1 2 3);
        }
        let opened = self.states.len() - std::mem::replace(&mut self.reported, self.states.len());
        if busy == 0 { 0 } else { busy + STEPS_PER_OPENED_PATCH * opened }
    }

    #[simd]
    #[inline(never)]
    fn open_patch<S: Simd>(&mut self, simd: S, maze: &Patches, patch: usize) -> u32 {
        let mut state = PatchState { patch, ..PatchState::default() };
        state.ground.reset(simd, &maze.all()[patch], self.rules);
        if self.states.len() == self.states.capacity() {
            // Double the capacity, but not beyond the number of patches, because `footprint` allows for no
            // more.
            self.states.reserve_exact(self.states.len().clamp(1, maze.all().len() - self.states.len()));
        }
        self.states.push(state);
        *self.places[patch].insert(self.states.len() as u32 - 1)
    }
}

impl Wave for TiledWave {
    #[inline(always)]
    fn reset<S: Simd>(&mut self, _: S, maze: &Patches, rules: WaveRules) {
        self.rules = rules;
        self.reported = 0;
        self.states.drain(..).for_each(|state| self.places[state.patch] = None);
        buffer::grow(&mut self.places, maze.all().len(), None);
        self.active.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, maze: &Patches, patch: usize, colour: usize, cells: Cells<S>) {
        let place = self.places[patch].unwrap_or_else(|| self.open_patch(simd, maze, patch));
        self.add_at(simd, place, colour, cells);
    }

    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        maze: &Patches,
        colour: usize,
        listener: &mut impl Listener<S>,
    ) -> usize {
        // Pass the colour as a constant. The compiler then knows that half of the vectors cannot touch the
        // left edge of a patch, and the other half cannot touch the right edge.
        if colour == 0 {
            self.step_from(simd, maze, 0, listener)
        } else {
            self.step_from(simd, maze, 1, listener)
        }
    }

    /// Counts only in the patches that contain the frontier, so that the cost depends on the size of the
    /// frontier and not of the maze.
    #[inline(always)]
    fn count_new<S: Simd>(&mut self, simd: S, maze: &Patches, colour: usize) -> usize {
        let mut new = 0;
        for &place in &self.active[colour] {
            let state = &mut self.states[place as usize];
            new += state.ground.count_new(simd, &maze.all()[state.patch], self.rules);
        }
        new
    }

    #[inline(always)]
    fn for_each_frontier<S: Simd>(&self, simd: S, colour: usize, mut take: impl FnMut(usize, Cells<S>)) {
        for &place in &self.active[colour] {
            let PatchState { arriving, ground, patch, .. } = &self.states[place as usize];
            take(*patch, ground.frontier(simd, colour, &arriving[colour]));
        }
    }

    fn has_visited(&self, position: Position) -> bool {
        self.places[position.patch]
            .is_some_and(|place| self.states[place as usize].ground.has_visited(position))
    }

    fn footprint(patches: usize) -> usize {
        // The last term is for the two `active` lists. Each may grow to twice the number of patches, and has
        // a minimum capacity of four.
        patches * (size_of::<PatchState>() + size_of::<Option<u32>>()) + 4 * patches.max(2) * size_of::<u32>()
    }

    fn bytes(&self) -> usize {
        buffer::bytes(&self.places)
            + buffer::bytes(&self.states)
            + self.active.iter().map(buffer::bytes).sum::<usize>()
    }
}
