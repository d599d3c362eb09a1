//! The engines and path finders of one thread.

use crate::engine::Engine;
use crate::grid::buffer;
use crate::{Buffers, Cell, Descriptor, Grid, PROBLEMS, PathFinder, Prepared, Problem, Refusal, Variant};

/// The memory that one thread solves boards in. Each part is built when it is first needed.
pub struct Scratch {
    variant: Variant,
    engines: [Option<Box<dyn Engine>>; PROBLEMS.len()],
    finders: [Option<Box<dyn PathFinder>>; PROBLEMS.len()],
    /// The board whose path is being found.
    copy: Vec<u8>,
}

impl Scratch {
    pub fn new(variant: Variant) -> Self {
        Self { variant, engines: Default::default(), finders: Default::default(), copy: Vec::new() }
    }

    /// Checks the board against the problem's rules, and loads it into the variant's engine.
    #[inline(always)]
    pub fn prepare<'a>(&'a mut self, problem: Problem, grid: Grid<'a>) -> Result<Prepared<'a>, Refusal> {
        if self.variant.buffers == Buffers::Fresh {
            self.clear();
        }
        let descriptor = within_limit(problem, grid)?;
        let search = engine(&mut self.engines, &self.variant, problem)?.load(grid)?;
        Ok(Prepared { search, grid, descriptor, limits: &self.variant.limits })
    }

    /// Frees all that it holds.
    #[cold]
    pub fn clear(&mut self) {
        *self = Self::new(self.variant);
    }

    /// Solves the board, and appends one shortest path to `path`, start first, if there is one.
    pub fn solve_with_path(
        &mut self,
        problem: Problem,
        grid: Grid<'_>,
        path: &mut Vec<Cell>,
    ) -> Result<Option<u32>, Refusal> {
        within_limit(problem, grid)?;
        // The engine and the finder must see the same cells, and a mapped file could change between them.
        let mut copy = std::mem::take(&mut self.copy);
        let grid = grid.copy_into(&mut copy);
        let solved = self.prepare(problem, grid).map(Prepared::solve);
        if let Ok(Some(_)) = solved {
            self.finders[problem as usize]
                .get_or_insert_with(Descriptor::of(problem).path_finder)
                .find(grid, path);
        }
        self.copy = copy;
        solved
    }

    /// The most bytes that new scratch allocates to solve this board as `problem`.
    pub fn footprint(&mut self, problem: Problem, grid: Grid<'_>, with_path: bool) -> Result<usize, Refusal> {
        let descriptor = within_limit(problem, grid)?;
        let search = engine(&mut self.engines, &self.variant, problem)?.footprint(grid.rows(), grid.cols());
        let path = if with_path { grid.area().saturating_mul(1 + descriptor.path_bytes_per_cell) } else { 0 };
        Ok(search.saturating_add(path))
    }

    /// The bytes that it holds now.
    pub fn bytes(&self) -> usize {
        let engines = self.engines.iter().flatten().map(|engine| engine.bytes());
        let finders = self.finders.iter().flatten().map(|finder| finder.bytes());
        engines.chain(finders).sum::<usize>() + buffer::bytes(&self.copy)
    }
}

/// Every narrow integer in the engines is sized for boards that pass this.
#[inline]
fn within_limit(problem: Problem, grid: Grid<'_>) -> Result<&'static Descriptor, Refusal> {
    Some(Descriptor::of(problem)).filter(|it| grid.area() <= it.max_cells).ok_or(Refusal::TooLarge)
}

#[inline]
fn engine<'a>(
    engines: &'a mut [Option<Box<dyn Engine>>],
    variant: &Variant,
    problem: Problem,
) -> Result<&'a mut dyn Engine, Refusal> {
    match &mut engines[problem as usize] {
        Some(engine) => Ok(engine.as_mut()),
        unbuilt => Ok(unbuilt.insert(build(variant, problem)?).as_mut()),
    }
}

#[cold]
fn build(variant: &Variant, problem: Problem) -> Result<Box<dyn Engine>, Refusal> {
    let Some(kind) = Descriptor::of(problem).engine(variant.engine) else {
        let owner = PROBLEMS.into_iter().find(|descriptor| descriptor.engine(variant.engine).is_some());
        return Err(Refusal::TakesOnly(owner.map_or("no boards", |owner| owner.plural)));
    };
    Ok((kind.build)(variant))
}
