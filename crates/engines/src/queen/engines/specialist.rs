//! The `blocks` and `rays` engines. Each is a bidirectional search that uses a single method throughout, even
//! where another method would be faster.

use super::bidirectional::{Bidirectional, Form, SearchPlan};
use super::blocks::Blocks;
use super::rays::{Pause, Rays};
use crate::engine::{Engine, Search};
use crate::step_limit::StepLimit;
use crate::{Cell, Grid, Limits, Refusal, SearchLog, Variant};

/// The initial capacity of the lists in which the `rays` method keeps its rays (queen moves in progress). A
/// BFS level needs one entry for each cell that each ray enters. The capacity doubles whenever a level needs
/// more.
const FIRST_ROOM: usize = 1024;

/// An upper bound on the capacity of the `rays` method's lists, per board cell. In one level, at most 8 rays
/// pass through a cell (one per direction), and doubling can overshoot that by a factor of 2.
const MOST_ROOM_PER_CELL: usize = 2 * 8;

pub struct Specialist<const V: usize> {
    form: Form,
    limits: Limits,
    search: Bidirectional<V>,
}

impl<const V: usize> Specialist<V> {
    pub fn new(variant: &Variant, form: Form) -> Self {
        Self { form, limits: variant.limits, search: Bidirectional::new(variant.instruction_set) }
    }

    fn plan(&self, rows: usize, cols: usize) -> Result<SearchPlan, Refusal> {
        let plan = SearchPlan::new(rows, cols, self.form, &self.limits);
        match self.form {
            Form::Blocks if !plan.fits_blocks => {
                Err(Refusal::TakesOnly("boards that fit into 2^20 blocks of 8x64 cells"))
            }
            Form::Rays if plan.ray_stride.is_none() => {
                Err(Refusal::TakesOnly("boards that fit into 2^29 cells with a wall around them"))
            }
            _ => Ok(plan),
        }
    }
}

impl<const V: usize> Engine for Specialist<V> {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        self.search.load(grid, self.plan(grid.rows(), grid.cols())?)?;
        Ok(self)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let Ok(plan) = self.plan(rows, cols) else { return 0 };
        match plan.ray_stride.filter(|_| self.form == Form::Rays) {
            Some(stride) => Rays::footprint(rows, stride, FIRST_ROOM.max(MOST_ROOM_PER_CELL * plan.area())),
            None => Blocks::<V>::footprint(plan.tiling()),
        }
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        match self.plan(rows, cols) {
            Ok(plan) if self.form == Form::Blocks => Blocks::<V>::trail_footprint(plan.tiling()),
            _ => 0,
        }
    }

    fn bytes(&self) -> usize {
        self.search.bytes()
    }
}

impl<const V: usize> Search for Specialist<V> {
    fn run(&mut self, grid: Grid<'_>, log: &mut SearchLog, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        self.search.begin(path.is_some());
        self.search.begin_method(StepLimit::UNLIMITED, log);
        let mut room = FIRST_ROOM;
        let ending = loop {
            match self.form {
                Form::Blocks => match self.search.grow_blocks(log) {
                    Some(ending) => break ending,
                    None => continue,
                },
                Form::Rays => match self.search.grow_rays(room, log) {
                    Pause::Ended(ending) => break ending,
                    Pause::StepsTaken => continue,
                    Pause::LevelTooLong => room *= 2,
                },
            }
        };
        self.search.end(ending, grid, path)
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.search.set_ends(start, goal);
        Ok(())
    }
}
