//! Checks and classifies 64 cells at once.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::grid::bits::ones;
use crate::{Cell, Grid, Refusal};

/// A bit for each of 64 bytes.
pub struct Scan {
    /// The cells that are no wall.
    pub open: u64,
    /// The cells that are neither wall nor free: the start, the finish, or something that is no cell.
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

/// How many strips of 64 columns hold a row and the wall after it.
#[inline(always)]
pub fn strips(cols: usize) -> usize {
    cols / 64 + 1
}

/// The two odd cells of a board as its start and its finish, if that is what they are.
#[inline(always)]
pub fn as_ends(grid: Grid<'_>, [one, other]: [Cell; 2]) -> Result<[Cell; 2], Refusal> {
    let first = grid.at(one) | 0x20;
    let second = grid.at(other) | 0x20;
    let start = usize::from(first != b's');
    let ends = [start, 1 - start].map(|end| [one, other][end]);
    ((first.min(second), first.max(second)) == (b'f', b's')).then_some(ends).ok_or(Refusal::BreaksRules)
}

/// The first two odd cells. A third makes the board invalid.
#[derive(Default)]
pub struct OddCells {
    cells: [Cell; 2],
    count: usize,
    is_ignoring: bool,
}

impl OddCells {
    /// Takes any number of odd cells and keeps none, for a board that has been checked already.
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

    /// The start and the finish, once the whole board has been scanned.
    pub fn finish(self, grid: Grid<'_>) -> Result<[Cell; 2], Refusal> {
        if self.count == 2 { as_ends(grid, self.cells) } else { Err(Refusal::BreaksRules) }
    }
}
