use std::fmt;

use gridrush_engines::{
    Cell, Grid, PROBLEMS, Problem, Recogniser, Refusal, Scratch, Variant, likeliest_problem,
};

use super::flat;
use crate::Error;
use crate::headroom::Headroom;
use crate::input::diagnose_rows;

/// Solves boards that are held in memory.
///
/// A solver keeps its scratch memory, so reuse one for many boards. The problem is recognised from the
/// cells, unless the solver is one [`for_problem`](Self::for_problem).
///
/// ```
/// let mut solver = gridrush::Solver::new();
/// assert_eq!(solver.solve(&["S.X", ".X.", "X.F"])?, Some(3));
/// assert_eq!(solver.solve(&["a.0A1"])?, Some(6));
/// assert_eq!(solver.solve(&["0A1"])?, None);
/// assert!(solver.solve(&["S?F"]).is_err());
/// # Ok::<(), gridrush::Error>(())
/// ```
pub struct Solver {
    engines: Engines,
    /// A copy of rows that do not lie end to end.
    cells: Vec<u8>,
    path: Vec<Cell>,
    /// One for each submitted board. Those of the boards that wait in a batch are not filled in yet.
    answers: Vec<Option<u32>>,
}

struct Engines {
    scratch: Scratch,
    problem: Option<Problem>,
    recogniser: Recogniser,
    headroom: Headroom,
}

impl Solver {
    /// A solver for the best instruction set that this CPU has.
    pub fn new() -> Self {
        Self::of(None)
    }

    /// A solver that holds every board to one problem's rules.
    ///
    /// ```
    /// use gridrush::{Problem, Solver};
    ///
    /// let mut solver = Solver::for_problem(Problem::Maze);
    /// assert_eq!(solver.solve(&["0#1",
    ///                           "..."])?, Some(4));
    /// assert!(solver.solve(&["S#F",
    ///                        "..."]).is_err());
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    pub fn for_problem(problem: Problem) -> Self {
        Self::of(Some(problem))
    }

    fn of(problem: Option<Problem>) -> Self {
        let (scratch, recogniser) = (Scratch::new(Variant::default()), Recogniser::new(problem));
        let engines = Engines { scratch, problem, recogniser, headroom: Headroom::default() };
        Self { engines, cells: Vec::new(), path: Vec::new(), answers: Vec::new() }
    }

    /// The fewest moves on the board with these rows, or `None` if there is no path.
    ///
    /// # Errors
    /// [`Error::Input`] if the rows are no valid board. Its line is the row, from 1.
    pub fn solve(&mut self, rows: &[impl AsRef<[u8]>]) -> Result<Option<u32>, Error> {
        let grid = self.engines.join(rows, &mut self.cells)?;
        self.engines.run(grid, |scratch, problem| Ok(scratch.prepare(problem, grid)?.solve()))
    }

    /// One shortest path, start first, or `None` if there is none. A queen's path holds the cells where
    /// she stops.
    ///
    /// ```
    /// use gridrush::{Cell, Solver};
    ///
    /// let mut solver = Solver::new();
    /// let path = solver.path(&["S.X", "XXF"])?;
    /// assert_eq!(path, Some(&[Cell::new(0, 0), Cell::new(0, 1), Cell::new(1, 2)][..]));
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn path(&mut self, rows: &[impl AsRef<[u8]>]) -> Result<Option<&[Cell]>, Error> {
        let grid = self.engines.join(rows, &mut self.cells)?;
        self.engines.path(grid, &mut self.path)
    }

    /// The fewest moves from the start to each cell, in reading order. A wall has -1, and so has a cell without a path.
    ///
    /// In a maze it is the first arrival that counts, with whatever keys, and the walker may go on past an exit.
    ///
    /// ```
    /// let distances = gridrush::Solver::new().distances(&["a.0A1",
    ///                                                     "##B#."])?;
    /// assert_eq!(distances, [ 2,  1,  0,  5, 6,
    ///                        -1, -1, -1, -1, 7]);
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve_flat`](Self::solve_flat).
    pub fn distances(&mut self, rows: &[impl AsRef<[u8]>]) -> Result<Vec<i32>, Error> {
        let grid = self.engines.join(rows, &mut self.cells)?;
        let mut distances = flat::field(grid.area())?;
        self.engines.distances(grid, &mut distances).map(|()| distances)
    }

    /// The fewest moves on a board whose rows of `cols` cells lie end to end. They are read where they are.
    ///
    /// ```
    /// let cells = b"S..X\
    ///               XX.X\
    ///               F..X";
    /// assert_eq!(gridrush::Solver::new().solve_flat(cells, 4)?, Some(3));
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Input`] if the cells are no valid board, and [`Error::Memory`] if the system refuses the memory that the
    /// search may need.
    pub fn solve_flat(&mut self, cells: &[u8], cols: usize) -> Result<Option<u32>, Error> {
        let grid = rows_of(cells, cols)?;
        self.engines.check_memory(grid, |scratch, problem| scratch.footprint(problem, grid, false))?;
        self.engines.run(grid, |scratch, problem| Ok(scratch.prepare(problem, grid)?.solve()))
    }

    /// Checks a board as [`solve_flat`](Self::solve_flat) takes it, and keeps its answer for [`take_answers`](Self::take_answers).
    ///
    /// Small queen boards are then solved many at a time, which is faster than one by one.
    ///
    /// ```
    /// let mut solver = gridrush::Solver::new();
    /// for cells in [b"S.F", b"0.1", b"SXF"] {
    ///     solver.submit_flat(cells, 3)?;
    /// }
    /// assert_eq!(Vec::from_iter(solver.take_answers()), [Some(1), Some(2), None]);
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve_flat`](Self::solve_flat). Such a board gets no answer, and the earlier boards keep theirs.
    pub fn submit_flat(&mut self, cells: &[u8], cols: usize) -> Result<(), Error> {
        let grid = rows_of(cells, cols)?;
        let number = self.answers.len();
        self.engines.check_memory(grid, |scratch, problem| scratch.footprint(problem, grid, false))?;
        let moves = self.engines.run(grid, |scratch, problem| {
            match scratch.push_to_batch(problem, &grid, number)? {
                true => Ok(None),
                false => Ok(scratch.prepare(problem, grid)?.solve()),
            }
        })?;
        self.answers.push(moves);
        Ok(())
    }

    /// The fewest moves of the boards [submitted](Self::submit_flat) since the last call, in their order.
    pub fn take_answers(&mut self) -> impl ExactSizeIterator<Item = Option<u32>> {
        self.engines
            .scratch
            .finish_batches()
            .for_each(|solved| self.answers[solved.number] = Some(solved.moves));
        self.answers.drain(..)
    }

    /// Does as [`path`](Self::path), for a board as [`solve_flat`](Self::solve_flat) takes it.
    ///
    /// ```
    /// use gridrush::{Cell, Solver};
    ///
    /// let cells = b"0#\
    ///               .1";
    /// assert_eq!(Solver::new().path_flat(cells, 2)?, Some(&[Cell::new(0, 0), Cell::new(1, 0), Cell::new(1, 1)][..]));
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve_flat`](Self::solve_flat).
    pub fn path_flat(&mut self, cells: &[u8], cols: usize) -> Result<Option<&[Cell]>, Error> {
        let grid = rows_of(cells, cols)?;
        self.engines.check_memory(grid, |scratch, problem| scratch.footprint(problem, grid, true))?;
        self.engines.path(grid, &mut self.path)
    }

    /// Writes the [`distances`](Self::distances) of a board as [`solve_flat`](Self::solve_flat) takes it.
    ///
    /// ```
    /// let cells = b"S.X\
    ///               XXF";
    /// let mut distances = [0; 6];
    /// gridrush::Solver::new().distances_flat(cells, 3, &mut distances)?;
    /// assert_eq!(distances, [ 0,  1, -1,
    ///                        -1, -1,  2]);
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve_flat`](Self::solve_flat).
    ///
    /// # Panics
    /// Unless there are as many distances as cells.
    pub fn distances_flat(&mut self, cells: &[u8], cols: usize, distances: &mut [i32]) -> Result<(), Error> {
        self.engines.distances(rows_of(cells, cols)?, distances)
    }
}

#[inline]
fn rows_of(cells: &[u8], cols: usize) -> Result<Grid<'_>, Error> {
    flat::grid(cells, cols)
        .ok_or_else(|| flat::error(flat::shape_fault(cells.len(), cols).expect("there is no grid")))
}

impl Engines {
    /// Copies rows of one length into `cells`.
    fn join<'a>(&self, rows: &[impl AsRef<[u8]>], cells: &'a mut Vec<u8>) -> Result<Grid<'a>, Error> {
        let cols = rows.first().map_or(0, |row| row.as_ref().len());
        cells.clear();
        rows.iter().for_each(|row| cells.extend_from_slice(row.as_ref()));
        let grid = Grid::new(cells, rows.len(), cols, cols)
            .filter(|_| rows.iter().all(|row| row.as_ref().len() == cols));
        grid.ok_or_else(|| self.explain(rows.iter().map(AsRef::as_ref), (rows.len(), cols)))
    }

    fn path<'a>(&mut self, grid: Grid<'_>, path: &'a mut Vec<Cell>) -> Result<Option<&'a [Cell]>, Error> {
        path.clear();
        Ok(self
            .run(grid, |scratch, problem| scratch.solve_with_path(problem, grid, path))?
            .map(|_| &path[..]))
    }

    fn distances(&mut self, grid: Grid<'_>, distances: &mut [i32]) -> Result<(), Error> {
        self.check_memory(grid, |scratch, problem| scratch.field_footprint(problem, grid))?;
        self.run(grid, |scratch, problem| scratch.distances(problem, grid, None, distances).map(drop))
    }

    /// Any problem may be tried on the board, so it asks for the most that one of them needs.
    #[inline]
    fn check_memory(
        &mut self,
        grid: Grid<'_>,
        footprint: impl Fn(&mut Scratch, Problem) -> Result<usize, Refusal>,
    ) -> Result<(), Error> {
        let Self { scratch, problem, headroom, .. } = self;
        let candidates =
            PROBLEMS.into_iter().map(|it| it.problem).filter(|&it| problem.is_none_or(|forced| forced == it));
        headroom
            .check(grid, || {
                Ok(candidates.filter_map(|problem| footprint(scratch, problem).ok()).max().unwrap_or(0))
            })
            .map_err(flat::no_memory)
    }

    #[inline]
    fn run<T>(
        &mut self,
        grid: Grid<'_>,
        mut search: impl FnMut(&mut Scratch, Problem) -> Result<T, Refusal>,
    ) -> Result<T, Error> {
        let found = self.recogniser.find(grid, |problem| search(&mut self.scratch, problem));
        found.map_err(|_| self.explain((0..grid.rows()).map(|row| grid.row(row)), (grid.rows(), grid.cols())))
    }

    #[cold]
    fn explain<'a>(&self, rows: impl Iterator<Item = &'a [u8]> + Clone, size: (usize, usize)) -> Error {
        let problem = self.problem.unwrap_or_else(|| likeliest_problem(rows.clone()));
        flat::error(diagnose_rows(rows, size, problem, true))
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
