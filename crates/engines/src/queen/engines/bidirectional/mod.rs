//! A bidirectional BFS that expands one whole level at a time. It has two *sides*: one searches from the
//! start, and the other from the finish.
//!
//! Moves are reversible, so searching from the finish is valid. The first level that finds a cell visited by
//! the other side completes a shortest path, because if a shorter path existed, the sides would have met at
//! an earlier level. If either side runs out of new cells, there is no path.
//!
//! ```text
//!   S 1 1 X X X       One level from S finds the cells marked 1, and one from F those
//!   X X X 2 X X       marked f. The second from S finds 2 and goes on into an f. That
//!   X X X X f F       makes three levels, so three moves.
//! ```
//!
//! Each level is computed by [`blocks`](super::blocks) or by [`rays`](super::rays), and each of those methods
//! has its own board representation, or [`Form`]. A search can switch forms between two levels, which costs
//! one pass over the board. The caller decides when to switch.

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

/// The state of a bidirectional search. Its blocks are `8 * V` rows high.
pub struct Bidirectional<const V: usize> {
    instruction_set: InstructionSet,
    pub plan: SearchPlan,
    pub ends: [Cell; 2],
    pub form: Form,
    pub turns: SideTurns,
    blocks: Blocks<V>,
    rays: Rays,
    /// An upper bound on the number of cells in the finish side's frontier. Valid only while the form is
    /// `Blocks`.
    finish_cells: usize,
    /// False once `change_to_rays` has dropped the finish side's frontier. Without that frontier, the finish
    /// side cannot expand, and the `Rays` form cannot reconstruct a path.
    has_finish_frontier: bool,
    /// A copy of the open cells, used to restore the board for further searches. `has_floor` is true if the
    /// copy matches the most recently loaded board.
    floor: Floor,
    has_floor: bool,
    /// Whether the current search records the depth of each cell, so that a path can be reconstructed.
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

    /// Validates every cell, and stores the board in the form `plan.first`. The board must be within that
    /// form's size limit.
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

    /// Prepares the loaded board for a search between a different start and goal.
    pub fn set_ends(&mut self, start: Cell, goal: Cell) {
        self.ends = [start, goal];
        // Before the first search the board is still as it was loaded, so save a copy in `floor`. Before each
        // later search, restore the board from that copy.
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

    /// Starts a search. The caller must call [`begin_method`](Self::begin_method) next.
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

    /// Starts the method that matches `self.form` (`blocks` or `rays`), and limits the steps of the finish
    /// side to `finish_limit`.
    pub fn begin_method(&mut self, finish_limit: StepLimit, log: &mut SearchLog) {
        log.start(if self.form == Form::Blocks { Method::Blocks } else { Method::Rays });
        self.turns.begin_method();
        self.limit_finish(finish_limit);
        if self.is_tracing {
            self.note_depth(START);
            self.note_depth(FINISH);
        }
    }

    /// Changes the limit on the number of steps that the finish side may take with the current method.
    pub fn limit_finish(&mut self, limit: StepLimit) {
        self.turns.limit_finish(if self.has_finish_frontier { limit } else { StepLimit::ZERO });
    }

    /// Expands one side by one BFS level, and returns how the search ended if it did. The form must be
    /// `Blocks`.
    #[inline]
    pub fn grow_blocks(&mut self, log: &mut SearchLog) -> Option<SearchEnding> {
        // Pass a margin that favours the side expanded last. Consecutive levels on one side keep its blocks
        // in the cache, and let the processor learn the order in which they are visited.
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

    /// Expands the two sides for about `steps` steps in total. The form must be `Rays`.
    pub fn grow_rays(&mut self, steps: usize, log: &mut SearchLog) -> Pause {
        let before: usize = self.turns.steps.iter().sum();
        let pause = dispatch!(self.instruction_set, simd => self.rays.advance(simd, &mut self.turns, steps));
        let undone = if matches!(pause, Pause::LevelTooLong) { steps } else { 0 };
        log.steps += (self.turns.steps.iter().sum::<usize>() - before + undone) as u64;
        pause
    }

    /// Whether the start side's frontier averages more than `cells_per_block` cells per 8x64 block, counting
    /// only the blocks that contain frontier cells. The form must be `Rays`.
    pub fn is_frontier_denser_than(&mut self, cells_per_block: usize) -> bool {
        self.rays.is_denser_than(START, cells_per_block)
    }

    /// Runs the `contour` test for at most `most_steps` steps, and returns true if it proves that walls
    /// separate the start from the finish. The form must be `Blocks`.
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

    /// Converts the search from `Blocks` to `Rays`. The finish side's frontier is dropped if it may have more
    /// than `most_finish_cells` cells. The start side can then still complete the search by reaching a cell
    /// that the finish side has visited.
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

    /// Ends the search, and returns the number of moves or `None` if there is no path. Pass a `path` only if
    /// `begin` was called with `is_tracing` set. Nothing is appended to `path` if the form is `Rays` and the
    /// finish side's frontier was dropped.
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

    /// Records the current depth of `side` for the cells of its frontier, for path reconstruction.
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
