//! Picks the methods for each maze, by its shape and by how the search goes.
//!
//! ```text
//!   one exit and no letter ──▶ detours, and if they find few cells a word, all anew:
//!
//!   a labyrinth, or patches mostly padding ──▶ walk ─┐ once it has paid, unless it is in corridors
//!                                                    ▼
//!   any other maze ─────────────────────────────▶ bounds ──▶ planes ──▶ walk
//!                                                             │ ▲   few cells a step, or no budget
//!                                                             ▼ │
//!                                                  landmarks or reachability
//! ```
//!
//! Everything but `walk` draws on the [budget](crate::Budget). The planes earn it, and the methods beside them
//! get a share of what is left after each turn.

mod waves;

use fearless_simd::dispatch;

use super::landmarks::Landmarks;
use super::parts::arrivals::{Arrival, Arrivals};
use super::parts::bounds::Bounds;
use super::parts::code::Keys;
use super::parts::detours::Detours;
use super::parts::map::Map;
use super::parts::retrace::Retracer;
use super::parts::sizes::{ForSize, by_size};
use super::parts::wave::Wave;
use super::parts::{corridors, cost};
use super::planes::Planes;
use super::textbook::Textbook;
use super::walk::Walk;
use crate::engine::{Engine, Progress, Search};
use crate::grid::buffer;
use crate::grid::layout::Packed;
use crate::{Budget, Cell, Grid, InstructionSet, Method, Refusal, Variant};

/// Up to this many cells, nothing that has to be set up pays.
const TINY: usize = 24;

/// A maze is read into patches if they take up at most this many times its cells.
const PADDING_TO_START: usize = 4;
/// Its walk may pay for them later if they take up at most this many times the cells, or twice that for one patch.
const PADDING_TO_CHANGE: usize = 16;
/// That walk first looks at its budget after this many states, and then whenever they have doubled.
const FIRST_LOOK: usize = 64;

pub struct Auto {
    instruction_set: InstructionSet,
    textbook: Textbook<Packed>,
    detours: Detours,
    /// Whether the detours' ends have been set in place of the maze's own.
    has_other_ends: bool,
    adaptive: by_size!(Adaptive),
}

impl Auto {
    pub fn new(variant: &Variant) -> Self {
        let (textbook, adaptive) = (Textbook::new(variant), <by_size!(Adaptive)>::new(variant));
        Self {
            instruction_set: variant.instruction_set,
            textbook,
            detours: Detours::default(),
            has_other_ends: false,
            adaptive,
        }
    }

    /// Loads the maze that the detours have, for the other methods. That fails only if its file has changed since.
    fn reload(&mut self, grid: Grid<'_>) -> Option<&mut dyn Search> {
        let ([start, goal], search) = (self.detours.ends, self.adaptive.load(grid).ok()?);
        if self.has_other_ends {
            search.set_ends(start, goal).ok()?;
        }
        Some(search)
    }
}

/// This is the search of a maze that the detours have taken.
impl Search for Auto {
    fn run(&mut self, grid: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        if let Progress::Done(moves) = dispatch!(self.instruction_set, _ => self.detours.search(budget)) {
            return moves;
        }
        // They have spent at most half a reading and an eighth of the textbook's work, which the earnings leave room for.
        budget.grant(budget.spent());
        self.reload(grid)?.run(grid, budget)
    }

    fn trace(&mut self, grid: Grid<'_>, budget: &mut Budget, path: &mut Vec<Cell>) -> Option<u32> {
        self.reload(grid)?.trace(grid, budget, path)
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        (self.detours.ends, self.has_other_ends) = ([start, goal], true);
        Ok(())
    }
}

impl Engine for Auto {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        if grid.area() <= TINY {
            return self.textbook.load(grid);
        } else if Detours::takes(grid.rows(), grid.cols())
            && dispatch!(self.instruction_set, simd => self.detours.parse(simd, grid)).is_some()
            && !corridors::seems_labyrinth(grid)
        {
            self.has_other_ends = false;
            return Ok(self);
        }
        self.adaptive.load(grid)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        self.adaptive.footprint(rows, cols)
            + if Detours::takes(rows, cols) { Detours::footprint(rows, cols) } else { 0 }
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        self.adaptive.trail_footprint(rows, cols)
    }

    fn bytes(&self) -> usize {
        self.textbook.bytes() + self.detours.bytes() + self.adaptive.bytes()
    }
}

/// All methods for one size of maze.
pub struct Adaptive<W, const N: usize> {
    variant: Variant,
    map: Map<N>,
    bounds: Bounds<N>,
    planes: Planes<W, N>,
    landmarks: Landmarks<N>,
    /// The wave of the landmarks or of the flood.
    spare: W,
    walk: Walk,
    frontier: Vec<(Cell, Keys)>,
    /// Whether the maze was loaded into `walk`, and not into `map`.
    walks_first: bool,
    /// The ends that have been set in place of the maze's own.
    ends: Option<(Cell, Cell)>,
    arrivals: Arrivals,
    retracer: Retracer<N>,
    /// Whether the last answer has come from the waves, and not from `walk`.
    has_waves_answer: bool,
}

impl<W: Wave<N>, const N: usize> Adaptive<W, N> {
    /// Whether the maze's patches take up at most `padding` times its cells.
    fn fills_patches(variant: &Variant, rows: usize, cols: usize, padding: usize) -> bool {
        let patches = Map::<N>::patches_for(rows, cols);
        patches <= variant.limits.patches
            && (N == 1 || patches * Map::<N>::PATCH_CELLS <= padding * rows * cols)
    }

    fn may_use_patches(variant: &Variant, rows: usize, cols: usize) -> bool {
        let padding = PADDING_TO_CHANGE * if Map::<N>::patches_for(rows, cols) == 1 { 2 } else { 1 };
        Self::fills_patches(variant, rows, cols, padding)
    }

    /// Walks, and tries the bit-parallel methods once that has saved enough to pay for them.
    fn walk_first(&mut self, grid: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        self.walk.begin(budget);
        if !Self::may_use_patches(&self.variant, grid.rows(), grid.cols()) {
            return self.walk.finish(None, budget);
        }
        let patches = Map::<N>::patches_for(grid.rows(), grid.cols());
        let parse_work = budget.vector_work((patches * N) as u64 * cost::PARSE);
        // They start over, and earn nothing until they have caught up. That costs about as much again.
        let (needed, mut states) = (2 * parse_work, FIRST_LOOK);
        let allowance = budget.left();
        while budget.left() < allowance + needed as i64 || self.walk.is_in_corridors() {
            if let Progress::Done(moves) = self.walk.advance(states, None, budget) {
                return moves;
            }
            states *= 2;
        }
        budget.note(Method::WalkToPlanes);
        budget.spend(parse_work);
        // Only a file that has changed since it was loaded can fail here.
        if self.map.load(self.variant.instruction_set, grid).is_err() {
            return self.walk.finish(None, budget);
        }
        self.ends.inspect(|&(start, goal)| self.map.set_ends(start, goal));
        self.search_patches(grid, budget)
    }

    #[inline]
    fn search_patches(&mut self, grid: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        match dispatch!(self.variant.instruction_set, simd => self.run_waves(simd, budget)) {
            Progress::Done(moves) => {
                self.has_waves_answer = true;
                moves
            }
            Progress::Unfinished => self.hand_to_walk(grid, budget),
        }
    }

    #[cold]
    fn hand_to_walk(&mut self, grid: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        let Self { map, planes, walk, frontier, .. } = self;
        if self.walks_first && planes.moves <= walk.moves() {
            return walk.finish(None, budget);
        }
        // Only a file that has changed since it was loaded can fail here, and it has no right answer.
        let search = walk.load(grid).ok()?;
        self.ends.map_or(Ok(()), |(start, goal)| search.set_ends(start, goal)).ok()?;
        budget.spend(cost::walk_load(grid.area()));
        budget.note(Method::PlanesToWalk);
        frontier.clear();
        dispatch!(self.variant.instruction_set, simd => planes.list_frontier(simd, map, frontier));
        walk.take_over(
            (planes.moves, planes.letters),
            frontier,
            |cell, keys| planes.has_visited(map, cell, keys),
            budget,
        )
    }
}

impl<W: Wave<N>, const N: usize> ForSize for Adaptive<W, N> {
    fn new(variant: &Variant) -> Self {
        let (map, bounds, planes, landmarks, spare, frontier, walks_first, ends) = Default::default();
        let walk = Walk::new(variant);
        let (arrivals, retracer, has_waves_answer) = Default::default();
        Self {
            variant: *variant,
            map,
            bounds,
            planes,
            landmarks,
            spare,
            walk,
            frontier,
            walks_first,
            ends,
            arrivals,
            retracer,
            has_waves_answer,
        }
    }

    fn footprint(variant: &Variant, rows: usize, cols: usize) -> usize {
        let patches = Map::<N>::patches_for(rows, cols);
        let waves = Map::<N>::footprint(patches)
            + Bounds::<N>::FOOTPRINT
            + Planes::<W, N>::footprint(patches)
            + Landmarks::<N>::footprint(patches)
            + W::footprint(patches);
        Walk::footprint_of(rows, cols) + if Self::may_use_patches(variant, rows, cols) { waves } else { 0 }
    }

    fn trail_footprint(variant: &Variant, rows: usize, cols: usize) -> usize {
        let waves = Retracer::<N>::footprint(rows, cols);
        Walk::trail_footprint_of(rows, cols)
            + if Self::may_use_patches(variant, rows, cols) { waves } else { 0 }
    }

    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        self.walks_first = !Self::fills_patches(&self.variant, grid.rows(), grid.cols(), PADDING_TO_START)
            || (N > 1 && corridors::seems_labyrinth(grid));
        self.ends = None;
        if self.walks_first {
            self.walk.load(grid).map(drop)
        } else {
            self.map.load(self.variant.instruction_set, grid)
        }
    }

    fn bytes(&self) -> usize {
        let waves = self.map.bytes() + self.bounds.bytes() + self.planes.bytes() + self.spare.bytes();
        let trail = self.arrivals.bytes() + self.retracer.bytes();
        waves + trail + self.landmarks.bytes() + self.walk.bytes() + buffer::bytes(&self.frontier)
    }
}

impl<W: Wave<N>, const N: usize> Search for Adaptive<W, N> {
    fn run(&mut self, grid: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        if self.walks_first { self.walk_first(grid, budget) } else { self.search_patches(grid, budget) }
    }

    fn trace(&mut self, grid: Grid<'_>, budget: &mut Budget, path: &mut Vec<Cell>) -> Option<u32> {
        self.arrivals.begin(grid.area());
        (self.walk.is_tracing, self.has_waves_answer) = (true, false);
        let moves = self.run(grid, budget);
        let Self { variant, map, spare, walk, frontier, arrivals, retracer, .. } = self;
        walk.is_tracing = false;
        if self.has_waves_answer {
            retracer.append_path(variant.instruction_set, (grid, map), spare, (arrivals, moves), path);
            return moves;
        }
        let (arrivals, first) = (arrivals.end(), path.len());
        if let Some((taken_over @ 1.., keys)) = moves.map(|_| walk.append_path(path)) {
            let cell = path[first + taken_over as usize];
            match arrivals.zip(keys.filter(|&keys| frontier.contains(&(cell, keys)))) {
                Some((arrivals, keys)) => {
                    let (end, path) =
                        (Arrival::new(taken_over, map.position_of(cell), [keys; 2]), &mut path[first..]);
                    retracer.fill_in(variant.instruction_set, (grid, map), spare, (arrivals, end), path);
                }
                None => path.truncate(first),
            }
        }
        moves
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.ends = Some((start, goal));
        if self.walks_first {
            return self.walk.set_ends(start, goal);
        }
        self.map.set_ends(start, goal);
        Ok(())
    }
}
