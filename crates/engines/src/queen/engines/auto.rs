//! The policy of `auto` for the queen: which method searches a board, and when another takes over.
//!
//! 1. A board of up to 32x32 cells goes to [`lanes`](super::lanes) as one of a batch, and else to [`pocket`](super::pocket).
//!    A very thin board goes to `textbook`.
//! 2. Any other board starts with [`blocks`](super::blocks).
//! 3. When the blocks have run for a while, [`contour`](super::contour) tests once whether walls separate the ends.
//! 4. If the blocks find too few cells per step, the frontiers go to [`rays`](super::rays).
//! 5. The rays give them back when the start's frontier is dense, or when one level is too long for them. After each return
//!    they run twice as long before they look again.
//! 6. When the rays have run for a while, [`corridors`](super::corridors) get one try, unless a path is wanted.
//!
//! The thresholds were chosen by timing the `generate` families, real maps, and the boards that the `cliffs` example
//! finds, with AVX2 and AVX-512 on a Zen 4.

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

/// A board with a shorter side than this is mostly padding in blocks. Loading it takes longer than with `textbook`, which
/// is a loss wherever the search is short.
const SHORTEST_SIDE: usize = 12;
/// Up to this many cells that loss is a few microseconds, and the blocks make `queen-thin` twice as fast.
const SMALL_AREA: usize = 8192;

/// A step of the blocks takes as long as the rays take for about this many cells.
const CELLS_PER_BLOCK_STEP: f64 = 5.0;
/// On a thin board a level has too few rays to keep the processor busy, so the blocks stay ahead for longer. That gains
/// `queen-thin` a third.
const CELLS_PER_BLOCK_STEP_WHEN_THIN: f64 = 1.0;
/// Every frontier starts thin, so the blocks get one step free for so many cells of the board. That takes about half as long as
/// `textbook` takes to load the board. A small board gets at least the steps of a few levels.
const CELLS_PER_FREE_BLOCK_STEP: usize = 1536;
const FREE_LEVELS_ON_SMALL_BOARDS: usize = 12;

/// `textbook` never searches from the finish. That side gets one step for so many cells that the start's side has found,
/// which is enough for equal shares on `queen-50`.
const CELLS_PER_FINISH_BLOCK_STEP: f64 = 8.0;
/// The same for the rays, whose steps are cheaper.
const CELLS_PER_FINISH_RAY_STEP: f64 = 1.25;
/// It also gets one free step of the rays for so many cells of the board, to leave or exhaust a small room.
const CELLS_PER_FREE_RAY_STEP: usize = 256;

/// When the rays take over, they list the finish's frontier only if it has at most one cell for so many of the board, and so
/// many more for each cell that the start's side has found.
const CELLS_PER_LISTED_FINISH_CELL: usize = 128;
const LISTED_FINISH_CELLS_PER_STATE: usize = 4;

/// The rays first look at the frontier's density after this many steps, and one more for so many cells of the board.
/// That takes about as long as the two changes of form that a return to the blocks may waste.
const FIRST_RAY_STEPS: usize = 256;
const CELLS_PER_FIRST_RAY_STEP: usize = 48;
/// Those steps stop doubling at one for so many cells of the board, which bounds the memory of the rays' lists.
const CELLS_PER_MOST_RAY_STEP: usize = 8;
/// The blocks take a frontier with this many cells in each block at half the rays' cost.
const DENSE_CELLS_PER_BLOCK: usize = 12;

/// The contour may take this many steps for each row and column, which is enough for the wall of `queen-split`.
const CONTOUR_STEPS_PER_LINE: usize = 3;
/// It runs once the blocks have taken one step for so many of those, so that it adds little to a search that it does not end.
const CONTOUR_STEPS_PER_BLOCK_STEP: usize = 3;

/// The corridors take time for the whole board, however near the ends are. So the rays first find one cell from the start for so
/// many of the board. Without that, a board whose search ends early would take several times as long as with `textbook`.
const CELLS_PER_STATE_BEFORE_CORRIDORS: usize = 32;
/// Ends that lie within two thirds of the board's sides are often joined by a short search, so the corridors wait longer. That
/// keeps real labyrinth maps, whose scenarios have all lengths, as fast as with the rays alone.
const CELLS_PER_STATE_FOR_NEAR_ENDS: usize = 10;

/// The methods that run at most once in a search, if they are still to come.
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

    /// The plan of the bidirectional search, or `None` for a board that goes to `textbook`.
    fn plan(&self, rows: usize, cols: usize) -> Option<SearchPlan> {
        let plan = SearchPlan::new(rows, cols, Form::Blocks, &self.limits);
        let is_thin = rows.min(cols) < SHORTEST_SIDE && plan.area() > SMALL_AREA;
        (!is_thin && plan.fits_blocks && plan.ray_stride.is_some()).then_some(plan)
    }

    /// Runs the blocks for at least one level. Gives `None` once they find too few cells per step.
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

    /// Runs the rays, and looks at the frontier after every so many `steps`. It is unfinished once the blocks suit that better.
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
        // If the corridors are likely to run, the work of the finish's side would be wasted, so it waits for its share.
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
