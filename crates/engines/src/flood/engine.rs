//! Wraps a [`Flood`] as an `Engine`, for boards with one start, one goal, and no keys or doors.

use super::Flood;
use crate::engine::{Engine, Search};
use crate::field::FieldFinder;
use crate::survey::BoardSurvey;
use crate::{Cell, Descriptor, Grid, Refusal, SearchLog, Variant};

pub struct FloodEngine {
    flood: Flood,
    survey: BoardSurvey,
    start: Cell,
    goal: Cell,
}

impl FloodEngine {
    pub fn new(descriptor: &'static Descriptor, variant: &Variant) -> Self {
        Self {
            flood: Flood::new(descriptor, variant),
            survey: BoardSurvey::new(descriptor, variant.instruction_set),
            start: Cell::default(),
            goal: Cell::default(),
        }
    }
}

impl Engine for FloodEngine {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        self.survey.check(grid)?;
        self.start = self.survey.start.ok_or(Refusal::BreaksRules)?;
        self.goal = *self.survey.goals.first().ok_or(Refusal::BreaksRules)?;
        self.flood.load(grid);
        Ok(self)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        self.flood.footprint(rows, cols)
    }

    fn bytes(&self) -> usize {
        self.flood.bytes()
    }
}

impl Search for FloodEngine {
    fn run(&mut self, grid: Grid<'_>, log: &mut SearchLog, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        self.flood.shortest(grid, self.start, self.goal, log, path)
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.start = start;
        self.goal = goal;
        Ok(())
    }
}
