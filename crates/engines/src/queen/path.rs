//! Finds one shortest path, by a plain breadth-first search over lines.
//!
//! A *line* is a run of free cells from wall to wall along a row, column or diagonal. A queen on a line
//! reaches every cell of it in one move, so each line is searched only once and the running time is linear in
//! the number of cells.
//!
//! The search stores no parent pointers. The distances of cells that are one move apart differ by at most 1,
//! so each cell's distance modulo 3 is enough to find the move that leads back towards the start.
//!
//! This module shares no search code with the engines, so it can serve as an independent check of their
//! answers.

use super::rules::{DIRECTIONS, tile_of};
use crate::grid::buffer;
use crate::{Cell, Grid, PathFinder, Tile};

/// Each cell has a one-byte mark. Its four low bits record which of the four lines through the cell have been
/// searched. The high bits, in units of `REACHED`, are 0 for an unreached cell and `1 + distance % 3`
/// otherwise.
const REACHED: u8 = 0b1_0000;
const WALL: u8 = u8::MAX;
/// The marks of the start and the finish while the board is being loaded.
const START: u8 = 1;
const FINISH: u8 = 2;

fn reached_at(distance: usize) -> u8 {
    REACHED * (1 + (distance % 3) as u8)
}

/// The path finder's buffers, which are reused between cases.
#[derive(Default)]
pub struct Finder {
    /// One mark byte for each cell, with a border of walls around the board.
    marks: Vec<u8>,
    stride: usize,
    queue: Vec<u32>,
}

impl PathFinder for Finder {
    fn find(&mut self, grid: Grid<'_>, path: &mut Vec<Cell>) {
        let Some([start, mut here]) = self.load(grid) else { return };
        let Some(moves) = self.search(start, here) else { return };
        let first = path.len();
        let stride = self.stride as u32;
        let cell_of = |index: usize| {
            Cell::new((index as u32 / stride - 1) as usize, (index as u32 % stride - 1) as usize)
        };
        let steps = DIRECTIONS.map(|(down, right)| down * self.stride as isize + right);
        path.push(cell_of(here));
        for distance in (0..moves).rev() {
            here = (steps.iter().find_map(|&step| self.first_in_sight(here, step, reached_at(distance))))
                .expect("a reached cell sees the cell that it was reached from");
            path.push(cell_of(here));
        }
        path[first..].reverse();
    }

    fn bytes(&self) -> usize {
        buffer::bytes(&self.marks) + buffer::bytes(&self.queue)
    }
}

impl Finder {
    /// Initialises `marks` from the board, and returns the indices of the start and the finish.
    fn load(&mut self, grid: Grid<'_>) -> Option<[usize; 2]> {
        self.stride = grid.cols() + 2;
        self.marks.clear();
        buffer::resize(&mut self.marks, (grid.rows() + 2) * self.stride, WALL);
        let marks: [u8; 256] = std::array::from_fn(|byte| match tile_of(byte as u8) {
            Some(Tile::Wall) => WALL,
            Some(Tile::Start) => START,
            Some(Tile::Goal) => FINISH,
            _ => 0,
        });
        for row in 0..grid.rows() {
            self.marks[(row + 1) * self.stride + 1..]
                .iter_mut()
                .zip(grid.row(row))
                .for_each(|(mark, &byte)| *mark = marks[usize::from(byte)]);
        }
        // Search the marks instead of reading the board again, because a mapped file may have changed.
        let start = memchr::memchr(START, &self.marks)?;
        let finish = memchr::memchr(FINISH, &self.marks)?;
        self.marks[finish] = 0;
        Some([start, finish])
    }

    /// Runs the BFS. Returns the number of moves from `start` to `finish`, or `None` if there is no path.
    fn search(&mut self, start: usize, finish: usize) -> Option<usize> {
        let marks = &mut self.marks[..];
        let stride = self.stride;
        let queue = buffer::at_least(&mut self.queue, marks.len());
        marks[start] = reached_at(0);
        queue[0] = start as u32;
        let mut head = 0;
        let mut tail = 1;
        let mut distance = 0;
        while head < tail {
            distance += 1;
            let reached = reached_at(distance);
            let level = std::mem::replace(&mut head, tail)..tail;
            for place in level {
                let origin = queue[place] as usize;
                for (line, step) in [(1, 1), (2, stride - 1), (4, stride), (8, stride + 1)] {
                    if marks[origin] & line != 0 {
                        continue;
                    }
                    for step in [step, step.wrapping_neg()] {
                        let mut cell = origin.wrapping_add(step);
                        while marks[cell] != WALL {
                            let is_new = marks[cell] < REACHED;
                            marks[cell] |= line | (reached * u8::from(is_new));
                            queue[tail] = cell as u32;
                            tail += usize::from(is_new);
                            cell = cell.wrapping_add(step);
                        }
                    }
                }
                if marks[finish] >= REACHED {
                    return Some(distance);
                }
            }
        }
        None
    }

    /// Walks from `cell` in the direction `step`, and returns the first cell whose distance bits equal
    /// `reached`. Returns `None` if a wall comes first.
    fn first_in_sight(&self, mut cell: usize, step: isize, reached: u8) -> Option<usize> {
        loop {
            cell = cell.wrapping_add_signed(step);
            match self.marks[cell] {
                WALL => return None,
                mark if mark & !(REACHED - 1) == reached => return Some(cell),
                _ => {}
            }
        }
    }
}
