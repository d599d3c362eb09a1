//! Finds the path that a search has proved, from the depths that it has left on the cells.
//!
//! Cells that see each other are at most one move apart, so a depth modulo 3 tells which of them leads back.
//!
//! ```text
//!   0 1 1 X      From the 2, look along each line. The first cell in sight that is
//!   X X X 2      marked 1 is the stop before it, and from there the 0 is in sight.
//! ```
//!
//! **Cost.** At most two stops of a shortest path lie on one line, so no cell is looked at more than eight times.

use super::turns::{FINISH, START};
use crate::queen::rules::DIRECTIONS;
use crate::{Cell, Grid};

/// What one side of a search knows of a cell.
pub enum TrailMark {
    /// No move of this side has passed it.
    Closed,
    Unvisited,
    /// Its depth modulo 3.
    At(u32),
}

/// The depths that a search has left behind.
pub trait Trail {
    fn mark(&self, side: usize, cell: Cell) -> TrailMark;
}

/// Appends the path through a cell that is at these depths from the start and from the finish.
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

/// A cell one level nearer to this side's end, if `cell` sees one from this `depth`.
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
