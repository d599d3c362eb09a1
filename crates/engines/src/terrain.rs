//! A map whose ends are chosen later.

use crate::{Board, Cell, Descriptor, Grid, Problem, Refusal, Tile};

/// The walls of a board, and any keys and doors. The engines load only boards with ends, so it keeps a pair of those on
/// two of its floor cells.
#[derive(Clone, Debug)]
pub struct Terrain {
    descriptor: &'static Descriptor,
    board: Board,
    /// There are none if it has fewer than two floor cells.
    ends: Option<[Cell; 2]>,
}

/// How a start and a goal stand on a terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ends {
    /// One of them is no floor cell, so there is no path.
    Blocked,
    Equal,
    /// They are two floor cells, and only a search can tell more.
    Apart,
}

impl Ends {
    /// The fewest moves, which take a `search` only if the ends are apart.
    pub fn moves<E>(self, search: impl FnOnce() -> Result<Option<u32>, E>) -> Result<Option<u32>, E> {
        match self {
            Self::Blocked => Ok(None),
            Self::Equal => Ok(Some(0)),
            Self::Apart => search(),
        }
    }
}

impl Terrain {
    /// Takes the cells in reading order. Those that are missing are walls. Panics if a side is zero.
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

    /// Takes cells of the problem's alphabet. Any starts and goals among them become floor.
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

    /// The rows and the columns.
    pub fn size(&self) -> (usize, usize) {
        (self.board.rows(), self.board.cols())
    }

    /// Whether a cell may be an end.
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

    /// The terrain as a board, which is valid if it has two floor cells.
    pub fn grid(&self) -> Grid<'_> {
        self.board.grid()
    }

    /// The board with these ends, which must be [apart](Ends::Apart).
    pub fn with_ends(&mut self, start: Cell, goal: Cell) -> Grid<'_> {
        debug_assert_eq!(self.judge(start, goal), Ends::Apart);
        let [floor, marks @ ..] = [Tile::Floor, Tile::Start, Tile::Goal].map(self.descriptor.spelling_of);
        self.ends.replace([start, goal]).into_iter().flatten().for_each(|end| self.board[end] = floor);
        [self.board[start], self.board[goal]] = marks;
        self.board.grid()
    }

    /// The board with these ends if they are floor, for looking at. The start covers a goal in the same place.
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

/// The problem's descriptor, or that of its [large maps](Descriptor::large_map) if there are too many cells for it.
fn rules_for(problem: Problem, cells: usize) -> Result<&'static Descriptor, Refusal> {
    let descriptor = Descriptor::of(problem);
    let mut candidates = std::iter::once(descriptor).chain(descriptor.large_map.map(|large| large()));
    candidates.find(|candidate| cells <= candidate.max_cells).ok_or(Refusal::TooLarge)
}
