//! Sets of cells in a square of 32x32.
//!
//! A row is one lane. The even rows are one vector and the odd rows another, so half of the vertical moves need no shuffle.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::Cell;
use crate::grid::vectors::{Vectors, each};

/// The rows and the columns of a square.
pub const SIDE: usize = 32;

/// A set in registers.
pub type Cells<S> = Vectors<u32x16<S>, 2>;

/// A set in memory. Its methods take a row or a column of the board modulo [`SIDE`].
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

/// A square's cells, and those one row up or down from them or from the cells of the squares above and below.
#[inline(always)]
pub fn spread_vertically<S: Simd>(above: Cells<S>, cells: Cells<S>, below: Cells<S>) -> Cells<S> {
    let both = cells[0] | cells[1];
    Vectors([both | above[1].slide::<15>(cells[1]), both | cells[0].slide::<1>(below[0])])
}

/// The cells that are one column left or right of a square's cells, or of the cells of the squares beside it.
#[inline(always)]
pub fn move_sideways<S: Simd>(left: Cells<S>, cells: Cells<S>, right: Cells<S>) -> Cells<S> {
    each!(cells, |i| (cells[i] << 1 | left[i] >> 31) | (cells[i] >> 1 | right[i] << 31))
}
