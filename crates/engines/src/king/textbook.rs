//! The king's `textbook` engine: a standard breadth-first search that expands one cell at a time and keeps a
//! visited flag for each cell.

use crate::engine::{Engine, Search};
use crate::grid::layout::{OverLayout, Visited, with_local};
use crate::grid::{PaddedGrid, buffer};
use crate::queen::{WALL, load_padded};
use crate::{Cell, DIRECTIONS, Grid, Method, Refusal, SearchLog, Variant};

const FLAGS: usize = 1;

pub struct AnyLayout;

impl OverLayout<FLAGS> for AnyLayout {
    fn build<V: Visited<FLAGS>>(_: &Variant) -> Box<dyn Engine> {
        Box::<Textbook<V>>::default()
    }
}

#[derive(Default)]
struct Textbook<V> {
    board: PaddedGrid,
    /// The indices of the start and the finish in `board`.
    ends: [usize; 2],
    visited: V,
    queue: Vec<u32>,
}

impl<V: Visited<FLAGS>> Engine for Textbook<V> {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        self.ends = load_padded(&mut self.board, grid, V::stride(grid.cols() + 2))?;
        Ok(self)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let stride = V::stride(cols + 2);
        (rows + 2) * stride * (1 + size_of::<u32>()) + V::footprint(rows + 2, stride)
    }

    fn bytes(&self) -> usize {
        buffer::bytes(&self.board.cells) + buffer::bytes(&self.queue) + self.visited.bytes()
    }
}

impl<V: Visited<FLAGS>> Search for Textbook<V> {
    fn run(&mut self, _: Grid<'_>, log: &mut SearchLog, _: Option<&mut Vec<Cell>>) -> Option<u32> {
        log.start(Method::Textbook);
        let [start, finish] = self.ends;
        let cells = &self.board.cells[..];
        let offsets = DIRECTIONS.map(|(down, right)| down * self.board.stride as isize + right);
        let queue = buffer::at_least(&mut self.queue, cells.len());
        self.visited.reset(self.board.rows, self.board.stride);
        with_local(&mut self.visited, |visited| {
            visited.insert(start, 0);
            queue[0] = start as u32;
            let mut level = 0..1;
            let mut moves = 0;
            while !level.is_empty() {
                log.steps += level.len() as u64;
                moves += 1;
                let mut tail = level.end;
                for index in level.clone() {
                    let from = queue[index] as usize;
                    for offset in offsets {
                        let cell = from.wrapping_add_signed(offset);
                        if cells[cell] == WALL || visited.contains(cell, 0) {
                            continue;
                        } else if cell == finish {
                            return Some(moves);
                        }
                        visited.insert(cell, 0);
                        queue[tail] = cell as u32;
                        tail += 1;
                    }
                }
                level = level.end..tail;
            }
            None
        })
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.ends = [start, goal].map(|end| self.board.index_of(end));
        Ok(())
    }
}
