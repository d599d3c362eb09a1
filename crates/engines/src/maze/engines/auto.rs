//! Picks the methods for each maze, by its shape and by how the search goes.
//!
//! ```text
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

use fearless_simd::{Simd, dispatch};

use super::landmarks::{self, Landmarks};
use super::parts::arrivals::{Arrival, Arrivals};
use super::parts::bounds::{Bound, Bounds};
use super::parts::code::{ALL_KEYS, Keys};
use super::parts::map::Map;
use super::parts::retrace::Retracer;
use super::parts::sizes::{ForSize, by_size};
use super::parts::wave::Wave;
use super::parts::{corridors, cost, graph, reachability};
use super::planes::Planes;
use super::textbook::Textbook;
use super::walk::Walk;
use crate::engine::{Engine, Progress, Search};
use crate::grid::buffer;
use crate::grid::layout::Packed;
use crate::{Budget, Cell, Grid, Method, Refusal, Variant};

/// Up to this many cells, nothing that has to be set up pays.
const TINY: usize = 24;

/// A maze is read into patches if they take up at most this many times its cells.
const PADDING_TO_START: usize = 4;
/// Its walk may pay for them later if they take up at most this many times the cells, or twice that for one patch.
const PADDING_TO_CHANGE: usize = 16;
/// That walk first looks at its budget after this many states, and then whenever they have doubled.
const FIRST_LOOK: usize = 64;

/// A turn of the planes has at least this many steps, and at least this many moves' worth.
const TURN_STEPS: usize = 48;
const TURN_MOVES: usize = 16;

/// After this many moves, or a quarter of its extent, a front that is still thin is likely to stay so.
const DEEP: usize = 32;

/// With this many key sets on the move, the same ground is being covered over and over.
const MANY_WAVES: usize = 6;
/// A step in one whole patch costs the most beside a landmark's, so there it pays to turn to the landmarks sooner.
const MANY_WAVES_IN_ONE_PATCH: usize = 4;
/// The landmarks begin once the planes have taken this many steps, and this part of what they will take.
/// Those steps are of 16 rows.
const STEPS_BEFORE_LANDMARKS: usize = 160;
const LANDMARKS_PER_STEP: usize = 64;
/// A flood for any path at all is tried after this many sweeps, and again after this many times the steps.
const FLOOD_SPACING: usize = 4;
/// The steps that a wave takes in each patch of a large open maze.
const STEPS_PER_PATCH: usize = 128;

pub struct Auto {
    textbook: Textbook<Packed>,
    adaptive: by_size!(Adaptive),
}

impl Auto {
    pub fn new(variant: &Variant) -> Self {
        Self { textbook: Textbook::new(variant), adaptive: <by_size!(Adaptive)>::new(variant) }
    }
}

impl Engine for Auto {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        if grid.area() <= TINY { self.textbook.load(grid) } else { self.adaptive.load(grid) }
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        self.adaptive.footprint(rows, cols)
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        self.adaptive.trail_footprint(rows, cols)
    }

    fn bytes(&self) -> usize {
        self.textbook.bytes() + self.adaptive.bytes()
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

    #[inline(always)]
    fn run_waves<S: Simd>(&mut self, simd: S, budget: &mut Budget) -> Progress {
        let mut letters = ALL_KEYS;
        if self.map.patches().len() == 1 {
            match self.bounds.bound(simd, &self.map, budget, &mut self.arrivals) {
                Bound::Answer(moves) => return Progress::Done(moves),
                Bound::OnlyThese(useful) => letters = useful,
            }
        }
        self.run_planes(simd, letters, budget)
    }

    /// Runs the planes in short turns, and looks at how it is going after each. If they end unfinished, the walk
    /// must go on.
    fn run_planes<S: Simd>(&mut self, simd: S, letters: Keys, budget: &mut Budget) -> Progress {
        let (patches, extent) = (self.map.patches().len(), self.map.extent);
        let is_tiled = patches > 1;
        let sweep = if is_tiled { STEPS_PER_PATCH * patches } else { extent };
        let (step_work, walk_price) = (W::step_work(budget), cost::walk_load(self.map.area));
        // In one patch the budget is tight and the walk's price low, so that price is not kept back.
        let walk_reserve = if is_tiled { walk_price } else { 0 };
        let many_waves = if N > 1 && !is_tiled { MANY_WAVES_IN_ONE_PATCH } else { MANY_WAVES };
        let (mut regret, mut beside) = (Regret::default(), Beside::Undecided);
        self.planes.begin(simd, &self.map, letters, budget);
        loop {
            let Self { planes, map, arrivals, .. } = self;
            // In one patch the landmarks are soon done, and wait only for the planes to earn a little more.
            let most = match is_tiled {
                true => (regret.room(walk_price) / step_work) as usize,
                false if beside.has_begun() => 0,
                false => usize::MAX,
            };
            let wanted = TURN_STEPS.max(most.min(TURN_MOVES * planes.last_steps));
            // In a tiny maze a step costs less than the one state that it surely visits, so it needs no budget.
            let affordable = if N == 1 { u64::MAX } else { budget.left_beyond(walk_reserve) / step_work };
            let (before, left_before) = (budget.spent(), budget.left());
            if let Progress::Done(moves) =
                planes.run(simd, map, (wanted, affordable as usize), budget, arrivals)
            {
                return Progress::Done(moves);
            }
            regret.work += budget.spent() - before;

            // Every front starts thin, which is soon over and costs little unless there are many.
            let may_regret =
                planes.moves as usize > DEEP.min(extent / 4) || (is_tiled && planes.live() >= MANY_WAVES);
            let regrets = |regret: &Regret| N > 1 && may_regret && regret.room(walk_price) == 0;
            let reserved = walk_reserve + planes.reserve as u64 * step_work;
            let lacks = |budget: &Budget, margin| N > 1 && !budget.affords(reserved + margin);
            let is_due = (planes.live() >= many_waves || beside.has_begun())
                && beside.is_due(simd, map, planes.steps, sweep);
            // Counting the states takes time, so it waits until something depends on them.
            let (is_short, was_paid) =
                (lacks(budget, TURN_STEPS as u64 * step_work / 4), planes.was_paid_ahead());
            if regrets(&regret) || ((is_due || is_short) && !was_paid) {
                regret.credit(planes.prove(simd, map, budget));
            }
            // A wide frontier pays for its own move, so only a narrow one is handed over for lack of budget.
            if lacks(budget, 0)
                && let Progress::Done(moves) = planes.prove_frontier(simd, map, budget, arrivals)
            {
                return Progress::Done(moves);
            }
            // That is a forecast, so it counts again only if the last one has held.
            let is_paid = planes.is_paid_ahead() && (!was_paid || budget.left() >= left_before);
            if regrets(&regret) || (lacks(budget, 0) && !is_paid) {
                return Progress::Unfinished;
            }
            let spare = budget.left_beyond(reserved);
            if is_due && let Progress::Done(moves) = self.run_beside(simd, &mut beside, spare, budget) {
                return Progress::Done(moves);
            }
        }
    }

    /// Gives a turn to the method that can cut many waves short, with a share of the work that is `left`.
    fn run_beside<S: Simd>(
        &mut self,
        simd: S,
        beside: &mut Beside,
        left: u64,
        budget: &mut Budget,
    ) -> Progress {
        let Self { map, planes, landmarks, spare, arrivals, .. } = self;
        // The planes keep an eighth, so that one poor turn does not end them. Among many patches they keep up to
        // half, since their states are counted after every turn and short turns make that costly.
        let turn_steps = if map.patches().len() == 1 { 0 } else { TURN_MOVES / 2 * planes.last_steps };
        let share = left - (turn_steps as u64 * W::step_work(budget)).clamp(left / 8, left / 2);
        match beside {
            Beside::Landmarks { begun, .. } => {
                if !std::mem::replace(begun, true) {
                    landmarks.begin();
                }
                landmarks.run(simd, map, spare, share, budget, arrivals)
            }
            Beside::Flood { due } => {
                let limit = share.min(planes.steps as u64 * W::step_work(budget));
                let found = reachability::has_path(simd, map, spare, limit, budget);
                *due = if found == Progress::Unfinished { FLOOD_SPACING * planes.steps } else { usize::MAX };
                if found == Progress::Done(false) { Progress::Done(None) } else { Progress::Unfinished }
            }
            Beside::Undecided => Progress::Unfinished,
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

/// The method that runs beside the planes, and after how many of their steps it is due.
enum Beside {
    Undecided,
    Landmarks { due: usize, begun: bool },
    Flood { due: usize },
}

impl Beside {
    fn has_begun(&self) -> bool {
        matches!(self, Self::Landmarks { begun: true, .. })
    }

    /// Picks the method when it is first asked. `sweep` is about the steps of one wave across the open maze.
    fn is_due<S: Simd, const N: usize>(&mut self, simd: S, map: &Map<N>, steps: usize, sweep: usize) -> bool {
        if let Self::Undecided = self {
            *self = match landmarks::count(simd, map) {
                count @ ..=graph::MOST => Self::Landmarks {
                    due: STEPS_BEFORE_LANDMARKS / N + count * sweep / LANDMARKS_PER_STEP,
                    begun: false,
                },
                _ => Self::Flood { due: FLOOD_SPACING * sweep },
            };
        }
        matches!(*self, Self::Landmarks { due, .. } | Self::Flood { due } if steps >= due)
    }
}

/// What the walk would have saved since the planes were last ahead of it.
#[derive(Default)]
struct Regret {
    work: u64,
    states: u64,
}

impl Regret {
    /// Takes note of states that the work so far has visited.
    fn credit(&mut self, states: usize) {
        self.states += states as u64;
        self.work = self.work.saturating_sub(states as u64 * cost::USUAL_WALK_STATE);
    }

    /// How much it may grow until the walk is worth its price. There is no way back from the walk, so a quarter
    /// of all that it would have spent is added to that.
    fn room(&self, price: u64) -> u64 {
        (price + self.states * cost::USUAL_WALK_STATE / 4).saturating_sub(self.work)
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
