//! Random boards, and random changes to them.

use gridrush_engines::family::{BoardSpec, CaseRng, families};
use gridrush_engines::{Board, Cell, Descriptor, Tile};

/// The range of board sizes to try. `auto` makes no performance promise below `FEWEST_CELLS`. Boards above
/// `MOST_CELLS` take longer to try, and the fixed costs of `auto` matter less on them.
const FEWEST_CELLS: usize = 10_000;
const MOST_CELLS: usize = 60_000;

pub struct Mutator {
    descriptor: &'static Descriptor,
    rng: CaseRng,
    wall: u8,
    /// The characters that a mutation may place: a wall, floor, and every other character that may occur any
    /// number of times on a board.
    items: Vec<u8>,
}

impl Mutator {
    pub fn new(descriptor: &'static Descriptor, seed: u64) -> Self {
        let wall = (0..=255).find(|&byte| (descriptor.tile_of)(byte) == Some(Tile::Wall)).expect("a wall");
        let mut mutator = Self { descriptor, rng: CaseRng::new(seed, 0), wall, items: vec![wall, b'.'] };
        let is_item =
            |&byte: &u8| !matches!((descriptor.tile_of)(byte), None | Some(Tile::Wall | Tile::Floor));
        let items: Vec<u8> = (0..=255).filter(is_item).filter(|&byte| !mutator.is_unique(byte)).collect();
        mutator.items.extend(items);
        mutator
    }

    fn is_unique(&self, byte: u8) -> bool {
        self.descriptor.unique.iter().any(|unique| unique.spellings.contains(&byte))
    }

    /// Returns a random number from 1 to `most`, with each order of magnitude about equally likely.
    fn length(&mut self, most: usize) -> usize {
        let bits = self.rng.within(0..=most.ilog2() as usize);
        self.rng.within(1 << bits..=2 << bits).min(most)
    }

    pub fn random_board(&mut self) -> Board {
        let area = self.rng.within(FEWEST_CELLS..=MOST_CELLS / 2);
        let side = area.isqrt() + 1 - self.length(area.isqrt());
        let other = area.div_ceil(side);
        if self.rng.one_in(2) { self.of_any_family(side, other) } else { self.of_any_family(other, side) }
    }

    fn of_any_family(&mut self, rows: usize, cols: usize) -> Board {
        // Match families by their wall characters, so that the king, which has the same boards as the queen,
        // uses the queen's families.
        let families = families().filter(|(owner, _)| owner.walls == self.descriptor.walls).map(|it| it.1);
        let fitting: Vec<_> = families.filter(|it| it.smallest.0 <= rows && it.smallest.1 <= cols).collect();
        let spec = BoardSpec { rows, cols: cols.max(2), walls: self.rng.below(600) };
        (self.rng.pick(&fitting).build)(spec, &mut self.rng)
    }

    fn any_cell(&mut self, board: &Board) -> Cell {
        Cell::new(self.rng.below(board.rows()), self.rng.below(board.cols()))
    }

    pub fn mutate(&mut self, board: &Board) -> Board {
        let rows = board.rows();
        let cols = board.cols();
        let ends: Vec<Cell> = board.grid().cells().filter(|it| self.is_unique(it.1)).map(|it| it.0).collect();
        let end = self.rng.pick(&ends);
        let anywhere = self.any_cell(board);
        let size = (self.length(rows), self.length(cols));
        // Pick a position near the start or the goal, because the cells there have the most influence on a
        // search.
        let near = Cell::new(
            end.row.saturating_sub(self.rng.below(size.0 + 1)),
            end.col.saturating_sub(self.rng.below(size.1 + 1)),
        );
        let corner = self.rng.pick(&[near, anywhere]);
        let mut mutant = board.clone();
        match self.rng.below(10) {
            0 => (mutant[end], mutant[anywhere]) = (board[anywhere], board[end]),
            1 | 2 => {
                let item = self.rng.pick(&self.items);
                let row = self.rng.below(size.0);
                let col = self.rng.below(size.1);
                self.paint(&mut mutant, Cell::new(corner.row + row, corner.col + col), (1, 1), |_, _| item);
            }
            3 => {
                let fill = self.rng.pick(&[self.wall, b'.']);
                self.paint(&mut mutant, corner, size, |_, _| fill);
            }
            4 => {
                let pattern = self.of_any_family(size.0, size.1);
                self.paint(&mut mutant, corner, size, |row, col| pattern[Cell::new(row, col)]);
            }
            // Tile a rectangle with a small piece of the board. This creates the regular patterns on which
            // `textbook` does best.
            5..=7 => {
                let height = self.length(rows.min(12));
                let width = self.length(cols.min(12));
                let piece = |row, col| {
                    board[Cell::new((near.row + row % height) % rows, (near.col + col % width) % cols)]
                };
                self.paint(&mut mutant, corner, size, piece);
            }
            8 => mutant = self.redrawn(cols, rows, |row, col| board.grid().get(Cell::new(col, row))),
            _ => {
                let new_rows = self.rng.within(rows - rows / 3..=rows + rows / 3 + 1);
                let new_cols = self
                    .rng
                    .within(cols - cols / 3..=cols + cols / 3 + 1)
                    .min(MOST_CELLS / new_rows)
                    .max(FEWEST_CELLS.div_ceil(new_rows));
                mutant = self.redrawn(new_rows, new_cols, |row, col| board.grid().get(Cell::new(row, col)));
            }
        }
        mutant
    }

    /// Fills a rectangle, clipped to the board, with the characters that `with` returns. It never overwrites
    /// or adds a cell that must be unique, such as the start.
    fn paint(
        &self,
        board: &mut Board,
        corner: Cell,
        size: (usize, usize),
        with: impl Fn(usize, usize) -> u8,
    ) {
        for row in 0..size.0.min(board.rows().saturating_sub(corner.row)) {
            for col in 0..size.1.min(board.cols().saturating_sub(corner.col)) {
                let cell = &mut board[Cell::new(corner.row + row, corner.col + col)];
                let byte = with(row, col);
                if !self.is_unique(*cell) {
                    *cell = if self.is_unique(byte) { b'.' } else { byte };
                }
            }
        }
    }

    fn redrawn(&self, rows: usize, cols: usize, with: impl Fn(usize, usize) -> Option<u8>) -> Board {
        let mut board = Board::filled(rows, cols, self.wall);
        for (index, cell) in board.cells_mut().iter_mut().enumerate() {
            *cell = with(index / cols, index % cols).unwrap_or(self.wall);
        }
        board
    }
}
