//! Finds one shortest path with a plain breadth-first search in which each cell records the direction back to
//! its parent.
//!
//! This module shares no search code with the engines, so it can serve as an independent check of their
//! answers.

use std::collections::VecDeque;

use super::DESCRIPTOR;
use crate::grid::buffer;
use crate::{Cell, DIRECTIONS, Grid, PathFinder, Tile};

/// Each entry of `Finder::marks` is `UNVISITED`, `START`, or the index in `DIRECTIONS` of the step back to
/// the cell's parent.
const UNVISITED: u8 = 8;
const START: u8 = 9;

/// The path finder's buffers, which are reused between cases.
#[derive(Default)]
pub struct Finder {
    marks: Vec<u8>,
    queue: VecDeque<u32>,
}

impl PathFinder for Finder {
    fn find(&mut self, grid: Grid<'_>, path: &mut Vec<Cell>) {
        let Some(mut here) = self.search(grid) else { return };
        let first = path.len();
        path.push(here);
        while let Some(&back) = DIRECTIONS.get(usize::from(self.marks[here.row * grid.cols() + here.col])) {
            here = grid.step(here, back).expect("a cell was entered from a cell of the board");
            path.push(here);
        }
        path[first..].reverse();
    }

    fn bytes(&self) -> usize {
        buffer::bytes(&self.marks) + self.queue.capacity() * size_of::<u32>()
    }
}

impl Finder {
    /// Runs the BFS from the start. Returns the finish cell, or `None` if it is unreachable.
    fn search(&mut self, grid: Grid<'_>) -> Option<Cell> {
        let cols = grid.cols();
        let start = grid.find(*b"Ss").next()?;
        self.marks.clear();
        buffer::resize(&mut self.marks, grid.area(), UNVISITED);
        self.marks[start.row * cols + start.col] = START;
        self.queue.clear();
        self.queue.push_back((start.row * cols + start.col) as u32);
        while let Some(index) = self.queue.pop_front() {
            let from = Cell::new(index as usize / cols, index as usize % cols);
            for (back, (down, right)) in (0..).zip(DIRECTIONS) {
                let Some(cell) = grid.step(from, (-down, -right)) else { continue };
                let index = cell.row * cols + cell.col;
                if self.marks[index] != UNVISITED {
                    continue;
                }
                self.marks[index] = back;
                match (DESCRIPTOR.tile_of)(grid.at(cell)) {
                    Some(Tile::Goal) => return Some(cell),
                    Some(Tile::Floor) => self.queue.push_back(index as u32),
                    _ => {}
                }
            }
        }
        None
    }
}
