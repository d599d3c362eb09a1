use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use gridrush_engines::{Board, Cell, Descriptor, Problem, Queries, Scratch, Terrain, Variant};
use self_cell::{MutBorrow, self_cell};

use super::flat;
use crate::Error;
use crate::headroom::{self, Headroom};
use crate::input::diagnose_rows;

/// A board without ends, which is prepared once and then searched between any number of pairs.
///
/// As [`Problem::Queen`] it is crossed in queen moves, and as [`Problem::Maze`] one cell at a time. A clone shares the cells
/// and has scratch of its own, so give each thread one.
///
/// ```
/// use gridrush::{Cell, Map, Problem};
///
/// let cells = b".#..\
///               .#..\
///               ....";
/// let (left, right, wall) = (Cell::new(0, 0), Cell::new(0, 2), Cell::new(0, 1));
/// let mut walker = Map::from_cells(Problem::Maze, cells, 4)?;
/// assert_eq!(walker.moves(left, right)?, Some(6));
/// assert_eq!(walker.moves(left, left)?, Some(0));
/// assert_eq!(walker.moves(left, wall)?, None);
/// assert_eq!(Map::from_cells(Problem::Queen, cells, 4)?.moves(left, right)?, Some(3));
/// # Ok::<(), gridrush::Error>(())
/// ```
pub struct Map {
    terrain: Arc<Terrain>,
    /// This is never locked. The mutex only lets other threads clone the map.
    searches: Mutex<Searches>,
}

/// Each part is made when it is first needed.
#[derive(Default)]
struct Searches {
    pairs: Option<Pairs>,
    fields: Option<(Scratch, Headroom)>,
}

self_cell!(
    /// The terrain as an engine has loaded it.
    struct Pairs {
        owner: (Arc<Terrain>, MutBorrow<Scratch>),
        #[not_covariant]
        dependent: Queries,
    }
);

/// `auto` takes every valid board within the limit, and a terrain with two floor cells is one.
const ALWAYS_TAKEN: &str = "a terrain is a valid board";

impl Map {
    /// The map whose rows of `cols` cells lie end to end, in the problem's alphabet. Any starts and goals count as floor.
    /// A maze may have keys and doors.
    ///
    /// # Errors
    /// [`Error::Input`] for a stray character or a wrong size, and [`Error::Memory`] if there is no room for a copy.
    pub fn from_cells(problem: Problem, cells: &[u8], cols: usize) -> Result<Self, Error> {
        let size = (Self::rows_of(problem, cells.len(), cols)?, cols);
        let terrain = flat::grid(cells, cols).and_then(|grid| Terrain::from_grid(problem, grid).ok());
        terrain
            .map(Self::of)
            .ok_or_else(|| flat::error(diagnose_rows(cells.chunks(cols), size, problem, false)))
    }

    /// The map that has a wall wherever `walls` is true, in rows of `cols` cells.
    ///
    /// ```
    /// use gridrush::{Cell, Map, Problem};
    ///
    /// let walls = [false, true,  false,
    ///              false, false, false];
    /// let mut map = Map::from_walls(Problem::Queen, &walls, 3)?;
    /// assert_eq!(map.moves(Cell::new(0, 0), Cell::new(0, 2))?, Some(2));
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`from_cells`](Self::from_cells).
    pub fn from_walls(problem: Problem, walls: &[bool], cols: usize) -> Result<Self, Error> {
        let size = (Self::rows_of(problem, walls.len(), cols)?, cols);
        Terrain::from_walls(problem, size, walls.iter().copied())
            .map(Self::of)
            .map_err(|_| flat::error(flat::too_large(problem)))
    }

    fn rows_of(problem: Problem, cells: usize, cols: usize) -> Result<usize, Error> {
        let too_large = || (cells > Descriptor::of(problem).max_cells).then(|| flat::too_large(problem));
        match flat::shape_fault(cells, cols).or_else(too_large) {
            Some(fault) => Err(flat::error(fault)),
            None => headroom::ask_allocator(cells).map(|()| cells / cols).map_err(flat::no_memory),
        }
    }

    fn of(terrain: Terrain) -> Self {
        Self { terrain: Arc::new(terrain), searches: Mutex::default() }
    }

    /// The problem whose moves are made on it.
    pub fn problem(&self) -> Problem {
        self.terrain.problem()
    }

    /// Its height.
    pub fn rows(&self) -> usize {
        self.terrain.size().0
    }

    /// Its width.
    pub fn cols(&self) -> usize {
        self.terrain.size().1
    }

    /// Whether a cell can be an end: it is on the map, and no wall, key or door.
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.terrain.is_floor(cell)
    }

    /// The fewest moves from `start` to `goal`, or `None` if there is no path or one of them [is no floor](Self::is_floor).
    ///
    /// # Errors
    /// [`Error::Memory`] if the system refuses the memory that the first search may need.
    pub fn moves(&mut self, start: Cell, goal: Cell) -> Result<Option<u32>, Error> {
        self.terrain.judge(start, goal).moves(|| {
            let pairs = match &mut self.searches.get_mut().unwrap_or_else(PoisonError::into_inner).pairs {
                Some(pairs) => pairs,
                none => none.insert(Pairs::of(self.terrain.clone())?),
            };
            Ok(pairs.with_dependent_mut(|_, queries| queries.moves(start, goal)).expect(ALWAYS_TAKEN))
        })
    }

    /// The fewest moves from `source` to each cell, in reading order. A wall has -1, and so has a cell without a path. If the
    /// source [is no floor](Self::is_floor), all have.
    ///
    /// ```
    /// use gridrush::{Cell, Map, Problem};
    ///
    /// let cells = b"..#.\
    ///               #..#";
    /// let distances = Map::from_cells(Problem::Maze, cells, 4)?.distances(Cell::new(0, 0))?;
    /// assert_eq!(distances, [ 0, 1, -1, -1,
    ///                        -1, 2,  3, -1]);
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Memory`] if the system refuses the memory for the result or the search.
    pub fn distances(&mut self, source: Cell) -> Result<Vec<i32>, Error> {
        let mut distances = flat::field(self.terrain.grid().area())?;
        self.distances_into(source, &mut distances).map(|()| distances)
    }

    /// Writes the [`distances`](Self::distances) from `source`.
    ///
    /// # Errors
    /// [`Error::Memory`] if the system refuses the memory that the search may need.
    ///
    /// # Panics
    /// Unless there are as many distances as cells.
    pub fn distances_into(&mut self, source: Cell, distances: &mut [i32]) -> Result<(), Error> {
        let (terrain, grid) = (&self.terrain, self.terrain.grid());
        assert_eq!(distances.len(), grid.area(), "there is one distance for each cell");
        if !terrain.is_floor(source) {
            distances.fill(-1);
            return Ok(());
        }
        let fields = &mut self.searches.get_mut().unwrap_or_else(PoisonError::into_inner).fields;
        let (scratch, headroom) =
            fields.get_or_insert_with(|| (Scratch::new(Variant::default()), Headroom::default()));
        headroom.check(grid, || scratch.field_footprint(terrain.problem(), grid)).map_err(flat::no_memory)?;
        // The source may be the only floor cell, and then the terrain has no start of its own yet.
        let lone = (!terrain.has_ends()).then(|| terrain.picture(source, source));
        if scratch
            .distances(terrain.problem(), lone.as_ref().map_or(grid, Board::grid), Some(source), distances)
            .is_err()
        {
            // A queen board is refused without a finish, and there is nowhere to put one.
            distances.fill(-1);
            distances[source.row * grid.cols() + source.col] = 0;
        }
        Ok(())
    }
}

impl Pairs {
    fn of(terrain: Arc<Terrain>) -> Result<Self, Error> {
        let (mut scratch, problem) = (Scratch::new(Variant::default()), terrain.problem());
        Headroom::default()
            .check(terrain.grid(), || scratch.footprint(problem, terrain.grid(), false))
            .map_err(flat::no_memory)?;
        Ok(Self::new((terrain, MutBorrow::new(scratch)), |(terrain, scratch)| {
            scratch.borrow_mut().prepare(problem, terrain.grid()).expect(ALWAYS_TAKEN).for_queries()
        }))
    }
}

impl Clone for Map {
    fn clone(&self) -> Self {
        Self { terrain: self.terrain.clone(), searches: Mutex::default() }
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Map");
        fields
            .field("problem", &self.problem())
            .field("rows", &self.rows())
            .field("cols", &self.cols())
            .finish_non_exhaustive()
    }
}
