use std::fmt;

use gridrush_engines::{Cell, Grid, Recogniser, Scratch, Variant};

use crate::Error;
use crate::input::{InputError, diagnose_rows};

/// Solves boards that are held in memory, one at a time.
///
/// A solver keeps its scratch memory, so reuse one for many boards. The problem is recognised from the
/// cells.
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
    scratch: Scratch,
    recogniser: Recogniser,
    cells: Vec<u8>,
    path: Vec<Cell>,
}

impl Solver {
    /// A solver for the best instruction set that this CPU has.
    pub fn new() -> Self {
        Self {
            scratch: Scratch::new(Variant::default()),
            recogniser: Recogniser::new(None),
            cells: Vec::new(),
            path: Vec::new(),
        }
    }

    /// The fewest moves on the board with these rows, or `None` if there is no path.
    ///
    /// # Errors
    /// [`Error::Input`] if the rows are no valid board. Its line is the row, from 1.
    pub fn solve(&mut self, rows: &[impl AsRef<[u8]>]) -> Result<Option<u32>, Error> {
        self.search(rows, false)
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
        Ok(self.search(rows, true)?.map(|_| &self.path[..]))
    }

    fn search(&mut self, rows: &[impl AsRef<[u8]>], with_path: bool) -> Result<Option<u32>, Error> {
        let cols = rows.first().map_or(0, |row| row.as_ref().len());
        self.path.clear();
        self.cells.clear();
        rows.iter().for_each(|row| self.cells.extend_from_slice(row.as_ref()));
        let even = rows.iter().all(|row| row.as_ref().len() == cols);
        let grid = Grid::new(&self.cells, rows.len(), cols, cols).filter(|_| even);
        let solve = |grid| {
            self.recogniser.find(grid, |problem| match with_path {
                true => self.scratch.solve_with_path(problem, grid, &mut self.path),
                false => Ok(self.scratch.prepare(problem, grid)?.solve()),
            })
        };
        match grid.map(solve).and_then(Result::ok) {
            Some(moves) => Ok(moves),
            None => {
                let fault = diagnose_rows(&rows.iter().map(AsRef::as_ref).collect::<Vec<_>>());
                Err(Error::Input(InputError { file: "<board>".into(), case: None, fault }.into()))
            }
        }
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
