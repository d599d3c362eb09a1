//! The queen's `auto` engine, which decides which search method starts on a board and when to switch to
//! another.
//!
//! 1. A board of up to 32x32 cells is solved by [`lanes`](super::lanes) if it is part of a batch, and by
//!    [`pocket`](super::pocket) otherwise. `textbook` solves a board that is both thin and large (see
//!    `SHORTEST_SIDE`), or that exceeds the size limit of `blocks` or `rays`.
//! 2. Any other board starts with a bidirectional search using [`blocks`](super::blocks).
//! 3. After `blocks` has run for a while, [`contour`](super::contour) tests once whether walls separate the
//!    start from the finish.
//! 4. If `blocks` finds too few cells per step, the search switches to [`rays`](super::rays).
//! 5. The search switches back to `blocks` when the start's frontier is dense, or when one BFS level needs
//!    too many steps with `rays`. Each switch back doubles the number of steps that `rays` runs between
//!    density checks, up to a limit.
//! 6. After `rays` has run for a while, [`corridors`](super::corridors) is tried once, unless the caller
//!    wants a path.
//!
//! A *step* is one pass of a method's inner loop. The *start side* and the *finish side* are the two halves
//! of the bidirectional search. `textbook` is the plain BFS, which serves as the baseline. `blocks` is a
//! bit-parallel BFS on rectangular blocks of cells, and `rays` follows each queen move one cell at a time.
//!
//! The thresholds were chosen by timing generated boards, real maps, and the slow boards that the `cliffs`
//! example program finds, with AVX2 and AVX-512 on a Zen 4.

use super::bidirectional::{Bidirectional, Form, SearchPlan};
use super::blocks::Blocks;
use super::corridors::Labyrinth;
use super::pocket::Pocket;
use super::rays::{Pause, Rays};
use super::textbook::Textbook;
use super::turns::{START, SearchEnding};
use crate::engine::{Attempt, Engine, Search};
use crate::grid::layout::Packed;
use crate::step_limit::StepLimit;
use crate::{Cell, Grid, InstructionSet, Limits, Method, Refusal, SearchLog, Variant};

/// A board whose height or width is below this counts as thin, and is solved by `textbook` if it has more
/// than `SMALL_AREA` cells. Stored as blocks, a thin board is mostly padding and loads slowly, which makes
/// `blocks` the slower method whenever the search is short.
const SHORTEST_SIDE: usize = 12;
/// A thin board with at most this many cells still uses `blocks`. At this size the slower loading costs only
/// a few microseconds, and `blocks` solves the `queen-thin` family twice as fast.
const SMALL_AREA: usize = 8192;

/// One step of `blocks` takes about as long as `rays` needs to find this many cells. The search switches to
/// `rays` when the start side has used up its initial allowance of steps and finds fewer cells per step than
/// this.
const CELLS_PER_BLOCK_STEP: f64 = 5.0;
/// Replaces `CELLS_PER_BLOCK_STEP` on thin boards. On those, a BFS level has too few moves for `rays` to keep
/// the processor busy, so `blocks` is faster even when it finds few cells per step. The lower threshold
/// speeds up `queen-thin` by a third.
const CELLS_PER_BLOCK_STEP_WHEN_THIN: f64 = 1.0;
/// Every frontier is sparse at first, so `blocks` gets an initial allowance of steps regardless of how many
/// cells it finds: one step per this many board cells. Those steps take about half as long as `textbook`
/// needs to load the board. A board of up to `SMALL_AREA` cells instead gets enough steps for
/// `FREE_LEVELS_ON_SMALL_BOARDS` BFS levels that visit one block each.
const CELLS_PER_FREE_BLOCK_STEP: usize = 1536;
const FREE_LEVELS_ON_SMALL_BOARDS: usize = 12;

/// With `blocks`, the finish side may take one step per this many cells found by the start side. Without a
/// limit, the finish side's work could make `auto` slower than `textbook`, which searches only from the
/// start. This value still lets both sides do equal shares of the work on `queen-50`.
const CELLS_PER_FINISH_BLOCK_STEP: f64 = 8.0;
/// Like `CELLS_PER_FINISH_BLOCK_STEP`, but for `rays`, whose steps are cheaper.
const CELLS_PER_FINISH_RAY_STEP: f64 = 1.25;
/// With `rays`, the finish side also gets an initial allowance of one step per this many board cells. If the
/// finish lies in a small room, that is enough to get out of the room, or to find that it is closed.
const CELLS_PER_FREE_RAY_STEP: usize = 256;

/// On a switch to `rays`, the finish side's frontier is dropped if it is too large to convert to a list. The
/// limit is one cell per `CELLS_PER_LISTED_FINISH_CELL` board cells, plus `LISTED_FINISH_CELLS_PER_STATE`
/// cells for each cell that the start side has found since `blocks` last took over.
const CELLS_PER_LISTED_FINISH_CELL: usize = 128;
const LISTED_FINISH_CELLS_PER_STATE: usize = 4;

/// `rays` first checks the frontier's density after `FIRST_RAY_STEPS` steps plus one step per
/// `CELLS_PER_FIRST_RAY_STEP` board cells. Those steps take about as long as converting the board for
/// `blocks` and back again, which is the time lost if a switch to `blocks` proves wrong.
const FIRST_RAY_STEPS: usize = 256;
const CELLS_PER_FIRST_RAY_STEP: usize = 48;
/// The number of `rays` steps between density checks stops doubling at about one step per this many board
/// cells. This bounds the memory of the lists that `rays` uses.
const CELLS_PER_MOST_RAY_STEP: usize = 8;
/// The search switches back to `blocks` when the start side's frontier averages more than this many cells per
/// 8x64 block that it occupies. At that density, `blocks` costs half as much as `rays`.
const DENSE_CELLS_PER_BLOCK: usize = 12;

/// The step limit of the `contour` test, per row and per column of the board. It is enough to follow the
/// dividing wall of a `queen-split` board.
const CONTOUR_STEPS_PER_LINE: usize = 3;
/// The `contour` test is delayed until the steps taken by `blocks` exceed the test's own step limit divided
/// by this number. Because of this delay, a test that proves nothing adds little to the total time.
const CONTOUR_STEPS_PER_BLOCK_STEP: usize = 3;

/// `corridors` runs only after the start side has found `area / CELLS_PER_STATE_BEFORE_CORRIDORS` cells since
/// the latest switch to `rays`. `corridors` processes the whole board however close the start and the finish
/// are. Without this delay, a board whose search ends early would take several times as long as with
/// `textbook`.
const CELLS_PER_STATE_BEFORE_CORRIDORS: usize = 32;
/// Replaces `CELLS_PER_STATE_BEFORE_CORRIDORS` when the Manhattan distance from the start to the finish is at
/// most two thirds of `rows + cols`. Such searches are often short, so `corridors` is delayed for longer.
/// Real labyrinth maps are searched with a mix of short and long paths, and this keeps them as fast as with
/// `rays` alone.
const CELLS_PER_STATE_FOR_NEAR_ENDS: usize = 10;

/// Tracks the methods that run at most once per search. A field is true if that method may still run.
struct Untried {
    contour: bool,
    corridors: bool,
}

pub struct Auto<const V: usize> {
    instruction_set: InstructionSet,
    limits: Limits,
    pocket: Pocket,
    textbook: Textbook<Packed>,
    search: Bidirectional<V>,
    labyrinth: Labyrinth,
}

impl<const V: usize> Auto<V> {
    pub fn new(variant: &Variant) -> Self {
        Self {
            instruction_set: variant.instruction_set,
            limits: variant.limits,
            pocket: Pocket::new(variant),
            textbook: Textbook::new(variant),
            search: Bidirectional::new(variant.instruction_set),
            labyrinth: Labyrinth::default(),
        }
    }

    /// Returns the plan for the bidirectional search, or `None` if the board should be solved by `textbook`.
    fn plan(&self, rows: usize, cols: usize) -> Option<SearchPlan> {
        let plan = SearchPlan::new(rows, cols, Form::Blocks, &self.limits);
        let is_thin = rows.min(cols) < SHORTEST_SIDE && plan.area() > SMALL_AREA;
        (!is_thin && plan.fits_blocks && plan.ray_stride.is_some()).then_some(plan)
    }

    /// Runs the `blocks` method for at least one BFS level. Returns how the search ended, or `None` if
    /// `blocks` finds too few cells per step and the search should switch to `rays`.
    fn run_blocks(
        &mut self,
        grid: Grid<'_>,
        untried: &mut Untried,
        log: &mut SearchLog,
    ) -> Option<SearchEnding> {
        let Self { search, limits, .. } = self;
        let area = search.plan.area();
        let free_steps = if area <= SMALL_AREA {
            V * FREE_LEVELS_ON_SMALL_BOARDS
        } else {
            area / CELLS_PER_FREE_BLOCK_STEP
        };
        let is_thin = search.plan.rows.min(search.plan.cols) < SHORTEST_SIDE;
        let cells_per_step = if is_thin { CELLS_PER_BLOCK_STEP_WHEN_THIN } else { CELLS_PER_BLOCK_STEP };
        let start_limit = StepLimit::new(free_steps, cells_per_step, limits);
        let contour_steps = CONTOUR_STEPS_PER_LINE * (search.plan.rows + search.plan.cols);
        search.begin_method(StepLimit::new(free_steps, CELLS_PER_FINISH_BLOCK_STEP, limits), log);
        loop {
            if let Some(ending) = search.grow_blocks(log) {
                return Some(ending);
            }
            let turns = &search.turns;
            if turns.steps[START] > start_limit.at(turns.states) {
                return None;
            }
            if untried.contour
                && turns.steps.iter().sum::<usize>() * CONTOUR_STEPS_PER_BLOCK_STEP > contour_steps
            {
                untried.contour = false;
                if search.are_ends_separated(grid, contour_steps, log) {
                    return Some(SearchEnding::DiedOut);
                }
            }
        }
    }

    /// Runs the `rays` method, and checks the frontier's density each time that it has taken `steps` steps.
    /// Returns `Attempt::Unfinished` when the search should switch back to `blocks`.
    fn run_rays(
        &mut self,
        grid: Grid<'_>,
        steps: usize,
        untried: &mut Untried,
        log: &mut SearchLog,
        path: Option<&mut Vec<Cell>>,
    ) -> Attempt {
        let Self { search, limits, labyrinth, .. } = self;
        let area = search.plan.area();
        let free_steps = area / CELLS_PER_FREE_RAY_STEP;
        let finish_limit = StepLimit::new(free_steps, CELLS_PER_FINISH_RAY_STEP, limits);
        let [start, finish] = search.ends;
        let distance = start.row.abs_diff(finish.row) + start.col.abs_diff(finish.col);
        let are_far = 3 * distance > 2 * (search.plan.rows + search.plan.cols);
        let states_before_corridors =
            area / if are_far { CELLS_PER_STATE_BEFORE_CORRIDORS } else { CELLS_PER_STATE_FOR_NEAR_ENDS };
        // If `corridors` is likely to run, limit the finish side to its initial allowance until `corridors`
        // has been tried. Any work of that side is wasted if `corridors` succeeds.
        let is_waiting = are_far && untried.corridors;
        search.begin_method(
            if is_waiting { StepLimit::new(free_steps, f64::INFINITY, limits) } else { finish_limit },
            log,
        );
        loop {
            match search.grow_rays(steps, log) {
                Pause::Ended(ending) => return Attempt::Done(search.end(ending, grid, path)),
                Pause::LevelTooLong => return Attempt::Unfinished,
                Pause::StepsTaken if search.is_frontier_denser_than(DENSE_CELLS_PER_BLOCK) => {
                    return Attempt::Unfinished;
                }
                Pause::StepsTaken => {}
            }
            if untried.corridors && search.turns.states >= states_before_corridors {
                untried.corridors = false;
                if let Attempt::Done(moves) = labyrinth.search(self.instruction_set, grid, search.ends, log) {
                    return Attempt::Done(moves);
                }
                log.start(Method::Rays);
                search.limit_finish(finish_limit);
            }
        }
    }
}

fn most_ray_steps(area: usize) -> usize {
    FIRST_RAY_STEPS + area / CELLS_PER_MOST_RAY_STEP
}

impl<const V: usize> Engine for Auto<V> {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        if Pocket::fits(grid.rows(), grid.cols()) {
            return self.pocket.load(grid);
        }
        let Some(plan) = self.plan(grid.rows(), grid.cols()) else { return self.textbook.load(grid) };
        self.search.load(grid, plan)?;
        Ok(self)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        match self.plan(rows, cols) {
            Some(plan @ SearchPlan { ray_stride: Some(stride), .. }) => {
                Labyrinth::footprint(rows, cols)
                    + Blocks::<V>::footprint(plan.tiling())
                    + Rays::footprint(rows, stride, most_ray_steps(plan.area()))
            }
            _ => self.textbook.footprint(rows, cols),
        }
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        self.plan(rows, cols).map_or(0, |plan| Blocks::<V>::trail_footprint(plan.tiling()))
    }

    fn bytes(&self) -> usize {
        self.search.bytes() + self.labyrinth.bytes() + self.textbook.bytes()
    }
}

impl<const V: usize> Search for Auto<V> {
    fn run(&mut self, grid: Grid<'_>, log: &mut SearchLog, mut path: Option<&mut Vec<Cell>>) -> Option<u32> {
        let area = self.search.plan.area();
        let mut ray_steps = FIRST_RAY_STEPS + area / CELLS_PER_FIRST_RAY_STEP;
        let mut untried = Untried { contour: true, corridors: path.is_none() };
        self.search.begin(path.is_some());
        loop {
            if let Some(ending) = self.run_blocks(grid, &mut untried, log) {
                return self.search.end(ending, grid, path);
            }
            let most_finish_cells = area / CELLS_PER_LISTED_FINISH_CELL
                + LISTED_FINISH_CELLS_PER_STATE * self.search.turns.states;
            self.search.change_to_rays(most_finish_cells);
            if let Attempt::Done(moves) =
                self.run_rays(grid, ray_steps, &mut untried, log, path.as_deref_mut())
            {
                return moves;
            }
            self.search.change_to_blocks();
            ray_steps = most_ray_steps(area).min(2 * ray_steps);
        }
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.search.set_ends(start, goal);
        Ok(())
    }
}
