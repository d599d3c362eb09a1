//! Breadth-first search from both ends, a whole level at a time.
//!
//! Moves are reversible, so the finish can search for the start as well. The cheaper side grows by a level.
//! The first level to find a cell that the other side has visited completes a shortest path, since a shorter
//! one would have met a level earlier. If a side dies out, there is no path.
//!
//! ```text
//!   S 1 1 X X X       One level from S finds the cells marked 1, and one from F those
//!   X X X 2 X X       marked f. The second from S finds 2 and goes on into an f. That
//!   X X X X f F       makes three levels, so three moves.
//! ```
//!
//! Levels are worked out by [`blocks`](super::parts::blocks) or by [`rays`](super::parts::rays). Changing
//! over costs a pass over the board, so it is done once the other method would have saved half of that. The
//! blocks, the finish's side and each change draw on the [budget](crate::Budget):
//!
//! ```text
//!            thin frontier, or no budget              no budget
//!   blocks ───────────────────────────────▶ rays ───────────────▶ lines
//!          ◀───────────────────────────────
//!            dense frontier, and budget for the way there and back
//! ```

use fearless_simd::{Simd, dispatch};

use super::parts::blocks::Blocks;
use super::parts::convert::{self, DepthSource, Floor, Source};
use super::parts::plan::{Form, Plan, Strategy};
use super::parts::rays::{Pause, Rays};
use super::parts::retrace::{self, Wanted};
use super::parts::scan::strips;
use super::parts::turns::{FINISH, Outcome, START, Turns};
use super::parts::{contour, cost, lines};
use crate::engine::{Engine, Search};
use crate::{Budget, Cell, Grid, InstructionSet, Limits, Method, Refusal, Variant};

/// The rays look at how it is going after this many steps for each block, and a level may take no more.
const STEPS_PER_BLOCK: usize = 12;
const FEWEST_STEPS: usize = 1024;

/// The walk along the walls may take this many steps for each row and column. It is tried once, when the search has
/// cost three times as much as that could.
const CONTOUR_STEPS: usize = 6;

/// Every frontier starts thin, so the blocks may first lose as much as this many of them cost, or a change if that is less.
const OPENING_BLOCKS: u64 = 12;

/// What comes after a stretch of the search in one form.
enum Next {
    Met,
    DiedOut,
    /// [`lines`] has finished the search, and has wiped the trail out.
    Answer(Option<u32>),
    Change,
}

pub struct Bidirectional {
    instruction_set: InstructionSet,
    limits: Limits,
    strategy: Strategy,
    plan: Plan,
    ends: [Cell; 2],
    blocks: Blocks,
    rays: Rays,
    floor: Floor,
    /// Whether `floor` holds the board that was loaded last.
    has_floor: bool,
    /// Whether the search under way keeps a trail.
    is_tracing: bool,
}

impl Bidirectional {
    pub fn new(variant: &Variant, strategy: Strategy) -> Self {
        let Variant { instruction_set, limits, .. } = *variant;
        let plan = Plan { size: (0, 0), first: Form::Blocks, blocks: None, ray_stride: None };
        let (ends, blocks, rays, floor, has_floor, is_tracing) = Default::default();
        Self { instruction_set, limits, strategy, plan, ends, blocks, rays, floor, has_floor, is_tracing }
    }

    /// Whether a board of this size can be laid out in the forms that the strategy needs.
    pub fn takes(&self, rows: usize, cols: usize) -> bool {
        self.plan_for(rows, cols).is_some()
    }

    fn plan_for(&self, rows: usize, cols: usize) -> Option<Plan> {
        Plan::new(self.strategy, &self.limits, rows, cols)
    }

    /// Goes on with a search that another engine began. `visited` has its state, and `frontier` the cells that
    /// its start's side found last. The board must be one that this engine [takes](Self::takes).
    pub fn resume(
        &mut self,
        (grid, visited): (Grid<'_>, &(impl Source + DepthSource)),
        (frontier, ends): (impl Iterator<Item = Cell>, [Cell; 2]),
        turns: Turns,
        budget: &mut Budget,
        wanted: Wanted<'_>,
    ) -> Option<u32> {
        let size = (grid.rows(), grid.cols());
        self.ends = ends;
        self.plan = self.plan_for(size.0, size.1).expect("the caller has asked whether the board is taken");
        self.rays.reset(size, self.ray_stride());
        dispatch!(self.instruction_set, simd => convert::copy(simd, size, visited, &mut self.rays));
        if wanted.is_some() {
            dispatch!(self.instruction_set, simd => convert::copy_depths(simd, size, visited, &mut self.rays));
        }
        budget.spend(self.change_work(budget));
        frontier.for_each(|cell| self.rays.put(START, cell));
        self.rays.put(FINISH, ends[FINISH]);
        self.search(grid, Form::Rays, turns, budget, wanted)
    }

    fn begin(&mut self, grid: Grid<'_>, budget: &mut Budget, wanted: Wanted<'_>) -> Option<u32> {
        if self.strategy != Strategy::Adaptive {
            budget.lift();
        }
        for (side, end) in self.ends.into_iter().enumerate() {
            match self.plan.first {
                Form::Blocks => self.blocks.put(side, end),
                Form::Rays => self.rays.put(side, end),
            }
        }
        self.search(grid, self.plan.first, Turns::at(0, 1), budget, wanted)
    }

    fn search(
        &mut self,
        grid: Grid<'_>,
        mut form: Form,
        mut turns: Turns,
        budget: &mut Budget,
        wanted: Wanted<'_>,
    ) -> Option<u32> {
        self.is_tracing = wanted.is_some();
        let moves = loop {
            let next = match form {
                Form::Blocks => {
                    dispatch!(self.instruction_set, simd => self.run_blocks(simd, &mut turns, budget))
                }
                Form::Rays => {
                    dispatch!(self.instruction_set, simd => self.run_rays(simd, &mut turns, budget))
                }
            };
            match next {
                Next::Met => break Some(turns.moves()),
                Next::DiedOut => break None,
                Next::Answer(moves) => return moves,
                Next::Change => {
                    budget.spend(self.change_work(budget) + self.moving_work());
                }
            }
            form = if form == Form::Blocks { Form::Rays } else { Form::Blocks };
        };
        if let Some(path) = wanted.filter(|_| moves.is_some()) {
            self.retrace(form, grid, &turns, path);
        }
        if form == Form::Blocks {
            self.blocks.clear_frontiers();
        }
        moves
    }

    /// Appends the path, after the sides have met in this form. The rays need the finish's frontier for that.
    fn retrace(&mut self, form: Form, grid: Grid<'_>, turns: &Turns, path: &mut Vec<Cell>) {
        let (side, depths) = (turns.last, turns.depths);
        match form {
            Form::Blocks => {
                let meeting =
                    dispatch!(self.instruction_set, simd => self.blocks.end_trail(simd, side, depths[side]));
                retrace::append_path(&self.blocks, grid, meeting, depths, path);
            }
            Form::Rays if self.rays.sides[FINISH].width == 0 => {}
            Form::Rays => {
                let meeting = self.rays.end_trail(grid, side, depths);
                retrace::append_path(&self.rays.stamps, grid, meeting, depths, path);
            }
        }
    }

    #[inline(always)]
    fn run_blocks<S: Simd>(&mut self, simd: S, turns: &mut Turns, budget: &mut Budget) -> Next {
        budget.note(Method::Blocks);
        let (block_work, change_work) = (budget.vector_work(cost::BLOCK), self.change_work(budget));
        // What the rays would have saved since the blocks were last ahead of them.
        let mut regret = 0;
        let grace = if turns.moves() == 0 { change_work.min(OPENING_BLOCKS * block_work) } else { 0 };
        budget.grant(grace);
        turns.reserve = change_work;
        if self.is_tracing {
            self.blocks.begin_trail();
            (0..2).for_each(|side| self.blocks.note_depth(simd, side, turns.depths[side], 0));
        }
        loop {
            let estimates = self.blocks.widths.map(|width| width as u64 * block_work);
            let side = turns.next(estimates, budget);
            // Blocks that are ahead of the rays earn more than they cost, and need not pay for the level first.
            let needed = if regret == 0 { 0 } else { change_work + estimates[side] };
            if self.plan.ray_stride.is_some()
                && (2 * regret >= change_work + 2 * grace || !budget.affords(needed))
            {
                break;
            }
            let level = self.blocks.advance(simd, side);
            let work = level.blocks as u64 * block_work;
            turns.charge(side, work, budget);
            match turns.level(side, level.met, level.cells, budget) {
                Outcome::Met => return Next::Met,
                Outcome::DiedOut => return Next::DiedOut,
                Outcome::Grew if self.is_tracing => self.blocks.note_depth(simd, side, turns.depths[side], 0),
                Outcome::Grew => {}
            }
            regret =
                (regret + work).saturating_sub(level.cells as u64 * cost::ray_cell_beside_blocks(budget));
            if regret == 0 && self.are_ends_separated(change_work, budget) {
                return Next::DiedOut;
            }
        }
        // The start's frontier has earned its move. The finish's has not, and the cells that it has visited are enough
        // to meet it.
        let moving = turns.finish_width as u64 * cost::MOVE_CELL;
        if moving > change_work && !budget.affords(change_work + moving) {
            budget.note(Method::FinishDropped);
            self.blocks.clear_frontier(FINISH);
            turns.is_finish_retired = true;
        }
        let stride = self.ray_stride();
        convert::blocks_to_rays(simd, self.plan.size, stride, &mut self.blocks, &mut self.rays);
        if self.is_tracing {
            convert::copy_depths(simd, self.plan.size, &self.blocks, &mut self.rays);
        }
        Next::Change
    }

    #[inline(always)]
    fn run_rays<S: Simd>(&mut self, simd: S, turns: &mut Turns, budget: &mut Budget) -> Next {
        budget.note(Method::Rays);
        let mut steps = Self::level_steps(self.plan.size);
        // Going over to the blocks, regretting it and coming back each cost about a change.
        let round_trip = self.plan.blocks.map(|_| 3 * self.change_work(budget));
        // However the budget stands, the rays get half the price of a change to start earning with.
        let floor = (budget.left() - self.change_work(budget) as i64 / 2).min(0);
        // The finish leaves enough for the way to the blocks, in case a level proves too long.
        turns.reserve = round_trip.map_or(0, |_| self.change_work(budget));
        if self.is_tracing {
            (0..2).for_each(|side| self.rays.note_depth(side, turns.depths[side]));
        }
        loop {
            let pause = self.rays.advance(simd, turns, budget, steps, floor);
            let moving = self.moving_work();
            let may_change = round_trip.is_some_and(|work| budget.affords(work + moving));
            let may_leave = round_trip.is_some() && budget.affords(self.change_work(budget) + moving);
            match pause {
                Pause::Ended(Outcome::Met) => return Next::Met,
                Pause::Ended(_) => return Next::DiedOut,
                Pause::StepsTaken if may_change && self.is_dense(budget) => break,
                Pause::StepsTaken => {}
                // The rays cannot go on, so the way there is enough. The way back may overdraw the budget once.
                Pause::LevelTooLong(_) if may_leave => break,
                Pause::LevelTooLong(_) if self.strategy == Strategy::Rays => steps *= 2,
                // The finish would only try the same level again, so it gets no more turns.
                Pause::LevelTooLong(FINISH) => turns.is_finish_retired = true,
                Pause::LevelTooLong(_) => return Next::Answer(lines::finish(&mut self.rays, turns, budget)),
            }
        }
        budget.note(Method::RaysToBlocks);
        convert::rays_to_blocks(simd, self.plan.size, &self.rays, &mut self.blocks);
        if self.is_tracing {
            self.blocks.begin_trail();
            convert::copy_depths(simd, self.plan.size, &self.rays, &mut self.blocks);
        }
        Next::Change
    }

    /// Walks along the walls if that is due, and if the budget has more than the `reserve` for it.
    #[inline]
    fn are_ends_separated(&self, reserve: u64, budget: &mut Budget) -> bool {
        let most = CONTOUR_STEPS * (self.plan.size.0 + self.plan.size.1);
        let price = most as u64 * cost::CONTOUR_STEP;
        let is_due = self.strategy == Strategy::Adaptive
            && budget.spent() >= 3 * price
            && !budget.has_used(Method::Contour);
        if !(is_due && budget.affords(reserve + 2 * price)) {
            return false;
        }
        budget.note(Method::Contour);
        let (are_separated, steps) = contour::separates(|cell| self.blocks.is_free(cell), self.ends, most);
        budget.spend(steps as u64 * cost::CONTOUR_STEP);
        are_separated
    }

    /// Whether the blocks would take the narrower frontier at half the rays' cost.
    fn is_dense(&mut self, budget: &mut Budget) -> bool {
        let cells_needed = 2 * budget.vector_work(cost::BLOCK) / cost::ray_cell_beside_blocks(budget);
        self.rays.is_denser_than(cells_needed as usize, budget)
    }

    fn change_work(&self, budget: &Budget) -> u64 {
        let (rows, cols) = self.plan.size;
        cost::CHANGE + (rows * strips(cols)) as u64 * budget.vector_work(cost::CONVERT_STRIP)
    }

    /// What it takes to carry the rays' frontiers from one form to the other.
    fn moving_work(&self) -> u64 {
        self.rays.sides.iter().map(|side| side.width as u64 * cost::MOVE_CELL).sum()
    }

    fn level_steps((rows, cols): (usize, usize)) -> usize {
        FEWEST_STEPS + rows * cols / 512 * STEPS_PER_BLOCK
    }

    fn ray_stride(&self) -> usize {
        self.plan.ray_stride.expect("only a plan with rays comes to them")
    }
}

impl Engine for Bidirectional {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        self.plan =
            self.plan_for(grid.rows(), grid.cols()).ok_or(Refusal::TakesOnly(match self.strategy {
                Strategy::Blocks => "boards that fit into 2^20 blocks of 8x64 cells",
                _ => "boards that fit into 2^29 cells with a wall around them",
            }))?;
        self.has_floor = false;
        self.ends = match self.plan.first {
            Form::Blocks => dispatch!(self.instruction_set, simd => self.blocks.load(simd, grid)),
            Form::Rays => {
                self.rays.reset(self.plan.size, self.ray_stride());
                dispatch!(self.instruction_set, simd => self.rays.stamps.parse(simd, grid))
            }
        }?;
        Ok(self)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let Some(plan) = self.plan_for(rows, cols) else { return 0 };
        let rays = plan.ray_stride.map_or(0, |stride| match self.strategy {
            // Its levels have no limit, and one of them may have several rays through every cell.
            Strategy::Rays => Rays::footprint(rows, stride, 8 * rows * cols),
            _ => Rays::footprint(rows, stride, Self::level_steps(plan.size)),
        });
        rays + plan.blocks.map_or(0, Blocks::footprint)
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        self.plan_for(rows, cols).and_then(|plan| plan.blocks).map_or(0, Blocks::trail_footprint)
    }

    fn bytes(&self) -> usize {
        self.blocks.bytes() + self.rays.bytes() + self.floor.bytes()
    }
}

impl Search for Bidirectional {
    fn run(&mut self, grid: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        self.begin(grid, budget, None)
    }

    fn trace(&mut self, grid: Grid<'_>, budget: &mut Budget, path: &mut Vec<Cell>) -> Option<u32> {
        self.begin(grid, budget, Some(path))
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        let (size, first) = (self.plan.size, self.plan.first);
        self.ends = [start, goal];
        // The first search finds the board as it was loaded. Each later one gets it back from a copy.
        let is_used = std::mem::replace(&mut self.has_floor, true);
        match (is_used, first) {
            (false, _) => self.floor.reset(size),
            (true, Form::Rays) => self.rays.reset(size, self.ray_stride()),
            (true, Form::Blocks) => {}
        }
        let Self { blocks, rays, floor, .. } = self;
        dispatch!(self.instruction_set, simd => match (is_used, first) {
            (false, Form::Blocks) => convert::copy(simd, size, blocks, floor),
            (false, Form::Rays) => convert::copy(simd, size, rays, floor),
            (true, Form::Blocks) => convert::copy(simd, size, floor, blocks),
            (true, Form::Rays) => convert::copy(simd, size, floor, rays),
        });
        Ok(())
    }
}
