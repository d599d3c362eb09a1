//! Bidirectional BFS, a whole level at a time.
//!
//! Moves are reversible, so the finish can search for the start as well. The first level to find a cell that the other
//! side has visited completes a shortest path, since a shorter one would have met a level earlier. If a side dies out,
//! there is no path.
//!
//! ```text
//!   S 1 1 X X X       One level from S finds the cells marked 1, and one from F those
//!   X X X 2 X X       marked f. The second from S finds 2 and goes on into an f. That
//!   X X X X f F       makes three levels, so three moves.
//! ```
//!
//! [`blocks`](super::blocks) or [`rays`](super::rays) work the levels out, each on its own [`Form`] of the board. A
//! search can change its form between two levels, at the cost of a pass over the board. The caller decides when.

mod convert;
mod plan;

use fearless_simd::dispatch;

use super::blocks::Blocks;
use super::rays::{Pause, Rays};
use super::turns::{FINISH, START, SearchEnding, SideTurns};
use super::{contour, retrace};
use crate::step_limit::StepLimit;
use crate::{Cell, Grid, InstructionSet, Method, Refusal, SearchLog};
use convert::Floor;
pub use plan::{Form, SearchPlan};

/// The state of a search whose blocks are `V` vectors high.
pub struct Bidirectional<const V: usize> {
    instruction_set: InstructionSet,
    pub plan: SearchPlan,
    pub ends: [Cell; 2],
    pub form: Form,
    pub turns: SideTurns,
    blocks: Blocks<V>,
    rays: Rays,
    /// The most cells that the finish's frontier has, while the form is `Blocks`.
    finish_cells: usize,
    /// Whether the finish's side still has its frontier, which it needs to grow and to retrace a path.
    has_finish_frontier: bool,
    /// A copy of the board for further searches, and whether it is of the board that was loaded last.
    floor: Floor,
    has_floor: bool,
    /// Whether the search under way keeps a trail.
    is_tracing: bool,
}

impl<const V: usize> Bidirectional<V> {
    pub fn new(instruction_set: InstructionSet) -> Self {
        Self {
            instruction_set,
            plan: SearchPlan::default(),
            ends: [Cell::default(); 2],
            form: Form::Blocks,
            turns: SideTurns::new(),
            blocks: Blocks::default(),
            rays: Rays::default(),
            finish_cells: 0,
            has_finish_frontier: true,
            floor: Floor::default(),
            has_floor: false,
            is_tracing: false,
        }
    }

    /// Checks every cell, and lays the board out in the plan's first form, which must be within its limit.
    pub fn load(&mut self, grid: Grid<'_>, plan: SearchPlan) -> Result<(), Refusal> {
        self.plan = plan;
        self.has_floor = false;
        self.ends = match plan.first {
            Form::Blocks => dispatch!(self.instruction_set, simd => self.blocks.load(simd, grid)),
            Form::Rays => {
                self.reset_rays();
                dispatch!(self.instruction_set, simd => self.rays.stamps.parse(simd, grid))
            }
        }?;
        Ok(())
    }

    /// Makes the board ready for a search between other ends.
    pub fn set_ends(&mut self, start: Cell, goal: Cell) {
        self.ends = [start, goal];
        // The first search finds the board as it was loaded. Each later one gets it back from a copy.
        let is_used = std::mem::replace(&mut self.has_floor, true);
        if !is_used {
            self.floor.reset(self.plan.rows, self.plan.cols);
        } else if self.plan.first == Form::Rays {
            self.reset_rays();
        }
        let Self { plan, blocks, rays, floor, .. } = self;
        dispatch!(self.instruction_set, simd => match (is_used, plan.first) {
            (false, Form::Blocks) => convert::copy(simd, plan, blocks, floor),
            (false, Form::Rays) => convert::copy(simd, plan, rays, floor),
            (true, Form::Blocks) => convert::copy(simd, plan, floor, blocks),
            (true, Form::Rays) => convert::copy(simd, plan, floor, rays),
        });
    }

    /// Starts a search. [`begin_method`](Self::begin_method) must follow.
    pub fn begin(&mut self, is_tracing: bool) {
        self.form = self.plan.first;
        self.turns = SideTurns::new();
        self.finish_cells = 1;
        self.has_finish_frontier = true;
        self.is_tracing = is_tracing;
        for (side, end) in self.ends.into_iter().enumerate() {
            match self.form {
                Form::Blocks => self.blocks.put(side, end),
                Form::Rays => self.rays.put(side, end),
            }
        }
    }

    /// Starts to search in the current form, with a limit on the steps of the finish's side.
    pub fn begin_method(&mut self, finish_limit: StepLimit, log: &mut SearchLog) {
        log.start(if self.form == Form::Blocks { Method::Blocks } else { Method::Rays });
        self.turns.begin_method();
        self.limit_finish(finish_limit);
        if self.is_tracing {
            self.note_depth(START);
            self.note_depth(FINISH);
        }
    }

    /// Changes the limit on the steps that the finish's side takes with the current method.
    pub fn limit_finish(&mut self, limit: StepLimit) {
        self.turns.limit_finish(if self.has_finish_frontier { limit } else { StepLimit::ZERO });
    }

    /// Grows one side by a level. The form must be `Blocks`.
    #[inline]
    pub fn grow_blocks(&mut self, log: &mut SearchLog) -> Option<SearchEnding> {
        // Several levels in a row on one side keep its blocks in the cache, and let the processor learn their order.
        let widths = self.blocks.widths();
        let side = self.turns.next(widths, widths[self.turns.last] / 4);
        let Some(level) = dispatch!(self.instruction_set, simd => self.blocks.advance(simd, side)) else {
            self.turns.record_levels(side, 1, 0, 0);
            return Some(SearchEnding::Met);
        };
        log.steps += level.steps as u64;
        if level.cells == 0 {
            return Some(SearchEnding::DiedOut);
        }
        self.turns.record_levels(side, 1, level.cells, level.steps);
        if side == FINISH {
            self.finish_cells = V * level.cells;
        }
        if self.is_tracing {
            self.note_depth(side);
        }
        None
    }

    /// Grows both sides for about so many steps. The form must be `Rays`.
    pub fn grow_rays(&mut self, steps: usize, log: &mut SearchLog) -> Pause {
        let before: usize = self.turns.steps.iter().sum();
        let pause = dispatch!(self.instruction_set, simd => self.rays.advance(simd, &mut self.turns, steps));
        let undone = if matches!(pause, Pause::LevelTooLong) { steps } else { 0 };
        log.steps += (self.turns.steps.iter().sum::<usize>() - before + undone) as u64;
        pause
    }

    /// Whether the start's frontier has more than so many cells in each block of 8x64 cells that it touches. The form
    /// must be `Rays`.
    pub fn is_frontier_denser_than(&mut self, cells_per_block: usize) -> bool {
        self.rays.is_denser_than(START, cells_per_block)
    }

    /// Whether following the walls for at most so many steps proves that there is no path. The form must be `Blocks`.
    pub fn are_ends_separated(&self, grid: Grid<'_>, most_steps: usize, log: &mut SearchLog) -> bool {
        log.start(Method::Contour);
        let (are_separated, steps) =
            contour::separates(|cell| self.blocks.is_free(cell), grid, self.ends, most_steps);
        log.steps += steps as u64;
        if !are_separated {
            log.start(Method::Blocks);
        }
        are_separated
    }

    /// Changes the form from `Blocks` to `Rays`. The finish's frontier is dropped if it has more than `most_finish_cells`.
    /// The start's side can still meet the cells that the finish's side has visited.
    pub fn change_to_rays(&mut self, most_finish_cells: usize) {
        if self.finish_cells > most_finish_cells {
            self.blocks.clear_frontier(FINISH);
            self.has_finish_frontier = false;
        }
        self.reset_rays();
        let Self { plan, blocks, rays, .. } = self;
        dispatch!(self.instruction_set, simd => convert::copy(simd, plan, blocks, rays));
        for side in [START, FINISH] {
            blocks.drain(side, |cell| rays.put(side, cell));
        }
        if self.is_tracing {
            dispatch!(self.instruction_set, simd => convert::copy_depths(simd, plan, blocks, rays));
        }
        self.form = Form::Rays;
    }

    /// Changes the form from `Rays` to `Blocks`.
    pub fn change_to_blocks(&mut self) {
        let Self { plan, blocks, rays, .. } = self;
        blocks.reset_to_walls(plan.tiling());
        dispatch!(self.instruction_set, simd => convert::copy(simd, plan, rays, blocks));
        for side in [START, FINISH] {
            rays.frontier(side).for_each(|cell| blocks.put(side, cell));
        }
        if self.is_tracing {
            blocks.begin_trail();
            dispatch!(self.instruction_set, simd => convert::copy_depths(simd, plan, rays, blocks));
        }
        self.finish_cells = rays.sides[FINISH].width;
        self.form = Form::Blocks;
    }

    /// Ends the search and gives its answer. A `path` may be given if the search was begun with `is_tracing`.
    pub fn end(&mut self, ending: SearchEnding, grid: Grid<'_>, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        if let Some(path) = path.filter(|_| ending == SearchEnding::Met) {
            self.retrace(grid, path);
        }
        if self.form == Form::Blocks {
            self.blocks.clear_frontiers();
        }
        (ending == SearchEnding::Met).then_some(self.turns.moves())
    }

    fn retrace(&mut self, grid: Grid<'_>, path: &mut Vec<Cell>) {
        let SideTurns { last: side, depths, .. } = self.turns;
        match self.form {
            Form::Blocks => {
                let meeting =
                    dispatch!(self.instruction_set, simd => self.blocks.end_trail(simd, side, depths[side]));
                retrace::append_path(&self.blocks, grid, meeting, depths, path);
            }
            Form::Rays if self.has_finish_frontier => {
                let meeting = self.rays.end_trail(grid, side, depths);
                retrace::append_path(&self.rays.stamps, grid, meeting, depths, path);
            }
            Form::Rays => {}
        }
    }

    /// Writes the depth of a side's frontier into the trail.
    fn note_depth(&mut self, side: usize) {
        let depth = self.turns.depths[side];
        match self.form {
            Form::Blocks => {
                self.blocks.begin_trail();
                dispatch!(self.instruction_set, simd => self.blocks.note_depth(simd, side, depth, 0));
            }
            Form::Rays => self.rays.note_depth(side, depth),
        }
    }

    fn reset_rays(&mut self) {
        let stride = self.plan.ray_stride.expect("the rays are used only within their limit");
        self.rays.reset(self.plan.rows, self.plan.cols, stride);
    }

    pub fn bytes(&self) -> usize {
        self.blocks.bytes() + self.rays.bytes() + self.floor.bytes()
    }
}
