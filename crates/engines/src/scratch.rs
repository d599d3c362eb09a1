//! `Scratch`, which holds the solvers and buffers that one thread reuses from board to board.
//!
//! An *engine* computes a board's answer. A *batch* solves many small boards together. A *path finder* is a
//! plain BFS that supplies the path when the engine cannot.

use crate::engine::{Batch, Engine, Solved};
use crate::{
    AUTO, Buffers, Cell, Descriptor, Fields, Grid, PROBLEMS, PathFinder, Prepared, Problem, Refusal,
    SearchLog, Terrain, Variant,
};

/// The engines and buffers that one thread reuses to solve boards. Each is created when it is first needed.
pub struct Scratch {
    variant: Variant,
    descriptors: [&'static Descriptor; PROBLEMS.len()],
    engines: [Option<Box<dyn Engine>>; PROBLEMS.len()],
    batches: [Option<Box<dyn Batch>>; PROBLEMS.len()],
    /// Whether small boards may be solved in batches. This requires the `auto` engine, and also
    /// `Buffers::Reuse`, because a batch keeps its buffers from one case to the next.
    may_batch: bool,
    finders: [Option<Box<dyn PathFinder>>; PROBLEMS.len()],
    fields: [Option<Box<Fields>>; PROBLEMS.len()],
}

impl Scratch {
    pub fn new(variant: Variant) -> Self {
        Self {
            variant,
            descriptors: PROBLEMS,
            engines: Default::default(),
            batches: Default::default(),
            may_batch: variant.engine == AUTO && variant.buffers == Buffers::Reuse,
            finders: Default::default(),
            fields: Default::default(),
        }
    }

    /// Creates a `Scratch` for the `auto` engine that accepts `terrain` (a map without a fixed start and
    /// goal), even if it is a [large map](Descriptor::large_map) with more cells than the problem normally
    /// allows.
    pub fn for_terrain(terrain: &Terrain) -> Self {
        let mut scratch = Self::new(Variant::default());
        scratch.descriptors[terrain.problem() as usize] = terrain.descriptor();
        scratch
    }

    /// Checks the board against the problem's rules, and loads it into the engine that `Variant::engine`
    /// names.
    #[inline(always)]
    pub fn prepare<'a>(&'a mut self, problem: Problem, grid: Grid<'a>) -> Result<Prepared<'a>, Refusal> {
        if self.variant.buffers == Buffers::Fresh {
            self.clear();
        }
        let descriptor = self.within_limit(problem, grid)?;
        let search = engine(&mut self.engines, &self.variant, descriptor)?.load(grid)?;
        Ok(Prepared { search, grid, descriptor })
    }

    /// Validates a board and adds it to the problem's batch. The caller chooses `number` to identify the
    /// board's answer. Returns `false`, and does nothing, if no batch supports this board.
    ///
    /// The boards of a batch are solved together, which is faster than calling [`prepare`](Self::prepare) for
    /// each.
    #[inline(always)]
    pub fn push_to_batch(
        &mut self,
        problem: Problem,
        grid: &Grid<'_>,
        number: usize,
    ) -> Result<bool, Refusal> {
        let Some(build) = Descriptor::of(problem).batch.filter(|_| self.may_batch) else { return Ok(false) };
        self.batches[problem as usize].get_or_insert_with(|| build(&self.variant)).push(grid, number)
    }

    /// Finishes all batches and returns their answers, in any order. Boards that have no path are left out.
    pub fn finish_batches(&mut self) -> impl Iterator<Item = Solved> {
        self.batches.iter_mut().flatten().flat_map(|batch| batch.finish())
    }

    /// Frees all engines and buffers.
    #[cold]
    pub fn clear(&mut self) {
        *self = Self { descriptors: self.descriptors, ..Self::new(self.variant) };
    }

    /// Solves the board, and appends one shortest path to `path`, start first, if there is one.
    pub fn solve_with_path(
        &mut self,
        problem: Problem,
        grid: Grid<'_>,
        path: &mut Vec<Cell>,
    ) -> Result<Option<u32>, Refusal> {
        self.solve_with_path_logged(problem, grid, &mut SearchLog::default(), path)
    }

    /// Like [`solve_with_path`](Self::solve_with_path), but also records the search in `log`.
    pub fn solve_with_path_logged(
        &mut self,
        problem: Problem,
        grid: Grid<'_>,
        log: &mut SearchLog,
        path: &mut Vec<Cell>,
    ) -> Result<Option<u32>, Refusal> {
        let first = path.len();
        let moves = self.prepare(problem, grid)?.trace(log, path);
        if moves.is_some() && path.len() == first {
            self.find_path(problem, grid, path);
        }
        // Derive the answer from the path's length instead of returning `moves`. The two can differ if a
        // memory-mapped file changed before the path finder read the board.
        Ok(path[first..].len().checked_sub(1).map(|moves| moves as u32))
    }

    /// Runs the problem's simple [path finder](PathFinder) on a valid board, and appends the path to `path`
    /// if there is one.
    pub fn find_path(&mut self, problem: Problem, grid: Grid<'_>, path: &mut Vec<Cell>) {
        self.finders[problem as usize]
            .get_or_insert_with(Descriptor::of(problem).path_finder)
            .find(grid, path);
    }

    /// Returns the `Fields` that computes distance fields for `problem`. Fails if the board is too large.
    pub fn fields(&mut self, problem: Problem, grid: Grid<'_>) -> Result<&mut Fields, Refusal> {
        let descriptor = self.within_limit(problem, grid)?;
        Ok(self.fields[problem as usize]
            .get_or_insert_with(|| Box::new(Fields::new(descriptor, &self.variant))))
    }

    /// Returns an upper bound on the bytes that a new `Scratch` allocates to solve this board as `problem`.
    pub fn footprint(&mut self, problem: Problem, grid: Grid<'_>, with_path: bool) -> Result<usize, Refusal> {
        let descriptor = self.within_limit(problem, grid)?;
        let engine = engine(&mut self.engines, &self.variant, descriptor)?;
        let rows = grid.rows();
        let cols = grid.cols();
        let finder = ((rows + 2) * (cols + 2)).saturating_mul(descriptor.path_bytes_per_cell);
        let path = if with_path { finder.saturating_add(engine.trail_footprint(rows, cols)) } else { 0 };
        Ok(engine.footprint(rows, cols).saturating_add(path))
    }

    /// Returns the number of bytes that the engines and path finders currently have allocated.
    pub fn bytes(&self) -> usize {
        let engines = self.engines.iter().flatten().map(|engine| engine.bytes());
        let finders = self.finders.iter().flatten().map(|finder| finder.bytes());
        engines.chain(finders).sum()
    }

    /// Returns the problem's descriptor, or `Refusal::TooLarge` if the board has too many cells. The engines
    /// rely on this check, because their narrow integer types are only wide enough for boards within the
    /// limit.
    #[inline]
    fn within_limit(&self, problem: Problem, grid: Grid<'_>) -> Result<&'static Descriptor, Refusal> {
        Some(self.descriptors[problem as usize])
            .filter(|it| grid.area() <= it.max_cells)
            .ok_or(Refusal::TooLarge)
    }
}

#[inline]
fn engine<'a>(
    engines: &'a mut [Option<Box<dyn Engine>>],
    variant: &Variant,
    descriptor: &Descriptor,
) -> Result<&'a mut dyn Engine, Refusal> {
    match &mut engines[descriptor.problem as usize] {
        Some(engine) => Ok(engine.as_mut()),
        unbuilt => Ok(unbuilt.insert(build(variant, descriptor)?).as_mut()),
    }
}

#[cold]
fn build(variant: &Variant, descriptor: &Descriptor) -> Result<Box<dyn Engine>, Refusal> {
    let Some(kind) = descriptor.engine(variant.engine) else {
        let owner = PROBLEMS.into_iter().find(|descriptor| descriptor.engine(variant.engine).is_some());
        return Err(Refusal::TakesOnly(owner.map_or("no boards", |owner| owner.plural)));
    };
    Ok((kind.build)(variant))
}
