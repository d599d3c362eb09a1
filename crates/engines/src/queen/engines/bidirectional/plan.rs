//! The forms in which a board of some size is laid out.

use super::super::blocks::Tiling;
use super::super::rays::Stamps;
use crate::Limits;

/// How a board is stored, which is also the method that searches it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Blocks,
    Rays,
}

#[derive(Clone, Copy, Default)]
pub struct SearchPlan {
    pub rows: usize,
    pub cols: usize,
    /// The form into which the board is parsed.
    pub first: Form,
    /// The distance between rows in the form of the rays, or `None` if that form would pass its limit.
    pub ray_stride: Option<usize>,
    /// Whether the form of the blocks is within its limit.
    pub fits_blocks: bool,
}

impl SearchPlan {
    pub fn new(rows: usize, cols: usize, first: Form, limits: &Limits) -> Self {
        Self {
            rows,
            cols,
            first,
            ray_stride: Stamps::stride_for(rows, cols, limits.ray_cells),
            // The limit counts blocks of 8 rows at every height, so that all layouts take the same boards.
            fits_blocks: Tiling::<1>::of(rows, cols).blocks <= limits.blocks,
        }
    }

    pub fn tiling<const V: usize>(&self) -> Tiling<V> {
        Tiling::of(self.rows, self.cols)
    }

    pub fn area(&self) -> usize {
        self.rows * self.cols
    }
}
