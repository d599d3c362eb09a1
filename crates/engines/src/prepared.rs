//! A board that has been checked and loaded, and the searches that can be run on it.

use crate::engine::Search;
use crate::{Cell, Descriptor, Grid, Refusal, SearchLog, Tile};

/// A board that has been validated and loaded into an engine, ready to be searched.
pub struct Prepared<'a> {
    pub(crate) search: &'a mut dyn Search,
    pub(crate) grid: Grid<'a>,
    pub(crate) descriptor: &'static Descriptor,
}

impl<'a> Prepared<'a> {
    /// The fewest moves from the board's own start to its own goal, or `None` if there is no path.
    #[inline]
    pub fn solve(self) -> Option<u32> {
        self.solve_logged(&mut SearchLog::default())
    }

    /// Like [`solve`](Self::solve), but also records the search in `log`.
    #[inline]
    pub fn solve_logged(self, log: &mut SearchLog) -> Option<u32> {
        self.search.run(self.grid, log, None)
    }

    /// Like [`solve_logged`](Self::solve_logged), but also appends a shortest path to `path`. The path is the
    /// same on every instruction set. Some search methods do not record enough to retrace the path. If one of
    /// those finds the answer, nothing is appended.
    #[inline]
    pub fn trace(self, log: &mut SearchLog, path: &mut Vec<Cell>) -> Option<u32> {
        self.search.run(self.grid, log, Some(path))
    }

    /// Converts the board into `Queries`, which can be searched for any number of start and goal pairs.
    pub fn for_queries(self) -> Queries<'a> {
        Queries(self)
    }
}

/// A prepared board that can be searched any number of times, each time with a new start and goal. The start
/// and goals that are marked on the board count as floor.
///
/// ```
/// use gridrush_engines::{Board, Cell, Problem, Scratch, Variant};
///
/// let board = Board::drawn("S..X
///                           XX.X
///                           F..X");
/// let mut scratch = Scratch::new(Variant::default());
/// let mut queries = scratch.prepare(Problem::Queen, board.grid())?.for_queries();
/// assert_eq!(queries.moves(Cell::new(0, 2), Cell::new(2, 2))?, Some(1));
/// assert_eq!(queries.moves(Cell::new(0, 1), Cell::new(2, 1))?, Some(2));
/// # Ok::<(), gridrush_engines::Refusal>(())
/// ```
pub struct Queries<'a>(Prepared<'a>);

impl Queries<'_> {
    /// Returns the fewest moves from `start` to `goal`, or `None` if there is no path or either cell is not
    /// floor.
    pub fn moves(&mut self, start: Cell, goal: Cell) -> Result<Option<u32>, Refusal> {
        self.moves_logged(start, goal, &mut SearchLog::default())
    }

    /// Like [`moves`](Self::moves), but also records the search in `log`.
    pub fn moves_logged(
        &mut self,
        start: Cell,
        goal: Cell,
        log: &mut SearchLog,
    ) -> Result<Option<u32>, Refusal> {
        if !(self.is_floor(start) && self.is_floor(goal)) {
            return Ok(None);
        }
        if start == goal {
            return Ok(Some(0));
        }
        self.0.search.set_ends(start, goal)?;
        Ok(self.0.search.run(self.0.grid, log, None))
    }

    fn is_floor(&self, cell: Cell) -> bool {
        let tile = self.0.grid.get(cell).and_then(self.0.descriptor.tile_of);
        matches!(tile, Some(Tile::Floor | Tile::Start | Tile::Goal))
    }
}
