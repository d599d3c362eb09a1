//! The distance fields and best moves of a [`Solver`].

use gridrush_engines::{Grid, KEY_SETS};

use super::recognising::Recognising;
use super::{Solver, flat};
use crate::Error;
use crate::input::NeededEnds;

/// The key sets for which a field to the goal is found. The key on a cell is always held there too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeySets {
    /// One field, for someone who holds no key.
    Empty,
    /// 64 fields, one after the other. In the number of a field, bit 0 is set if the key `a` is held, and bit 5 if `f` is.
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
    /// The fewest moves from the start to each cell, in reading order. A wall has -1, and so has a cell without a path.
    ///
    /// The board needs no goal. In a maze it is the first arrival that counts, with whatever keys, and the walker may go on past an exit.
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
        self.engines.distances(flat::checked_grid(cells, cols)?, distances)
    }

    /// Writes the fewest moves from each cell to a goal, which is the cost-to-go. The board needs no start.
    ///
    /// A wall has -1, and so have a door whose key is not held and a cell without a path.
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
    /// Unless there is one distance for each cell and key set.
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

    /// Writes the directions in which a shortest path to a goal starts. Bit `i` stands for [`DIRECTIONS`](crate::DIRECTIONS)`[i]`.
    ///
    /// No bit is set at a goal, or where [`distances_to_goal_flat`](Self::distances_to_goal_flat) gives -1.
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
    /// Unless there is one byte for each cell and key set.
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

    /// Checks the board's shape, the number of `results`, and that there is memory for a field to the goal.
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
