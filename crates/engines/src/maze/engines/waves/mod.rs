//! A *wave* is a bit-parallel BFS over the cells of a maze, for one fixed key set (set of keys held). The
//! methods `bounds`, `planes` and `landmarks` are built on the types in this module.
//!
//! A wave's `WaveRules` say which cells it may pass, and which cells are *targets* that it reports on
//! reaching them. The maze is divided into *patches* of 64x64 cells. [`SingleWave`] handles a maze of one
//! patch, and [`TiledWave`] handles any maze. Work is counted in *steps*, where a step advances a wave by one
//! move in one patch. A cell's *colour* is the parity of row + column, as on a chessboard.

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
    /// Returns the rules for a wave that holds `keys`. It passes the doors that those keys open. Its targets
    /// are the exits, and the keys in `letters` that it does not yet hold.
    pub fn holding(keys: Keys, letters: Keys) -> Self {
        Self { passable: GROUND | code::doors(keys), targets: EXITS | code::keys(letters & !keys) }
    }
}

/// Callbacks through which a wave reports the cells that it reaches.
pub trait Listener<S: Simd> {
    /// Called with the target cells that the wave has just reached in `patch`. Returns the subset of `cells`
    /// from which the wave must not spread further.
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S>) -> Cells<S>;

    /// Called with all cells that a [step](Wave::step) visits in `patch`. The set may be empty.
    #[inline(always)]
    fn visited(&mut self, _simd: S, _patch: usize, _cells: Cells<S>) {}
}

pub trait Wave: Default + Send {
    /// Resets the wave for a new search with these `rules`, marking every cell as unvisited.
    fn reset<S: Simd>(&mut self, simd: S, maze: &Patches, rules: WaveRules);

    /// Queues `cells` to be visited by the next call of `step`, which must be for the same `colour`.
    fn add<S: Simd>(&mut self, simd: S, maze: &Patches, patch: usize, colour: usize, cells: Cells<S>);

    /// Advances the wave by one move: visits the queued cells, and queues their neighbours. Returns the work
    /// done, in steps (see the module documentation). Returns 0 once the wave has no cells left to spread
    /// from.
    fn step<S: Simd>(
        &mut self,
        simd: S,
        maze: &Patches,
        colour: usize,
        listener: &mut impl Listener<S>,
    ) -> usize;

    /// Returns a lower bound on the number of cells, excluding targets, that the wave has visited since the
    /// last call. `colour` must be the colour of the next `step`.
    fn count_new<S: Simd>(&mut self, simd: S, maze: &Patches, colour: usize) -> usize;

    /// Calls `take` for each patch that has queued cells, with the patch's index and the cells that the next
    /// `step` would visit there. `colour` must be the colour of that step.
    fn for_each_frontier<S: Simd>(&self, simd: S, colour: usize, take: impl FnMut(usize, Cells<S>));

    /// Returns whether the wave has visited the cell at `position`. The result is meaningful only for cells
    /// that the wave may pass.
    fn has_visited(&self, position: Position) -> bool;

    /// Returns the maximum number of bytes that the wave allocates for a maze of `patches` patches.
    fn footprint(patches: usize) -> usize;

    fn bytes(&self) -> usize;

    /// Resets the wave, and queues the maze's start cell.
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, maze: &Patches, rules: WaveRules) {
        let (patch, colour) = maze.start;
        self.reset(simd, maze, rules);
        self.add(simd, maze, patch, colour, maze.all()[patch].kind(simd, START, colour));
    }
}

/// A wave's state in one patch. Each array has one set of cells per chessboard colour.
#[derive(Clone, Copy, Default)]
struct Ground {
    unvisited: [Bits; 2],
    targets: [Bits; 2],
    /// The number of unvisited cells, excluding targets, at the last call of `count_new`, or `None` before
    /// the first call.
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

    /// Returns the number of cells, excluding targets, that have been visited since the last call.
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

    /// Visits the `arriving` cells that are still unvisited, and reports them to `listener`. Returns the
    /// newly visited cells from which the wave continues to spread.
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

/// Forces the compiler to reload `set` from memory. The set is needed again only in the rare case that a
/// target is reached. Without this, the compiler would keep it in registers during every step, and with
/// 256-bit vectors it would run out of registers.
#[inline(always)]
fn afresh<T>(set: T) -> T {
    std::hint::black_box(set)
}

#[inline(always)]
fn count_without<S: Simd>(cells: [Cells<S>; 2], others: [Cells<S>; 2]) -> usize {
    cells[0].without(others[0]).count_with(cells[1].without(others[1]))
}
