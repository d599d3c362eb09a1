use std::fmt;

use crate::batch::Error;
use crate::grid::{Cell, Grid};
use crate::input::{InputError, diagnose_rows};
use crate::solver::{Extras, Scratch, Variant};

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
    cells: Vec<u8>,
    path: Vec<Cell>,
}

impl Solver {
    /// A solver for the best instruction set that this CPU has.
    pub fn new() -> Self {
        Self { scratch: Scratch::new(Variant::default()), cells: Vec::new(), path: Vec::new() }
    }

    /// The fewest moves on the board with these rows, or `None` if there is no way.
    ///
    /// # Errors
    /// [`Error::Input`] if the rows are no valid board. Its line is the row, from 1.
    pub fn solve(&mut self, rows: &[impl AsRef<[u8]>]) -> Result<Option<u32>, Error> {
        self.search(rows, false)
    }

    /// One shortest path, start first, or `None` if there is no way. A queen's path holds the cells where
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
        let extras = Extras { path: with_path.then_some(&mut self.path), loaded_at: None };
        match grid.and_then(|grid| self.scratch.solve(grid, None, extras).ok()) {
            Some(solution) => Ok(solution.moves),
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
