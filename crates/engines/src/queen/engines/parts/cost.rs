//! What each step of a queen's search costs, in the units of the [budget](crate::Budget).

use crate::{Budget, Grid};

/// `textbook` copies a board, checks it and clears its flags.
pub fn reading_work(grid: Grid<'_>) -> u64 {
    400 + 16 * grid.rows() as u64 + ((grid.rows() + 2) * (grid.cols() + 2)) as u64 * 7 / 8
}

/// `textbook` steps onto a cell and queues it.
const FIND: u64 = 12;
/// `textbook` takes a cell from the queue, and walks or skips the four lines through it.
const EXPAND: u64 = 36;

/// What `textbook` takes for a search that has queued so many cells, and has expanded so many of them.
#[inline(always)]
pub fn textbook(found: usize, expanded: usize) -> u64 {
    FIND * found as u64 + EXPAND * expanded as u64
}

/// The rays list a frontier cell's open neighbours.
pub const RAY_CELL: u64 = 17;
/// A ray goes one cell further.
pub const RAY_STEP: u64 = 17;
/// All of a level's rays go one cell further.
pub const RAY_ROUND: u64 = 20;
pub const RAY_LEVEL: u64 = 70;
/// A cell of a corridor that is followed without lists.
pub const SPRINT_CELL: u64 = 62;
/// A cell is stamped as one that the finish sees.
pub const LOOK_CELL: u64 = 3;
/// A frontier cell is sorted into its block.
pub const DENSITY_CELL: u64 = 40;
/// A frontier cell goes from one form to another.
pub const MOVE_CELL: u64 = 9;
/// The walk along the walls takes a step.
pub const CONTOUR_STEP: u64 = 22;
/// What the rays usually take for a cell, all in all.
pub const USUAL_RAY_CELL: u64 = 56;

/// What the blocks are held against. A CPU with faster vectors than AVX2's steps its rays faster by as much.
#[inline(always)]
pub fn ray_cell_beside_blocks(budget: &Budget) -> u64 {
    budget.vector_work(USUAL_RAY_CELL).min(USUAL_RAY_CELL)
}

// The rest is vector code, whose cost is given for AVX2.

/// A block takes part in a level.
pub const BLOCK: u64 = 340;
/// 64 cells of a row go from one form to another.
pub const CONVERT_STRIP: u64 = 24;
/// A change of form has to set the new one up.
pub const CHANGE: u64 = 300;
/// `pocket` makes one move on 8 rows.
pub const POCKET_VECTOR: u64 = 45;
