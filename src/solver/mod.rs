//! Both problems behind one door: recognises a board's problem and runs the chosen engine on it.

mod paths;
mod problem;
mod variant;

use std::time::Instant;

pub use paths::PathFinders;
pub use problem::Problem;
pub use variant::{AUTO, Buffers, TEXTBOOK, Variant, engine_names, instruction_sets};

use crate::grid::layout::Layout;
use crate::grid::{Cell, Engine, Grid, Refusal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    pub problem: Problem,
    pub moves: Option<u32>,
}

/// What a caller can ask for besides the number of moves.
#[derive(Default)]
pub struct Extras<'a> {
    /// Gets one shortest path appended, start first, if there is a way.
    pub path: Option<&'a mut Vec<Cell>>,
    /// Gets the moment when parsing ended and the search began.
    pub loaded_at: Option<&'a mut Instant>,
}

/// One worker's engines and path finders. Each is built when it is first needed.
pub struct Scratch {
    variant: Variant,
    engines: [Option<Box<dyn Engine>>; 2],
    paths: PathFinders,
    /// Cases come in runs of one problem, so the last one is the best guess at the next.
    likely: Problem,
}

impl Scratch {
    pub fn new(variant: Variant) -> Self {
        Self { variant, engines: [None, None], paths: PathFinders::default(), likely: Problem::Queen }
    }

    /// Solves the board as the given problem, or as whichever it is valid for.
    pub fn solve(
        &mut self,
        grid: Grid<'_>,
        forced: Option<Problem>,
        mut extras: Extras<'_>,
    ) -> Result<Solution, Refusal> {
        self.recognise(forced, |scratch, problem| scratch.solve_as(problem, grid, &mut extras))
    }

    /// Tries the problems in turn. No board is valid for both, since only a maze has a `0`.
    #[inline]
    pub fn recognise(
        &mut self,
        forced: Option<Problem>,
        mut attempt: impl FnMut(&mut Self, Problem) -> Result<Solution, Refusal>,
    ) -> Result<Solution, Refusal> {
        let first = forced.unwrap_or(self.likely);
        let refusal = match attempt(self, first) {
            Err(refusal) if forced.is_none() => refusal,
            settled => return settled,
        };
        self.likely = if first == Problem::Queen { Problem::Maze } else { Problem::Queen };
        attempt(self, self.likely).map_err(|second| if second == Refusal::Invalid { refusal } else { second })
    }

    #[inline]
    pub fn solve_as(
        &mut self,
        problem: Problem,
        grid: Grid<'_>,
        extras: &mut Extras<'_>,
    ) -> Result<Solution, Refusal> {
        if grid.area() > problem.max_cells() {
            return Err(Refusal::Invalid);
        }
        let engine = self.engine(problem)?;
        engine.load(grid)?;
        if let Some(loaded_at) = &mut extras.loaded_at {
            **loaded_at = Instant::now();
        }
        let moves = engine.search(grid);
        if let (Some(path), Some(_)) = (&mut extras.path, moves) {
            self.paths.find(problem, grid, path);
        }
        if self.variant.buffers == Buffers::Fresh {
            *self = Self { likely: self.likely, ..Self::new(self.variant) };
        }
        Ok(Solution { problem, moves })
    }

    /// About how many bytes solving this board as `problem` can take.
    pub fn footprint(&mut self, problem: Problem, grid: Grid<'_>, with_path: bool) -> usize {
        const PATH_BYTES_PER_CELL: [usize; 2] = [8, 32];
        let search = self.engine(problem).map_or(0, |engine| engine.footprint(grid.rows(), grid.cols()));
        search + usize::from(with_path) * grid.area() * PATH_BYTES_PER_CELL[problem as usize]
    }

    #[inline]
    fn engine(&mut self, problem: Problem) -> Result<&mut dyn Engine, Refusal> {
        match &mut self.engines[problem as usize] {
            Some(engine) => Ok(engine.as_mut()),
            unbuilt => {
                let Variant { engine, layout, level, .. } = self.variant;
                let kind = problem.engine(engine).ok_or(Refusal::Invalid)?;
                Ok(unbuilt.insert((kind.build)(level, layout.unwrap_or(Layout::Packed))).as_mut())
            }
        }
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests;
