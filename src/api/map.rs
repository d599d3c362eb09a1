//! `Map`, the public API for many searches on one board. The board's cells, without a start or goal, are
//! stored in a `Terrain`.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use gridrush_engines::{Cell, Descriptor, Ends, Problem, Queries, Refusal, Scratch, Terrain};
use self_cell::{MutBorrow, self_cell};

use super::flat;
use crate::Error;
use crate::headroom::{self, Headroom};
use crate::input::{Cause, Fault, NeededEnds, diagnose_rows, read_map};

/// A board without a fixed start and goal. It is prepared once, and can then be searched between any number
/// of pairs of cells.
///
/// The map's [`Problem`] determines the moves: queen moves, king moves, or for a maze single steps along rows
/// and columns. A map may have up to [`MAX_CELLS`](Self::MAX_CELLS) cells, except that a maze with keys or
/// doors has the same limit as [an ordinary board](crate::Solver::max_cells).
///
/// To search from several threads, give each thread a clone. Clones share the cells, but each has its own
/// scratch memory.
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
    /// This mutex is never locked, since all access is through `get_mut`. It only makes `Map` `Sync`, so that
    /// other threads can clone the map.
    searches: Mutex<Searches>,
}

/// The state for each kind of query: move counts, paths and distance fields. Each is created on first use.
#[derive(Default)]
struct Searches {
    pairs: Option<PairSearch>,
    paths: Option<Paths>,
    fields: Option<Scratch>,
}

/// The state for path queries. The engines can retrace a path only between the start and goal that are marked
/// on the board, so each query marks its start and goal on a private copy of the terrain.
struct Paths {
    terrain: Terrain,
    scratch: Scratch,
    path: Vec<Cell>,
}

self_cell!(
    /// The terrain loaded into an engine, ready to answer queries for the moves between two cells.
    struct PairSearch {
        owner: (Arc<Terrain>, MutBorrow<Scratch>),
        #[not_covariant]
        dependent: Queries,
    }
);

/// The `expect` message for calls that cannot fail: the `auto` engine accepts every valid board within the
/// size limit, and a terrain with at least two floor cells is such a board.
const ALWAYS_TAKEN: &str = "a terrain is a valid board";

/// With at least this many goals, `moves_to_each` computes one distance field, which is then faster than a
/// separate search for each goal.
const GOALS_PER_FIELD: usize = 16;

impl Map {
    /// The maximum number of cells in a map without keys and doors.
    pub const MAX_CELLS: usize = gridrush_engines::MAX_CELLS;

    /// Creates a map from `cells`, which holds rows of `cols` characters of the problem's alphabet in
    /// row-major order. Any starts and goals count as floor. A maze may have keys and doors.
    ///
    /// # Errors
    /// [`Error::Input`] for an invalid character or size, and [`Error::Memory`] if there is not enough memory
    /// to copy the cells.
    pub fn from_cells(problem: Problem, cells: &[u8], cols: usize) -> Result<Self, Error> {
        let size = (Self::rows_of(problem, cells.len(), cols)?, cols);
        let terrain = Terrain::from_grid(problem, flat::checked_grid(cells, cols)?);
        let explain = |_| flat::error(diagnose_rows(cells.chunks(cols), size, problem, NeededEnds::Any));
        terrain.map(Self::of).map_err(explain)
    }

    /// Creates a map that has a wall wherever `walls` is true. `walls` holds rows of `cols` cells in
    /// row-major order.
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
        Ok(Self::of(
            Terrain::from_walls(problem, size, walls.iter().copied()).expect("the size has been checked"),
        ))
    }

    /// Reads a map from a Moving AI `.map` file, which may be compressed with gzip or zstd. Trees and water
    /// count as walls.
    ///
    /// # Errors
    /// [`Error::Open`] if the file cannot be opened, and [`Error::Input`] if it is malformed or too large.
    pub fn load(problem: Problem, path: impl AsRef<Path>) -> Result<Self, Error> {
        read_map(path.as_ref(), problem, Descriptor::of(problem).max_map_cells()).map(Self::of)
    }

    fn rows_of(problem: Problem, cells: usize, cols: usize) -> Result<usize, Error> {
        let most = Descriptor::of(problem).max_map_cells();
        let too_large = || (cells > most).then(|| Fault::of_line(0, "", Cause::MapTooLarge { most }));
        match flat::shape_fault(cells, cols).or_else(too_large) {
            Some(fault) => Err(flat::error(fault)),
            None => headroom::ask_allocator(cells).map(|()| cells / cols).map_err(flat::no_memory),
        }
    }

    fn of(terrain: Terrain) -> Self {
        Self { terrain: Arc::new(terrain), searches: Mutex::default() }
    }

    /// The problem that determines which moves are allowed on this map.
    pub fn problem(&self) -> Problem {
        self.terrain.problem()
    }

    /// The map's height.
    pub fn rows(&self) -> usize {
        self.terrain.size().0
    }

    /// The map's width.
    pub fn cols(&self) -> usize {
        self.terrain.size().1
    }

    /// Whether `cell` can be a start or a goal: it is on the map, and is not a wall, key or door.
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.terrain.is_floor(cell)
    }

    /// Returns the fewest moves from `start` to `goal`, or `None` if there is no path or either cell [is not
    /// floor](Self::is_floor).
    ///
    /// # Errors
    /// [`Error::Memory`] if the system refuses the memory that the first search may need.
    pub fn moves(&mut self, start: Cell, goal: Cell) -> Result<Option<u32>, Error> {
        self.terrain.judge(start, goal).moves(|| {
            let pairs = match &mut self.searches.get_mut().unwrap_or_else(PoisonError::into_inner).pairs {
                Some(pairs) => pairs,
                none => none.insert(PairSearch::of(self.terrain.clone())?),
            };
            Ok(pairs.with_dependent_mut(|_, queries| queries.moves(start, goal)).expect(ALWAYS_TAKEN))
        })
    }

    /// Returns the result of [`moves`](Self::moves) from `start` to each of the `goals`. If there are many
    /// goals, it computes one distance field instead of searching for each goal.
    ///
    /// # Errors
    /// [`Error::Memory`] if the system refuses the memory for the result or the search.
    pub fn moves_to_each(&mut self, start: Cell, goals: &[Cell]) -> Result<Vec<Option<u32>>, Error> {
        let mut moves = headroom::room_for(goals.len()).map_err(flat::no_memory)?;
        let field = (goals.len() >= GOALS_PER_FIELD).then(|| self.distances(start)).transpose()?;
        for &goal in goals {
            moves.push(match &field {
                Some(field) if self.is_floor(goal) => {
                    u32::try_from(field[goal.row * self.cols() + goal.col]).ok()
                }
                _ => self.moves(start, goal)?,
            });
        }
        Ok(moves)
    }

    /// Returns one shortest path, start first, or `None` whenever [`moves`](Self::moves) returns `None`. A
    /// queen's path lists only the cells where she stops, not those that she passes over.
    ///
    /// ```
    /// use gridrush::{Cell, Map, Problem};
    ///
    /// let cells = b".X.\
    ///               X.X";
    /// let mut map = Map::from_cells(Problem::King, cells, 3)?;
    /// let path = map.path(Cell::new(0, 0), Cell::new(0, 2))?;
    /// assert_eq!(path, Some(&[Cell::new(0, 0), Cell::new(1, 1), Cell::new(0, 2)][..]));
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Memory`] if the system refuses the memory that the first search may need.
    pub fn path(&mut self, start: Cell, goal: Cell) -> Result<Option<&[Cell]>, Error> {
        let Paths { terrain, scratch, path } =
            match &mut self.searches.get_mut().unwrap_or_else(PoisonError::into_inner).paths {
                Some(paths) => paths,
                none => none.insert(Paths::of(&self.terrain)?),
            };
        path.clear();
        match terrain.judge(start, goal) {
            Ends::Blocked => {}
            Ends::Equal => path.push(start),
            Ends::Apart => {
                scratch
                    .solve_with_path(terrain.problem(), terrain.with_ends(start, goal), path)
                    .expect(ALWAYS_TAKEN);
            }
        }
        Ok(Some(&path[..]).filter(|path| !path.is_empty()))
    }

    /// Returns the fewest moves from `source` to each cell, in row-major order. Walls and unreachable cells
    /// get a distance of -1. If `source` [is not floor](Self::is_floor), every distance is -1.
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

    /// Like [`distances`](Self::distances), but writes the result to the caller's slice.
    ///
    /// # Errors
    /// [`Error::Memory`] if the system refuses the memory that the search may need.
    ///
    /// # Panics
    /// Panics if `distances.len()` differs from the number of cells.
    pub fn distances_into(&mut self, source: Cell, distances: &mut [i32]) -> Result<(), Error> {
        self.nearest_into(&[source], distances)
    }

    /// Returns the fewest moves to each cell from whichever of the `sources` is nearest, using a single
    /// search. Sources that are not floor cells are ignored.
    ///
    /// ```
    /// use gridrush::{Cell, Map, Problem};
    ///
    /// let mut map = Map::from_cells(Problem::Maze, b"......#.", 8)?;
    /// assert_eq!(map.nearest(&[Cell::new(0, 0), Cell::new(0, 5)])?, [0, 1, 2, 2, 1, 0, -1, -1]);
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`distances`](Self::distances).
    pub fn nearest(&mut self, sources: &[Cell]) -> Result<Vec<i32>, Error> {
        let mut distances = flat::field(self.terrain.grid().area())?;
        self.nearest_into(sources, &mut distances).map(|()| distances)
    }

    /// Like [`nearest`](Self::nearest), but writes the result to the caller's slice.
    ///
    /// # Errors
    /// As for [`distances_into`](Self::distances_into).
    ///
    /// # Panics
    /// Panics if `distances.len()` differs from the number of cells.
    pub fn nearest_into(&mut self, sources: &[Cell], distances: &mut [i32]) -> Result<(), Error> {
        let terrain = &self.terrain;
        let problem = terrain.problem();
        let grid = terrain.grid();
        let mut on_floor = headroom::room_for(sources.len()).map_err(flat::no_memory)?;
        on_floor.extend(sources.iter().copied().filter(|&source| terrain.is_floor(source)));
        let scratch = match &mut self.searches.get_mut().unwrap_or_else(PoisonError::into_inner).fields {
            Some(scratch) => scratch,
            none => none.insert(scratch_for(terrain, |scratch| {
                Ok(scratch.fields(problem, grid)?.forward_footprint(grid))
            })?),
        };
        let fields = scratch.fields(problem, grid).expect(ALWAYS_TAKEN);
        fields.distances_from(grid, &on_floor, distances).expect(ALWAYS_TAKEN);
        Ok(())
    }
}

/// Creates a `Scratch` for `terrain`. Fails if the system refuses the memory that the searches may need, as
/// estimated by `footprint`.
fn scratch_for(
    terrain: &Terrain,
    footprint: impl FnOnce(&mut Scratch) -> Result<usize, Refusal>,
) -> Result<Scratch, Error> {
    let mut scratch = Scratch::for_terrain(terrain);
    Headroom::default().check(terrain.grid(), || footprint(&mut scratch)).map_err(flat::no_memory)?;
    Ok(scratch)
}

impl PairSearch {
    fn of(terrain: Arc<Terrain>) -> Result<Self, Error> {
        let problem = terrain.problem();
        let scratch = scratch_for(&terrain, |scratch| scratch.footprint(problem, terrain.grid(), false))?;
        Ok(Self::new((terrain, MutBorrow::new(scratch)), |(terrain, scratch)| {
            scratch.borrow_mut().prepare(problem, terrain.grid()).expect(ALWAYS_TAKEN).for_queries()
        }))
    }
}

impl Paths {
    fn of(terrain: &Terrain) -> Result<Self, Error> {
        let grid = terrain.grid();
        let scratch = scratch_for(terrain, |scratch| {
            Ok(grid.area() + scratch.footprint(terrain.problem(), grid, true)?)
        })?;
        Ok(Self { terrain: terrain.clone(), scratch, path: Vec::new() })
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
