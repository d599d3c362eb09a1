//! Finds one shortest path.

use crate::grid::{Cell, Grid};

/// Scratch for finding paths, kept between cases.
#[derive(Default)]
pub struct PathFinder {}

impl PathFinder {
    /// Appends a shortest path on a valid board to `path`, start first, or nothing if there is no way.
    pub fn find(&mut self, _grid: Grid<'_>, _path: &mut Vec<Cell>) {}
}
