//! A wave is a bit-parallel BFS with one key set. `bounds`, `planes` and `landmarks` are built on the types here.
//!
//! A wave has cells that it may pass, and targets that it reports when it reaches them. [`SingleWave`] covers a
//! maze of one patch, and [`TiledWave`] any maze. A step of a wave is one move in one patch.

pub mod arrivals;
pub mod cells;
pub mod patches;
pub mod retrace;
mod single;
mod tiled;

use fearless_simd::Simd;

use super::code::{self, EXITS, Keys, Kinds, START};
use cells::{Bits, Cells};
use patches::{GROUND, Patch, Patches, Position};
pub use single::SingleWave;
pub use tiled::TiledWave;

#[derive(Clone, Copy, Default)]
pub struct WaveRules {
    pub passable: Kinds,
    pub targets: Kinds,
}

impl WaveRules {
    /// The rules for someone who holds these keys, and looks for an exit and for the others of `letters`.
    pub fn holding(keys: Keys, letters: Keys) -> Self {
        Self { passable: GROUND | code::doors(keys), targets: EXITS | code::keys(letters & !keys) }
    }
}

/// Is told of the targets that a wave reaches.
pub trait Listener<S: Simd> {
    /// Gives those of the cells that the wave must not go on from.
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S>) -> Cells<S>;

    /// Is told of all cells that a [step](Wave::step) visits in a patch, which may be none.
    #[inline(always)]
    fn visited(&mut self, _simd: S, _patch: usize, _cells: Cells<S>) {}
}

pub trait Wave: Default + Send {
    /// Starts anew, with no cell visited.
    fn reset<S: Simd>(&mut self, simd: S, maze: &Patches, rules: WaveRules);

    /// Lets these cells arrive with the next step, which must be one of their colour.
    fn add<S: Simd>(&mut self, simd: S, maze: &Patches, patch: usize, colour: usize, cells: Cells<S>);

    /// Visits the arriving cells, and sends their neighbours on their way. Gives the steps that this took,
    /// which are 0 once the wave has died out.
    fn step<S: Simd>(
        &mut self,
        simd: S,
        maze: &Patches,
        colour: usize,
        listener: &mut impl Listener<S>,
    ) -> usize;

    /// At least how many cells, other than targets, it has visited since this was last asked. The next step must be of
    /// this colour.
    fn count_new<S: Simd>(&mut self, simd: S, maze: &Patches, colour: usize) -> usize;

    /// Gives each patch where cells are arriving, with those that the next step would visit. That step is of
    /// this colour.
    fn for_each_frontier<S: Simd>(&self, simd: S, colour: usize, take: impl FnMut(usize, Cells<S>));

    /// Whether a cell that it may pass has been visited. For any other cell the answer means nothing.
    fn has_visited(&self, position: Position) -> bool;

    /// The most bytes that it allocates for a maze of so many patches.
    fn footprint(patches: usize) -> usize;

    fn bytes(&self) -> usize;

    /// Starts anew from the maze's start.
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, maze: &Patches, rules: WaveRules) {
        let (patch, colour) = maze.start;
        self.reset(simd, maze, rules);
        self.add(simd, maze, patch, colour, maze.all()[patch].kind(simd, START, colour));
    }
}

/// A wave's state in one patch, by colour.
#[derive(Clone, Copy, Default)]
struct Ground {
    unvisited: [Bits; 2],
    targets: [Bits; 2],
    /// How many cells were unvisited at the last count, if there has been one.
    counted: Option<usize>,
}

impl Ground {
    #[inline(always)]
    fn reset<S: Simd>(&mut self, simd: S, patch: &Patch, rules: WaveRules) {
        let passable = patch.kinds(simd, rules.passable);
        let targets = patch.kinds(simd, rules.targets);
        self.unvisited = [passable[0].store(), passable[1].store()];
        self.targets = [targets[0].store(), targets[1].store()];
        self.counted = None;
    }

    /// How many cells, other than targets, have been visited since the last count.
    #[inline(always)]
    fn count_new<S: Simd>(&mut self, simd: S, patch: &Patch, rules: WaveRules) -> usize {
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
    fn frontier<S: Simd>(&self, simd: S, colour: usize, arriving: &Bits) -> Cells<S> {
        arriving.load(simd) & self.unvisited[colour % 2].load(simd)
    }

    /// The cells that the wave goes on from.
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        patch: usize,
        colour: usize,
        arriving: Cells<S>,
        listener: &mut impl Listener<S>,
    ) -> Cells<S> {
        let unvisited = self.unvisited[colour % 2].load(simd);
        let new = arriving & unvisited;
        self.unvisited[colour % 2] = (unvisited ^ new).store();
        listener.visited(simd, patch, new);
        if !(new & self.targets[colour % 2].load(simd)).any() {
            return new;
        }
        let new = &new.store();
        let targets = &self.targets[colour % 2];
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
fn count_without<S: Simd>(cells: [Cells<S>; 2], others: [Cells<S>; 2]) -> usize {
    cells[0].without(others[0]).count_with(cells[1].without(others[1]))
}
