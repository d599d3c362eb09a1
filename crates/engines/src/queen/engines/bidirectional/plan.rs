//! Determines which board representations (`Blocks` or `Rays`) the queen's bidirectional search can use for a
//! board of a given size. `Blocks` stores the board as bit masks, and `Rays` stores one byte per cell.

use super::super::blocks::Tiling;
use super::super::rays::Stamps;
use crate::Limits;

/// The representation in which a board is stored. It also determines the search method, since each method has
/// its own representation.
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
    /// The representation into which the board is first parsed.
    pub first: Form,
    /// The row stride of the `Rays` representation, or `None` if the board exceeds that representation's size
    /// limit.
    pub ray_stride: Option<usize>,
    /// Whether the board is within the size limit of the `Blocks` representation.
    pub fits_blocks: bool,
}

impl SearchPlan {
    pub fn new(rows: usize, cols: usize, first: Form, limits: &Limits) -> Self {
        Self {
            rows,
            cols,
            first,
            ray_stride: Stamps::stride_for(rows, cols, limits.ray_cells),
            // Count blocks of 8x64 cells even if the search uses taller blocks, so that every block height
            // accepts the same boards.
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
