//! The policy of `auto` for the queen: which method searches a board, and when another takes over.
//!
//! 1. A board of up to 32x32 cells goes to [`pocket`](super::pocket), and a very thin one to `textbook`.
//! 2. Any other board starts with [`blocks`](super::blocks).
//! 3. When the blocks have run for a while, [`contour`](super::contour) tests once whether walls separate the ends.
//! 4. If the blocks find too few cells per step, the frontiers go to [`rays`](super::rays).
//! 5. The rays give them back when the start's frontier is dense, or when one level is too long for them. After each return
//!    they run twice as long before they look again.
//!
//! The thresholds were chosen by timing the `generate` families, real maps, and the boards that the `cliffs` example
//! finds, with AVX2 and AVX-512 on a Zen 4.

use super::bidirectional::{Bidirectional, Form, Plan};
use super::blocks::Blocks;
use super::pocket::Pocket;
use super::rays::{Pause, Rays};
use super::textbook::Textbook;
use super::turns::{Ending, START};
use crate::engine::{Engine, Search};
use crate::grid::layout::Packed;
use crate::step_limit::StepLimit;
use crate::{Cell, Grid, Limits, Refusal, SearchLog, Variant};

/// A board with a shorter side than this is mostly padding in blocks. Loading it takes longer than with `textbook`, which
/// is a loss wherever the search is short.
const SHORTEST_SIDE: usize = 12;
/// Up to this many cells that loss is a few microseconds, and the blocks make `queen-thin` twice as fast.
const SMALL_AREA: usize = 8192;

/// A step of the blocks takes as long as the rays take for about this many cells.
const CELLS_PER_BLOCK_STEP: f64 = 4.0;
/// Every frontier starts thin, so the blocks get this many steps free, and one more for so many cells of the board. That
/// takes about as long as `textbook` takes to load the board.
const FREE_BLOCK_STEPS: usize = 8;
const CELLS_PER_FREE_BLOCK_STEP: usize = 1536;

/// `textbook` never searches from the finish. That side gets one step for so many cells that the start's side has found,
/// which is enough for equal shares on `queen-50`.
const CELLS_PER_FINISH_BLOCK_STEP: f64 = 8.0;
/// With the rays, this gives the finish's side about a third of the start's steps in a labyrinth.
const CELLS_PER_FINISH_RAY_STEP: f64 = 2.0;
/// It also gets one free step of the rays for so many cells of the board, to leave or exhaust a small room.
const CELLS_PER_FREE_RAY_STEP: usize = 256;

/// The rays first look at the frontier's density after this many steps, and one more for so many cells of the board.
/// That takes about as long as the two changes of form that a return to the blocks may waste.
const FIRST_RAY_STEPS: usize = 256;
const CELLS_PER_FIRST_RAY_STEP: usize = 48;
/// Those steps stop doubling at one for so many cells of the board, which bounds the memory of the rays' lists.
const CELLS_PER_MOST_RAY_STEP: usize = 4;
/// The blocks take a frontier with this many cells in each block at half the rays' cost.
const DENSE_CELLS_PER_BLOCK: usize = 12;

/// The contour may take this many steps for each row and column, which is enough for the wall of `queen-split`.
const CONTOUR_STEPS_PER_LINE: usize = 6;
/// It runs once the blocks have taken a step for so many of those. It has then cost at most a third of the search.
const CONTOUR_STEPS_PER_BLOCK_STEP: usize = 3;

pub struct Auto<const V: usize> {
    limits: Limits,
    pocket: Pocket,
    textbook: Textbook<Packed>,
    search: Bidirectional<V>,
}

impl<const V: usize> Auto<V> {
    pub fn new(variant: &Variant) -> Self {
        Self {
            limits: variant.limits,
            pocket: Pocket::new(variant),
            textbook: Textbook::new(variant),
            search: Bidirectional::new(variant.instruction_set),
        }
    }

    /// The plan of the bidirectional search, or `None` for a board that goes to `textbook`.
    fn plan(&self, rows: usize, cols: usize) -> Option<Plan> {
        let plan = Plan::new(rows, cols, Form::Blocks, &self.limits);
        let is_thin = rows.min(cols) < SHORTEST_SIDE && plan.area() > SMALL_AREA;
        (!is_thin && plan.fits_blocks && plan.ray_stride.is_some()).then_some(plan)
    }

    fn search(&mut self, log: &mut SearchLog) -> Ending {
        let area = self.search.plan.area();
        let mut ray_steps = FIRST_RAY_STEPS + area / CELLS_PER_FIRST_RAY_STEP;
        let mut has_tried_contour = false;
        loop {
            if let Some(ending) = self.run_blocks(&mut has_tried_contour, log) {
                return ending;
            }
            // Listing a frontier takes time for each of its cells, which only the start's side is sure to earn.
            self.search.change_to_rays(self.search.turns.states + ray_steps);
            if let Some(ending) = self.run_rays(ray_steps, log) {
                return ending;
            }
            self.search.change_to_blocks();
            ray_steps = most_ray_steps(area).min(2 * ray_steps);
        }
    }

    /// Runs the blocks for at least one level. Gives `None` once they find too few cells per step.
    fn run_blocks(&mut self, has_tried_contour: &mut bool, log: &mut SearchLog) -> Option<Ending> {
        let Self { search, limits, .. } = self;
        let free_steps = V * FREE_BLOCK_STEPS + search.plan.area() / CELLS_PER_FREE_BLOCK_STEP;
        let start_limit = StepLimit::new(free_steps, CELLS_PER_BLOCK_STEP, limits);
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
            if !*has_tried_contour
                && turns.steps.iter().sum::<usize>() * CONTOUR_STEPS_PER_BLOCK_STEP > contour_steps
            {
                *has_tried_contour = true;
                if search.are_ends_separated(contour_steps, log) {
                    return Some(Ending::DiedOut);
                }
            }
        }
    }

    /// Runs the rays, and looks at the frontier after every so many `steps`. Gives `None` once the blocks suit it better.
    fn run_rays(&mut self, steps: usize, log: &mut SearchLog) -> Option<Ending> {
        let Self { search, limits, .. } = self;
        let free_steps = search.plan.area() / CELLS_PER_FREE_RAY_STEP;
        search.begin_method(StepLimit::new(free_steps, CELLS_PER_FINISH_RAY_STEP, limits), log);
        loop {
            match search.grow_rays(steps, log) {
                Pause::Ended(ending) => return Some(ending),
                Pause::LevelTooLong => return None,
                Pause::StepsTaken if search.is_frontier_denser_than(DENSE_CELLS_PER_BLOCK) => return None,
                Pause::StepsTaken => {}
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
            Some(plan @ Plan { ray_stride: Some(stride), .. }) => {
                Blocks::<V>::footprint(plan.tiling())
                    + Rays::footprint(rows, stride, most_ray_steps(plan.area()))
            }
            _ => self.textbook.footprint(rows, cols),
        }
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        self.plan(rows, cols).map_or(0, |plan| Blocks::<V>::trail_footprint(plan.tiling()))
    }

    fn bytes(&self) -> usize {
        self.search.bytes() + self.textbook.bytes()
    }
}

impl<const V: usize> Search for Auto<V> {
    fn run(&mut self, grid: Grid<'_>, log: &mut SearchLog, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        self.search.begin(path.is_some());
        let ending = self.search(log);
        self.search.end(ending, grid, path)
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.search.set_ends(start, goal);
        Ok(())
    }
}
