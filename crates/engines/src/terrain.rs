//! `Terrain`, a map without a fixed start and goal. The caller chooses those two cells, the *ends*, for each
//! search.

use crate::{Board, Cell, Descriptor, Grid, Problem, Refusal, Tile};

/// A map of walls and floor, and possibly keys and doors, whose start and goal are chosen later.
///
/// The engines load only boards that have a start and a goal, so the terrain marks two of its floor cells as
/// placeholders for them.
#[derive(Clone, Debug)]
pub struct Terrain {
    descriptor: &'static Descriptor,
    board: Board,
    /// The cells currently marked as the start and the goal, or `None` if there are fewer than two floor
    /// cells.
    ends: Option<[Cell; 2]>,
}

/// Classifies a start and a goal on a terrain, to decide whether a search is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ends {
    /// The start or the goal is not a floor cell, so there is no path.
    Blocked,
    Equal,
    /// The start and the goal are two different floor cells, so a search is needed.
    Apart,
}

impl Ends {
    /// Returns the fewest moves. Calls `search` only for `Apart`, since the other answers are already known.
    pub fn moves<E>(self, search: impl FnOnce() -> Result<Option<u32>, E>) -> Result<Option<u32>, E> {
        match self {
            Self::Blocked => Ok(None),
            Self::Equal => Ok(Some(0)),
            Self::Apart => search(),
        }
    }
}

impl Terrain {
    /// Builds a terrain from one flag per cell in row-major order, where `true` is a wall. If `walls` ends
    /// early, the remaining cells are walls. Panics if `rows` or `cols` is zero.
    pub fn from_walls(
        problem: Problem,
        (rows, cols): (usize, usize),
        walls: impl IntoIterator<Item = bool>,
    ) -> Result<Self, Refusal> {
        let descriptor = rules_for(problem, rows.saturating_mul(cols))?;
        let [floor, wall] = [Tile::Floor, Tile::Wall].map(descriptor.spelling_of);
        let mut board = Board::filled(rows, cols, wall);
        for (cell, is_wall) in board.cells_mut().iter_mut().zip(walls) {
            *cell = if is_wall { wall } else { floor };
        }
        Ok(Self::of(descriptor, board))
    }

    /// Builds a terrain from a grid in the problem's alphabet. Any starts and goals in the grid become floor.
    pub fn from_grid(problem: Problem, grid: Grid<'_>) -> Result<Self, Refusal> {
        let descriptor = rules_for(problem, grid.area())?;
        let without_ends = |tile| if matches!(tile, Tile::Start | Tile::Goal) { Tile::Floor } else { tile };
        let spellings: [_; 256] = std::array::from_fn(|byte| {
            (descriptor.tile_of)(byte as u8).map(without_ends).map(descriptor.spelling_of)
        });
        let mut board = Board::from(grid);
        for cell in board.cells_mut() {
            *cell = spellings[usize::from(*cell)].ok_or(Refusal::BreaksRules)?;
        }
        let floor = (descriptor.spelling_of)(Tile::Floor);
        let is_large = grid.area() > Descriptor::of(problem).max_cells;
        if is_large && board.cells_mut().iter().any(|&cell| cell != floor && cell != descriptor.walls[0]) {
            return Err(Refusal::TooLarge);
        }
        Ok(Self::of(descriptor, board))
    }

    fn of(descriptor: &'static Descriptor, mut board: Board) -> Self {
        let cols = board.cols();
        let mut floor = memchr::memchr_iter((descriptor.spelling_of)(Tile::Floor), board.cells_mut())
            .map(|index| Cell::new(index / cols, index % cols));
        let ends = floor.next().zip(floor.next());
        let mut terrain = Self { descriptor, board, ends: None };
        ends.inspect(|&(start, goal)| _ = terrain.with_ends(start, goal));
        terrain
    }

    pub(crate) fn descriptor(&self) -> &'static Descriptor {
        self.descriptor
    }

    pub fn problem(&self) -> Problem {
        self.descriptor.problem
    }

    /// Returns the number of rows and the number of columns.
    pub fn size(&self) -> (usize, usize) {
        (self.board.rows(), self.board.cols())
    }

    /// Whether `cell` is a floor cell on the map, and so can be a start or a goal.
    pub fn is_floor(&self, cell: Cell) -> bool {
        let tile = self.board.grid().get(cell).and_then(self.descriptor.tile_of);
        matches!(tile, Some(Tile::Floor | Tile::Start | Tile::Goal))
    }

    pub fn judge(&self, start: Cell, goal: Cell) -> Ends {
        match self.is_floor(start) && self.is_floor(goal) {
            false => Ends::Blocked,
            true if start == goal => Ends::Equal,
            true => Ends::Apart,
        }
    }

    /// Returns the terrain as a board. The board is valid if the terrain has at least two floor cells.
    pub fn grid(&self) -> Grid<'_> {
        self.board.grid()
    }

    /// Moves the start and goal marks to these cells, and returns the board. The cells must be two different
    /// floor cells ([apart](Ends::Apart)).
    pub fn with_ends(&mut self, start: Cell, goal: Cell) -> Grid<'_> {
        debug_assert_eq!(self.judge(start, goal), Ends::Apart);
        let [floor, marks @ ..] = [Tile::Floor, Tile::Start, Tile::Goal].map(self.descriptor.spelling_of);
        self.ends.replace([start, goal]).into_iter().flatten().for_each(|end| self.board[end] = floor);
        [self.board[start], self.board[goal]] = marks;
        self.board.grid()
    }

    /// Returns a copy of the board for display, with `start` and `goal` marked if they are floor cells. If
    /// they are the same cell, it shows the start.
    pub fn picture(&self, start: Cell, goal: Cell) -> Board {
        let mut board = self.board.clone();
        let spell = self.descriptor.spelling_of;
        self.ends.into_iter().flatten().for_each(|end| board[end] = spell(Tile::Floor));
        for (end, tile) in [(goal, Tile::Goal), (start, Tile::Start)] {
            if self.is_floor(end) {
                board[end] = spell(tile);
            }
        }
        board
    }
}

/// Returns the problem's descriptor if it allows `cells` cells, and otherwise the descriptor for its [large
/// maps](Descriptor::large_map). Fails if neither allows that many.
fn rules_for(problem: Problem, cells: usize) -> Result<&'static Descriptor, Refusal> {
    let descriptor = Descriptor::of(problem);
    let mut candidates = std::iter::once(descriptor).chain(descriptor.large_map.map(|large| large()));
    candidates.find(|candidate| cells <= candidate.max_cells).ok_or(Refusal::TooLarge)
}
