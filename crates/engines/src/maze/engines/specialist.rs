//! The engines `planes` and `landmarks`. Unlike `auto`, which switches between search methods, each of these
//! always runs the method of the same name, even on mazes where that method is slow.

use super::bit_parallel::BitParallel;
use super::code::ALL_KEYS;
use super::landmarks;
use crate::engine::{Engine, Search};
use crate::{Cell, Grid, Method, Refusal, SearchLog, Variant};

pub struct Specialist {
    /// The method to run: `Method::Planes` or `Method::Landmarks`.
    method: Method,
    search: BitParallel,
}

impl Specialist {
    pub fn new(variant: &Variant, method: Method) -> Self {
        Self { method, search: BitParallel::new(variant.instruction_set) }
    }

    fn check_landmarks(&self) -> Result<(), Refusal> {
        match self.method == Method::Landmarks && self.search.count_landmarks() > landmarks::MOST {
            true => Err(Refusal::TakesOnly("mazes with at most 63 keys, doors and exits")),
            false => Ok(()),
        }
    }
}

impl Engine for Specialist {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        self.search.load(grid)?;
        self.check_landmarks()?;
        Ok(self)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        BitParallel::footprint(rows, cols, self.method == Method::Planes)
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        BitParallel::trail_footprint(rows, cols)
    }

    fn bytes(&self) -> usize {
        self.search.bytes()
    }
}

impl Search for Specialist {
    fn run(&mut self, _: Grid<'_>, log: &mut SearchLog, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        self.search.begin(path.is_some());
        let attempt = if self.method == Method::Landmarks {
            self.search.begin_landmarks();
            self.search.run_landmarks(usize::MAX, log)
        } else {
            self.search.begin_planes(ALL_KEYS);
            self.search.run_planes(usize::MAX, log)
        };
        self.search.end(attempt.unlimited(), path)
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.search.maze.set_ends(start, goal);
        self.check_landmarks()
    }
}
