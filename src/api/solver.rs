use std::fmt;

use gridrush_engines::{Cell, Descriptor, Grid, MAX_CELLS, Problem};

use super::flat;
use super::recognising::Recognising;
use crate::Error;
use crate::input::NeededEnds;

/// Solves boards that are held in memory.
///
/// A solver keeps its scratch memory between calls, so reuse one solver for many boards. It detects each
/// board's problem from the cells, unless it was created with [`for_problem`](Self::for_problem).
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
    pub(super) engines: Recognising,
    /// A buffer into which a board that is passed as separate rows is copied, to make it contiguous.
    pub(super) cells: Vec<u8>,
    path: Vec<Cell>,
    /// One answer for each board passed to `submit_flat`. `None` means either that there is no path, or that
    /// the board is in a batch whose results `take_answers` has yet to collect.
    answers: Vec<Option<u32>>,
}

impl Solver {
    /// Creates a solver that uses the best SIMD instruction set that this CPU supports.
    pub fn new() -> Self {
        Self::of(None)
    }

    /// Creates a solver that applies the rules of `problem` to every board, instead of detecting the problem.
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
        Self { engines: Recognising::new(problem), cells: Vec::new(), path: Vec::new(), answers: Vec::new() }
    }

    /// Returns the maximum number of cells in a board of `problem`. For `None`, returns the largest limit of
    /// any problem.
    pub fn max_cells(problem: Option<Problem>) -> usize {
        problem.map_or(MAX_CELLS, |problem| Descriptor::of(problem).max_cells)
    }

    /// Returns a hint for the user if a board solved since the last call looks as if it was meant for a
    /// different problem than the one that was detected. A solver created with `for_problem` gives no hints.
    ///
    /// ```
    /// let mut solver = gridrush::Solver::new();
    /// solver.solve(&["S.#F"])?;
    /// assert!(solver.take_hint().is_some_and(|hint| hint.contains("queen moves")));
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    pub fn take_hint(&mut self) -> Option<&'static str> {
        self.engines.hint.take()
    }

    /// The fewest moves on the board with these rows, or `None` if there is no path.
    ///
    /// # Errors
    /// [`Error::Input`] if the rows are not a valid board. The error's line number is the row, counting
    /// from 1. [`Error::Memory`] if the system refuses the memory that the search may need.
    pub fn solve(&mut self, rows: &[impl AsRef<[u8]>]) -> Result<Option<u32>, Error> {
        let grid = self.engines.join(rows, &mut self.cells)?;
        self.engines.solve(grid)
    }

    /// Returns one shortest path, start first, or `None` if there is none. A queen's path lists only the
    /// cells where she stops, not those that she passes over.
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

    /// Returns the fewest moves on a board that is passed as a flat slice, or `None` if there is no path.
    /// `cells` holds rows of `cols` cells in row-major order, and is read in place.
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
    /// [`Error::Input`] if the cells are not a valid board, and [`Error::Memory`] if the system refuses the
    /// memory that the search may need.
    pub fn solve_flat(&mut self, cells: &[u8], cols: usize) -> Result<Option<u32>, Error> {
        self.engines.solve(flat::checked_grid(cells, cols)?)
    }

    /// Validates and submits a board in the format of [`solve_flat`](Self::solve_flat). Call
    /// [`take_answers`](Self::take_answers) to collect the answers of the submitted boards.
    ///
    /// Small queen boards that are submitted this way are solved in batches, which is faster than one at a
    /// time.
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
    /// As for [`solve_flat`](Self::solve_flat). A board that causes an error gets no answer. The answers of
    /// earlier boards are not affected.
    pub fn submit_flat(&mut self, cells: &[u8], cols: usize) -> Result<(), Error> {
        let grid = flat::checked_grid(cells, cols)?;
        let number = self.answers.len();
        self.engines.check_memory(grid, |scratch, problem| scratch.footprint(problem, grid, false))?;
        let moves = self.engines.run(grid, NeededEnds::Start, |scratch, problem| {
            match scratch.push_to_batch(problem, &grid, number)? {
                true => Ok(None),
                false => Ok(scratch.prepare(problem, grid)?.solve()),
            }
        })?;
        self.answers.push(moves);
        Ok(())
    }

    /// Returns the fewest moves for each board [submitted](Self::submit_flat) since the last call, in the
    /// order of submission.
    pub fn take_answers(&mut self) -> impl ExactSizeIterator<Item = Option<u32>> {
        self.engines
            .scratch
            .finish_batches()
            .for_each(|solved| self.answers[solved.number] = Some(solved.moves));
        self.answers.drain(..)
    }

    /// Like [`path`](Self::path), but takes the board as a flat slice, as [`solve_flat`](Self::solve_flat)
    /// does.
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
        self.engines.path(flat::checked_grid(cells, cols)?, &mut self.path)
    }
}

impl Recognising {
    fn solve(&mut self, grid: Grid<'_>) -> Result<Option<u32>, Error> {
        self.check_memory(grid, |scratch, problem| scratch.footprint(problem, grid, false))?;
        self.run(grid, NeededEnds::Start, |scratch, problem| Ok(scratch.prepare(problem, grid)?.solve()))
    }

    fn path<'a>(&mut self, grid: Grid<'_>, path: &'a mut Vec<Cell>) -> Result<Option<&'a [Cell]>, Error> {
        self.check_memory(grid, |scratch, problem| scratch.footprint(problem, grid, true))?;
        path.clear();
        let moves = self
            .run(grid, NeededEnds::Start, |scratch, problem| scratch.solve_with_path(problem, grid, path))?;
        Ok(moves.map(|_| &path[..]))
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
