//! Bit sets of the cells in a *square*, which is a 32x32 tile of the board.
//!
//! Each row is one 32-bit SIMD lane. One vector holds the even rows and another holds the odd rows, so half
//! of the vertical moves need no shuffle.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::Cell;
use crate::grid::vectors::{Vectors, each};

/// The width and height of a square, in cells.
pub const SIDE: usize = 32;

/// A bit set of one square's cells, held in SIMD registers.
pub type Cells<S> = Vectors<u32x16<S>, 2>;

/// A bit set of one square's cells, stored in memory. Its methods take board coordinates, and reduce them
/// modulo [`SIDE`].
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Bits([[u32; SIDE / 2]; 2]);

impl Bits {
    #[inline(always)]
    pub fn of<S: Simd>(cells: Cells<S>) -> Self {
        Self([cells[0].to_array(), cells[1].to_array()])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Cells<S> {
        Vectors([u32x16::load_array_ref(simd, &self.0[0]), u32x16::load_array_ref(simd, &self.0[1])])
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> u32 {
        self.0[row % 2][row % SIDE / 2]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut u32 {
        &mut self.0[row % 2][row % SIDE / 2]
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.row(cell.row) >> (cell.col % SIDE) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, cell: Cell) {
        *self.row_mut(cell.row) |= 1 << (cell.col % SIDE);
    }
}

/// Returns `cells` together with every cell of the same square that is one row above or below a set cell.
/// `above` and `below` are the sets of the two vertically adjacent squares, whose edge rows spread into this
/// one.
#[inline(always)]
pub fn spread_vertically<S: Simd>(above: Cells<S>, cells: Cells<S>, below: Cells<S>) -> Cells<S> {
    let both = cells[0] | cells[1];
    Vectors([both | above[1].slide::<15>(cells[1]), both | cells[0].slide::<1>(below[0])])
}

/// Returns every cell of a square that is one column left or right of a cell in `cells`. `left` and `right`
/// are the sets of the two horizontally adjacent squares, whose edge columns spread into this one.
#[inline(always)]
pub fn move_sideways<S: Simd>(left: Cells<S>, cells: Cells<S>, right: Cells<S>) -> Cells<S> {
    each!(cells, |i| (cells[i] << 1 | left[i] >> 31) | (cells[i] >> 1 | right[i] << 31))
}
