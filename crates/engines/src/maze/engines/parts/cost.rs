//! What each step of a maze's search costs, in the units of the [budget](crate::Budget).

use crate::Grid;

/// `textbook` copies a board, checks it and clears its flags.
pub fn reading_work(grid: Grid<'_>) -> u64 {
    500 + 16 * grid.rows() as u64 + ((grid.rows() + 2) * (grid.cols() + 2)) as u64 * 3 / 2
}

/// `textbook` queues a state, and tries its four steps.
pub const STATE: u64 = 30;

/// `walk` does the same.
pub const WALK_STATE: u64 = 33;
/// `walk` takes a state over from the planes, and asks them about its neighbours.
pub const HAND_OVER: u64 = 66;
/// What `walk` usually takes for a state, with the branches that it mispredicts. The planes are held against this.
pub const USUAL_WALK_STATE: u64 = 60;
/// `walk` jumps along a corridor, and passes one of its cells.
pub const JUMP: u64 = 70;
pub const CORRIDOR_CELL: u64 = 6;

/// `walk` takes a maze in.
pub fn walk_load(area: usize) -> u64 {
    400 + area as u64
}

/// The search by detours visits a word, and comes to a row.
pub const DETOUR_WORD: u64 = 24;
pub const DETOUR_ROW: u64 = 12;

/// The wave of one landmark reaches another, and their distance is noted.
pub const MEET_LANDMARK: u64 = 40;

// The rest is vector code, whose cost is given for AVX2 and for 16 rows of a patch.

/// A patch is parsed.
pub const PARSE: u64 = 600;
/// A round of filling dead ends works out 64 cells.
pub const DEAD_END_WORD: u64 = 3;
/// Both waves of the bounds take a step.
pub const BOUNDS_LEVEL: u64 = 28;
/// A wave takes a step in a maze of one patch, and in one patch of many.
pub const SINGLE_STEP: u64 = 20;
pub const TILED_STEP: u64 = 55;
/// A sweep takes a step in a maze of one patch.
pub const SINGLE_SWEEP: u64 = 13;
/// A wave comes to a patch for the first time.
pub const OPEN_PATCH: u64 = 50;
/// A wave's cells in a patch are counted.
pub const COUNT_PATCH: u64 = 25;
/// Its frontier there is counted, which has only one colour.
pub const COUNT_FRONTIER: u64 = 12;
/// The landmarks of a patch are listed.
pub const LIST_LANDMARKS: u64 = 300;

/// All floors are searched on a graph of so many places, for AVX2 and whatever the patches.
pub fn route(places: usize) -> u64 {
    64 * (100 + 4 * (places * places.div_ceil(16)) as u64)
}
