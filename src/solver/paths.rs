use super::Problem;
use crate::grid::{Cell, Grid};
use crate::{maze, queen};

/// The path finders of both problems, with the scratch that they keep between cases.
#[derive(Default)]
pub struct PathFinders {
    queen: queen::path::PathFinder,
    maze: maze::path::PathFinder,
}

impl PathFinders {
    /// Appends a shortest path on a valid board to `path`, start first, or nothing if there is no way.
    pub fn find(&mut self, problem: Problem, grid: Grid<'_>, path: &mut Vec<Cell>) {
        match problem {
            Problem::Queen => self.queen.find(grid, path),
            Problem::Maze => self.maze.find(grid, path),
        }
    }
}
