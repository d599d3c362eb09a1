//! Reconstructs a shortest path after a search, from the BFS depths that the search recorded for the cells
//! (its *trail*). A bidirectional search records depths for two *sides*, one from the start and one from the
//! finish.
//!
//! The depths of two cells on the same unobstructed line differ by at most 1, so the depth modulo 3 is enough
//! to identify a cell of the previous level.
//!
//! ```text
//!   0 1 1 X      From the 2, look along each line. The first cell in sight that is
//!   X X X 2      marked 1 is the stop before it, and from there the 0 is in sight.
//! ```
//!
//! **Cost.** A shortest path stops at most twice on any one line, and four lines cross each cell, so no cell
//! is examined more than eight times.

use super::turns::{FINISH, START};
use crate::queen::rules::DIRECTIONS;
use crate::{Cell, Grid};

/// What one side of a bidirectional search has recorded about a cell.
pub enum TrailMark {
    /// No move of this side has passed through the cell, because it is a wall or the other side has visited
    /// it.
    Closed,
    Unvisited,
    /// This side has visited the cell. The value is the cell's depth modulo 3.
    At(u32),
}

/// Read access to the BFS depths that a search has recorded.
pub trait Trail {
    fn mark(&self, side: usize, cell: Cell) -> TrailMark;
}

/// Appends to `path` a shortest path through `meeting`, a cell that is `depths[START]` moves from the start
/// and `depths[FINISH]` moves from the finish.
pub fn append_path(
    trail: &impl Trail,
    grid: Grid<'_>,
    meeting: Cell,
    depths: [u32; 2],
    path: &mut Vec<Cell>,
) {
    let first = path.len();
    path.push(meeting);
    for side in [START, FINISH] {
        let mut here = meeting;
        for depth in (1..=depths[side]).rev() {
            here = stop_before(trail, grid, side, here, depth)
                .expect("a cell sees the one that it was found from");
            path.push(here);
        }
        if side == START {
            path[first..].reverse();
        }
    }
}

/// Returns a cell that `side` reached at `depth - 1` and that is one move away from `cell`, if there is one.
/// `depth` is the depth of `cell`.
#[inline]
pub fn stop_before(trail: &impl Trail, grid: Grid<'_>, side: usize, cell: Cell, depth: u32) -> Option<Cell> {
    let level = depth % 3;
    let before = (depth + 2) % 3;
    DIRECTIONS.into_iter().find_map(|direction| {
        let mut ahead = cell;
        loop {
            ahead = grid.step(ahead, direction)?;
            match trail.mark(side, ahead) {
                TrailMark::At(found) if found == before => return Some(ahead),
                TrailMark::At(found) if found == level => {}
                TrailMark::Unvisited => {}
                _ => return None,
            }
        }
    })
}
