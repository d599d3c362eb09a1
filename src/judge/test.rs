//! The type of a generated test, and helpers shared by the queen and maze test generators.

use gridrush_engines::{Board, Cell, Descriptor, Problem, Scratch, Variant};

use crate::Generator;

/// One test of a test set, which becomes one input file.
#[derive(Debug)]
pub struct GeneratedTest {
    pub purpose: &'static str,
    pub boards: Vec<Board>,
}

impl GeneratedTest {
    pub fn new(purpose: &'static str, boards: impl IntoIterator<Item = Board>) -> Self {
        Self { purpose, boards: boards.into_iter().collect() }
    }

    pub fn input(&self, problem: Problem) -> Vec<u8> {
        let mut text = Vec::new();
        if Descriptor::of(problem).has_count_line {
            text.extend(format!("{}\n", self.boards.len()).bytes());
        }
        self.boards.iter().for_each(|board| board.write_case(&mut text));
        text
    }

    pub fn answers(&self, problem: Problem) -> String {
        let mut scratch = Scratch::new(Variant::default());
        let answers = self.boards.iter().map(|board| solve(&mut scratch, problem, board));
        answers.map(|moves| format!("{}\n", moves.map_or(-1, i64::from))).collect()
    }

    /// Describes the test's size, as in "5x8" or "30 cases of up to 5x8".
    pub fn size(&self) -> String {
        let rows = self.boards.iter().map(Board::rows).max().unwrap_or(0);
        let cols = self.boards.iter().map(Board::cols).max().unwrap_or(0);
        match self.boards.len() {
            1 => format!("{rows}x{cols}"),
            cases => format!("{cases} cases of up to {rows}x{cols}"),
        }
    }
}

pub fn solve(scratch: &mut Scratch, problem: Problem, board: &Board) -> Option<u32> {
    scratch.prepare(problem, board.grid()).expect("a test's board is valid").solve()
}

/// Returns a generator for `family`. Its boards have the given `sides` (rows and columns), or the family's
/// default size for `None`.
pub fn generator(family: &str, seed: u64, sides: Option<[usize; 2]>) -> Generator {
    let generator = Generator::new(family, seed).expect("the family exists");
    match sides {
        Some([rows, cols]) => generator.with_sides(rows, cols).expect("the family fills these sides"),
        None => generator,
    }
}

/// The number of ways to rotate and reflect a board. Orientations `2 * k` and `2 * k + 1` differ by a
/// rotation of 180 degrees.
pub const ORIENTATIONS: usize = 8;

pub fn oriented(board: &Board, orientation: usize) -> Board {
    let mut result = board.clone();
    if orientation & 4 != 0 {
        result = Board::filled(board.cols(), board.rows(), 0);
        board.grid().cells().for_each(|(cell, byte)| result[Cell::new(cell.col, cell.row)] = byte);
    }
    let cols = result.cols();
    if orientation & 2 != 0 {
        result.cells_mut().chunks_mut(cols).for_each(<[u8]>::reverse);
    }
    if orientation & 1 != 0 {
        result.cells_mut().reverse();
    }
    result
}
