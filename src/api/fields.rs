//! The methods of [`Solver`] that compute distance fields and best moves.

use gridrush_engines::{Grid, KEY_SETS};

use super::recognising::Recognising;
use super::{Solver, flat};
use crate::Error;
use crate::input::NeededEnds;

/// Selects the sets of held keys for which distances to the goal are computed. Each key set gets its own
/// distance field. On a cell that contains a key, that key always counts as held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeySets {
    /// One field, for a walker who holds no keys.
    Empty,
    /// 64 consecutive fields, one for each subset of the six keys. A field's index is the bit mask of the
    /// held keys, from bit 0 for `a` to bit 5 for `f`.
    All,
}

impl KeySets {
    /// The number of fields.
    pub fn count(self) -> usize {
        match self {
            Self::Empty => 1,
            Self::All => KEY_SETS,
        }
    }
}

impl Solver {
    /// Returns the fewest moves from the start to each cell, in row-major order. Walls and unreachable cells
    /// get a distance of -1.
    ///
    /// The board does not need a goal. In a maze, a cell's distance is that of the earliest arrival with any
    /// set of keys, and paths may continue through an exit.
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

    /// Like [`distances`](Self::distances), but takes the board as a flat slice, as
    /// [`solve_flat`](Self::solve_flat) does, and writes the result to `distances`.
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
    /// Panics if `distances.len()` differs from the number of cells.
    pub fn distances_flat(&mut self, cells: &[u8], cols: usize, distances: &mut [i32]) -> Result<(), Error> {
        self.engines.distances(flat::checked_grid(cells, cols)?, distances)
    }

    /// Writes the fewest moves from each cell to a goal (the cost-to-go) to `distances`. The board does not
    /// need a start.
    ///
    /// The distance is -1 for a wall, for a door whose key is not held, and for a cell with no path to a
    /// goal.
    ///
    /// ```
    /// use gridrush::{KeySets, Solver};
    ///
    /// let mut distances = [0; 64 * 4];
    /// Solver::new().distances_to_goal_flat(b"a.A1", 4, KeySets::All, &mut distances)?;
    /// assert_eq!(distances[..4], [3, 4, -1, 0]);
    /// // Field 1 is for someone who holds the key `a`.
    /// assert_eq!(distances[4..8], [3, 2, 1, 0]);
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve_flat`](Self::solve_flat).
    ///
    /// # Panics
    /// Panics unless `distances` has exactly one element for each combination of cell and key set.
    pub fn distances_to_goal_flat(
        &mut self,
        cells: &[u8],
        cols: usize,
        key_sets: KeySets,
        distances: &mut [i32],
    ) -> Result<(), Error> {
        let grid = self.grid_for_goal(cells, cols, key_sets, distances.len())?;
        self.engines.run(grid, NeededEnds::Goal, |scratch, problem| {
            scratch.fields(problem, grid)?.distances_to_goal(grid, distances)
        })
    }

    /// For each cell, writes to `moves` a bit mask of the directions in which a shortest path to a goal
    /// begins. Bit `i` stands for [`DIRECTIONS`](crate::DIRECTIONS)`[i]`.
    ///
    /// The mask is zero at a goal, and wherever [`distances_to_goal_flat`](Self::distances_to_goal_flat)
    /// reports a distance of -1.
    ///
    /// ```
    /// use gridrush::{KeySets, Solver};
    ///
    /// const EAST: u8 = 1 << 2;
    /// const SOUTH: u8 = 1 << 4;
    /// let cells = b"..\
    ///               .1";
    /// let mut moves = [0; 4];
    /// Solver::new().best_moves_flat(cells, 2, KeySets::Empty, &mut moves)?;
    /// assert_eq!(moves, [EAST | SOUTH, SOUTH,
    ///                    EAST,         0]);
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve_flat`](Self::solve_flat).
    ///
    /// # Panics
    /// Panics unless `moves` has exactly one byte for each combination of cell and key set.
    pub fn best_moves_flat(
        &mut self,
        cells: &[u8],
        cols: usize,
        key_sets: KeySets,
        moves: &mut [u8],
    ) -> Result<(), Error> {
        let grid = self.grid_for_goal(cells, cols, key_sets, moves.len())?;
        self.engines.run(grid, NeededEnds::Goal, |scratch, problem| {
            scratch.fields(problem, grid)?.best_moves(grid, moves)
        })
    }

    /// Returns the board as a `Grid`, after checking its shape and that there is enough memory to compute
    /// distances to the goal. `results` is the length of the caller's output slice, and a wrong length
    /// panics.
    fn grid_for_goal<'a>(
        &mut self,
        cells: &'a [u8],
        cols: usize,
        key_sets: KeySets,
        results: usize,
    ) -> Result<Grid<'a>, Error> {
        let grid = flat::checked_grid(cells, cols)?;
        assert_eq!(results, key_sets.count() * grid.area(), "there is one result for each cell and key set");
        self.engines.check_memory(grid, |scratch, problem| {
            Ok(scratch.fields(problem, grid)?.backward_footprint(grid))
        })?;
        Ok(grid)
    }
}

impl Recognising {
    fn distances(&mut self, grid: Grid<'_>, distances: &mut [i32]) -> Result<(), Error> {
        self.check_memory(grid, |scratch, problem| {
            Ok(scratch.fields(problem, grid)?.forward_footprint(grid))
        })?;
        self.run(grid, NeededEnds::Start, |scratch, problem| {
            scratch.fields(problem, grid)?.distances_from_start(grid, distances).map(drop)
        })
    }
}
