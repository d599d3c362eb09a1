//! A breadth-first wave over bit sets: the one moving part of all the bit-parallel maze engines.
//!
//! A wave has cells that it may pass, and targets that it reports when it reaches them. [`SingleWave`] covers a
//! maze of one patch. [`TiledWave`] covers any maze.

mod single;
mod tiled;

use fearless_simd::Simd;

use super::cells::{Bits, Cells};
use super::code::{self, EXITS, Keys, Kinds, START};
use super::cost;
use super::map::{GROUND, Map, Patch, Position};
use crate::Budget;
pub use single::SingleWave;
pub use tiled::TiledWave;

#[derive(Clone, Copy, Default)]
pub struct Rules {
    pub passable: Kinds,
    pub targets: Kinds,
}

impl Rules {
    /// The rules for someone who holds these keys, and looks for an exit and for the others of `letters`.
    pub fn holding(keys: Keys, letters: Keys) -> Self {
        Self { passable: GROUND | code::doors(keys), targets: EXITS | code::keys(letters & !keys) }
    }
}

/// Hears of the targets that a wave reaches.
pub trait Listener<S: Simd, const N: usize> {
    /// Gives those of the cells that the wave must not go on from.
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S, N>) -> Cells<S, N>;

    /// Hears of all cells that a [step](Wave::step) visits in a patch, which may be none.
    #[inline(always)]
    fn visited(&mut self, _simd: S, _patch: usize, _cells: Cells<S, N>) {}
}

/// Hears of each step of a [sweep](Wave::sweep) too.
pub trait Follower<S: Simd, const N: usize>: Listener<S, N> {
    /// Takes note of a step in so many patches, which are none once the wave has died out, and says whether to go on.
    fn stepped(&mut self, patches: usize) -> bool;
}

/// The cells of one patch that a wave is about to visit.
pub struct Frontier<S: Simd, const N: usize> {
    pub patch: usize,
    pub cells: Cells<S, N>,
    /// Those of them that are targets.
    pub hits: Cells<S, N>,
}

pub trait Wave<const N: usize>: Default + Send {
    /// What a step costs for 16 rows of a patch.
    const STEP: u64;
    /// What it costs in a sweep.
    const SWEEP: u64 = Self::STEP;

    /// Starts anew, with no cell visited.
    fn reset<S: Simd>(&mut self, simd: S, map: &Map<N>, rules: Rules);

    /// Lets these cells arrive with the next step, which must be one of their colour.
    fn add<S: Simd>(&mut self, simd: S, map: &Map<N>, patch: usize, colour: usize, cells: Cells<S, N>);

    /// Visits the arriving cells, and sends their neighbours on their way. Gives the number of patches
    /// where something new was visited: 0 once the wave has died out.
    fn step<S: Simd>(
        &mut self,
        simd: S,
        map: &Map<N>,
        colour: usize,
        listener: &mut impl Listener<S, N>,
    ) -> usize;

    /// Takes one step after another, the first of this colour. A wave that has swept may not know what it has visited, so
    /// it can only sweep on. It may also be a few steps late to see that it has died out.
    #[inline(always)]
    fn sweep<S: Simd>(
        &mut self,
        simd: S,
        map: &Map<N>,
        mut colour: usize,
        follower: &mut impl Follower<S, N>,
    ) {
        while let patches = self.step(simd, map, colour, follower)
            && follower.stepped(patches)
        {
            colour ^= 1;
        }
    }

    /// How many patches it has come to since it was reset.
    fn patches_opened(&self) -> usize;

    /// At least how many cells, other than targets, it has visited since this was last asked, and how many
    /// patches it has looked at to tell. The next step must be of this colour.
    fn count_new<S: Simd>(&mut self, simd: S, map: &Map<N>, colour: usize) -> (usize, usize);

    /// Gives each patch where cells are arriving, with those that the next step would visit. That step is of
    /// this colour.
    fn for_each_frontier<S: Simd>(&self, simd: S, colour: usize, take: impl FnMut(Frontier<S, N>));

    /// Whether a cell that it may pass has been visited. For any other cell the answer means nothing.
    fn has_visited(&self, position: Position) -> bool;

    /// The most bytes that it allocates for a maze of so many patches.
    fn footprint(patches: usize) -> usize;

    fn bytes(&self) -> usize;

    /// What a step costs for each patch that it finds something in.
    #[inline(always)]
    fn step_work(budget: &Budget) -> u64 {
        budget.vector_work(N as u64 * Self::STEP)
    }

    /// What it costs to open so many patches.
    #[inline(always)]
    fn opening_work(budget: &Budget, patches: usize) -> u64 {
        budget.vector_work((patches * N) as u64 * cost::OPEN_PATCH)
    }

    /// Starts anew from the maze's start.
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, map: &Map<N>, rules: Rules) {
        let (patch, colour) = map.start;
        self.reset(simd, map, rules);
        self.add(simd, map, patch, colour, map.patches()[patch].kind(simd, START, colour));
    }
}

/// A wave's state in one patch, by colour.
#[derive(Clone, Copy, Default)]
struct Ground<const N: usize> {
    unvisited: [Bits<N>; 2],
    targets: [Bits<N>; 2],
    /// How many cells were unvisited at the last count, if there has been one.
    counted: Option<usize>,
}

impl<const N: usize> Ground<N> {
    #[inline(always)]
    fn reset<S: Simd>(&mut self, simd: S, patch: &Patch<N>, rules: Rules) {
        let (passable, targets) = (patch.kinds(simd, rules.passable), patch.kinds(simd, rules.targets));
        self.unvisited = [passable[0].store(), passable[1].store()];
        self.targets = [targets[0].store(), targets[1].store()];
        self.counted = None;
    }

    /// How many cells, other than targets, have been visited since the last count.
    #[inline(always)]
    fn count_new<S: Simd>(&mut self, simd: S, patch: &Patch<N>, rules: Rules) -> usize {
        let targets = [self.targets[0].load(simd), self.targets[1].load(simd)];
        let before = match self.counted {
            Some(before) => before,
            None => count_without(patch.kinds(simd, rules.passable), targets),
        };
        let now = count_without([self.unvisited[0].load(simd), self.unvisited[1].load(simd)], targets);
        self.counted = Some(now);
        before - now
    }

    #[inline(always)]
    fn has_visited(&self, position: Position) -> bool {
        !self.unvisited[position.colour % 2].contains(position.member)
    }

    #[inline(always)]
    fn frontier<S: Simd>(&self, simd: S, patch: usize, colour: usize, arriving: &Bits<N>) -> Frontier<S, N> {
        let cells = arriving.load(simd) & self.unvisited[colour % 2].load(simd);
        Frontier { patch, cells, hits: cells & self.targets[colour % 2].load(simd) }
    }

    /// The cells that the wave goes on from.
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        patch: usize,
        colour: usize,
        arriving: Cells<S, N>,
        listener: &mut impl Listener<S, N>,
    ) -> Cells<S, N> {
        let unvisited = self.unvisited[colour % 2].load(simd);
        let new = arriving & unvisited;
        self.unvisited[colour % 2] = (unvisited ^ new).store();
        listener.visited(simd, patch, new);
        if !(new & self.targets[colour % 2].load(simd)).any() {
            return new;
        }
        let (new, targets) = (&new.store(), &self.targets[colour % 2]);
        let stopped = listener.reached(simd, patch, afresh(new).load(simd) & afresh(targets).load(simd));
        afresh(new).load(simd).without(stopped)
    }
}

/// Makes the compiler read a set from memory again. Otherwise it keeps what the rare hit needs through every step, and
/// with 256-bit vectors runs out of registers.
#[inline(always)]
fn afresh<T>(set: T) -> T {
    std::hint::black_box(set)
}

#[inline(always)]
fn count_without<S: Simd, const N: usize>(cells: [Cells<S, N>; 2], others: [Cells<S, N>; 2]) -> usize {
    cells[0].without(others[0]).count_with(cells[1].without(others[1]))
}
