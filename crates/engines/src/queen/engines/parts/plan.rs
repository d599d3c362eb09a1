//! Which of blocks and rays a board of some size may be laid out in, and which comes first.

use super::blocks::Tiling;
use super::rays::Stamps;
use crate::Limits;

/// A search starts in blocks if they take up at most this many times the board's cells, padding included, and
/// if the board is more than half a block wide.
const PADDING_TO_START: usize = 5;
/// It goes over to blocks only if they take up at most this many times the cells, or are few.
const PADDING_TO_CHANGE: usize = 16;
const FEW_BLOCKS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    Blocks,
    Rays,
    /// Takes whichever is cheaper, within the budget.
    Adaptive,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Blocks,
    Rays,
}

/// The forms that a board of some size may take.
#[derive(Clone, Copy)]
pub struct Plan {
    pub size: (usize, usize),
    pub first: Form,
    pub blocks: Option<Tiling>,
    pub ray_stride: Option<usize>,
}

impl Plan {
    /// Gives `None` if the board is too large for a form that the strategy needs.
    pub fn new(strategy: Strategy, limits: &Limits, rows: usize, cols: usize) -> Option<Self> {
        let blocks = Some(Tiling::of(rows, cols)).filter(|tiling| tiling.blocks <= limits.blocks);
        let ray_stride = Stamps::stride_for(rows, cols, limits.ray_cells);
        let within = |tiling: &Tiling, padding: usize| tiling.cells() / padding <= rows * cols;
        let (first, blocks, ray_stride) = match strategy {
            Strategy::Blocks => (Form::Blocks, Some(blocks?), None),
            Strategy::Rays => (Form::Rays, None, Some(ray_stride?)),
            Strategy::Adaptive => {
                let blocks = blocks.filter(|it| within(it, PADDING_TO_CHANGE) || it.blocks <= FEW_BLOCKS);
                let is_full = cols > 32 && blocks.is_some_and(|it| within(&it, PADDING_TO_START));
                (if is_full { Form::Blocks } else { Form::Rays }, blocks, Some(ray_stride?))
            }
        };
        Some(Self { size: (rows, cols), first, blocks, ray_stride })
    }
}
