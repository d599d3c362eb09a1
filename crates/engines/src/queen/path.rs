//! Finds one shortest path, by a breadth-first search over lines.
//!
//! A line is a run of free cells from wall to wall along a row, column or diagonal. A queen on a line reaches
//! all of it in one move, so each line is searched once and the work is linear in the cells.
//!
//! No parent is stored. Cells that see each other differ by at most one move, so a cell's distance modulo 3
//! is enough to tell which move leads back, and a cell costs one byte.
//!
//! This shares nothing with the engines, so that it can check them.

use std::iter::successors;

use super::rules::{DIRECTIONS, tile_of};
use crate::grid::buffer;
use crate::{Cell, Grid, PathFinder, Tile};

type Direction = (isize, isize);

/// One direction along each of the four lines through a cell.
const AXES: [Direction; 4] = [(0, 1), (1, -1), (1, 0), (1, 1)];

/// Scratch for finding paths, kept between cases.
#[derive(Default)]
pub struct Finder {
    marks: Vec<Mark>,
    /// The lines that the next move runs along, each as one of its cells and its axis.
    lines: Vec<(Cell, Direction)>,
}

/// Bits 0 to 3 say which lines through a cell are taken. Above them is 0, or 1 plus its distance modulo 3.
#[derive(Clone, Copy, Default)]
struct Mark(u8);

impl Mark {
    fn is_reached(self) -> bool {
        self.0 >> 4 != 0
    }

    fn is_at(self, distance: usize) -> bool {
        usize::from(self.0 >> 4) == 1 + distance % 3
    }

    fn reach(&mut self, distance: usize) {
        self.0 |= (1 + (distance % 3) as u8) << 4;
    }

    fn is_taken(self, axis: usize) -> bool {
        self.0 >> axis & 1 != 0
    }

    fn take(&mut self, axis: usize) {
        self.0 |= 1 << axis;
    }
}

impl PathFinder for Finder {
    fn find(&mut self, grid: Grid<'_>, path: &mut Vec<Cell>) {
        let Some((finish, moves)) = self.search(grid) else { return };
        let first = path.len();
        let mut here = finish;
        path.push(here);
        for distance in (0..moves).rev() {
            let mut in_sight = DIRECTIONS.into_iter().flat_map(|direction| ray(grid, here, direction));
            here = in_sight
                .find(|&cell| self.mark(grid, cell).is_at(distance))
                .expect("a reached cell sees the cell that it was reached from");
            path.push(here);
        }
        path[first..].reverse();
    }

    fn bytes(&self) -> usize {
        buffer::bytes(&self.marks) + buffer::bytes(&self.lines)
    }
}

impl Finder {
    /// The finish and its distance.
    fn search(&mut self, grid: Grid<'_>) -> Option<(Cell, usize)> {
        let (start, _) = grid.cells().find(|&(_, byte)| tile_of(byte) == Some(Tile::Start))?;
        self.marks.clear();
        buffer::resize(&mut self.marks, grid.area(), Mark::default());
        self.lines.clear();
        self.reach(grid, start, 0);

        let mut distance = 0;
        let mut current = Vec::new();
        while !self.lines.is_empty() {
            distance += 1;
            std::mem::swap(&mut current, &mut self.lines);
            for (origin, axis) in current.drain(..) {
                for cell in line(grid, origin, axis) {
                    if tile_of(grid.at(cell)) == Some(Tile::Goal) {
                        return Some((cell, distance));
                    }
                    if !self.mark(grid, cell).is_reached() {
                        self.reach(grid, cell, distance);
                    }
                }
            }
        }
        None
    }

    /// Records a cell's distance, and takes the lines through it that no other cell has taken.
    fn reach(&mut self, grid: Grid<'_>, origin: Cell, distance: usize) {
        self.mark(grid, origin).reach(distance);
        for (axis, direction) in AXES.into_iter().enumerate() {
            if !self.mark(grid, origin).is_taken(axis) {
                line(grid, origin, direction).for_each(|cell| self.mark(grid, cell).take(axis));
                self.lines.push((origin, direction));
            }
        }
    }

    fn mark(&mut self, grid: Grid<'_>, cell: Cell) -> &mut Mark {
        &mut self.marks[cell.row * grid.cols() + cell.col]
    }
}

/// The cells that a queen on `origin` can move to in one direction.
fn ray(grid: Grid<'_>, origin: Cell, direction: Direction) -> impl Iterator<Item = Cell> {
    successors(grid.step(origin, direction), move |&cell| grid.step(cell, direction))
        .take_while(move |&cell| tile_of(grid.at(cell)) != Some(Tile::Wall))
}

/// The other cells of a line through `origin`.
fn line(grid: Grid<'_>, origin: Cell, (down, right): Direction) -> impl Iterator<Item = Cell> {
    ray(grid, origin, (down, right)).chain(ray(grid, origin, (-down, -right)))
}
