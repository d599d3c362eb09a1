//! Validates and classifies the text of a queen board, 64 cells at a time. A cell is called *odd* if it is
//! neither a wall nor `.`. A valid board has exactly two odd cells: the start and the finish.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::grid::bits::ones;
use crate::{Cell, Grid, Refusal};

/// The classification of 64 bytes of board text, as masks with one bit per byte.
pub struct Scan {
    /// The cells that are not walls.
    pub open: u64,
    /// The cells that are neither a wall nor `.`: the start, the finish, or an invalid character.
    pub odd: u64,
}

impl Scan {
    /// Bytes outside `on_board` count as walls.
    #[inline(always)]
    pub fn of<S: Simd>(bytes: u8x64<S>, on_board: u64) -> Self {
        let walls = is_wall(bytes).to_bitmask();
        let open = on_board & !walls;
        Self { open, odd: open & !bytes.simd_eq(b'.').to_bitmask() }
    }
}

#[inline(always)]
pub fn is_wall<S: Simd, Bytes: SimdInt<S, Element = u8>>(bytes: Bytes) -> Bytes::Mask {
    (bytes | 0x20).simd_eq(b'x') | bytes.simd_eq(b'#')
}

/// Returns the number of 64-column strips needed for a row of `cols` cells plus one wall cell after it.
#[inline(always)]
pub fn strips(cols: usize) -> usize {
    cols / 64 + 1
}

/// Checks that one of the two cells is the start and the other is the finish, and returns them in that order.
#[inline(always)]
pub fn as_ends(grid: Grid<'_>, [one, other]: [Cell; 2]) -> Result<[Cell; 2], Refusal> {
    let first = grid.at(one) | 0x20;
    let second = grid.at(other) | 0x20;
    let start = usize::from(first != b's');
    let ends = [start, 1 - start].map(|end| [one, other][end]);
    ((first.min(second), first.max(second)) == (b'f', b's')).then_some(ends).ok_or(Refusal::BreaksRules)
}

/// Collects the cells that are neither a wall nor `.` while a board is scanned. It holds up to two, because a
/// third makes the board invalid.
#[derive(Default)]
pub struct OddCells {
    cells: [Cell; 2],
    count: usize,
    is_ignoring: bool,
}

impl OddCells {
    /// Creates a collector whose `note` accepts any number of cells and stores none. Use it for a board that
    /// has already been validated.
    pub fn ignored() -> Self {
        Self { is_ignoring: true, ..Self::default() }
    }

    #[cold]
    #[inline(never)]
    pub fn note(&mut self, odd: u64, row: usize, strip: usize) -> Result<(), Refusal> {
        if self.is_ignoring {
            return Ok(());
        }
        ones(odd).try_for_each(|col| self.add(Cell::new(row, strip * 64 + col)))
    }

    pub fn add(&mut self, cell: Cell) -> Result<(), Refusal> {
        *self.cells.get_mut(self.count).ok_or(Refusal::BreaksRules)? = cell;
        self.count += 1;
        Ok(())
    }

    /// Returns the start and the finish, or an error if the collected cells are not exactly those two. Call
    /// this after scanning the whole board.
    pub fn finish(self, grid: Grid<'_>) -> Result<[Cell; 2], Refusal> {
        if self.count == 2 { as_ends(grid, self.cells) } else { Err(Refusal::BreaksRules) }
    }
}
