//! Finds one shortest path, by a breadth-first search over cells and key sets.
//!
//! Each state remembers in half a byte how it was entered: by which step, and whether that step picked up a
//! key. A key set gets its layer of states only once it has been held.
//!
//! This shares nothing with the engines, so that it can check them.

use std::collections::VecDeque;

use super::rules::{DIRECTIONS, LETTERS, tile_of};
use crate::grid::buffer;
use crate::{Cell, Grid, PathFinder, Tile};

/// The half byte of a state. Its two low bits are an index into `DIRECTIONS`.
const STEP: u8 = 0b0011;
const PICKED_UP: u8 = 0b0100;
const ENTERED: u8 = 0b1000;

/// Scratch for finding paths, kept between cases.
#[derive(Default)]
pub struct Finder {
    /// By key set, two cells a byte. Empty while nobody has held that set.
    layers: Vec<Vec<u8>>,
    queue: VecDeque<State>,
}

#[derive(Clone, Copy, PartialEq)]
struct State {
    cell: Cell,
    keys: u8,
}

impl PathFinder for Finder {
    fn find(&mut self, grid: Grid<'_>, path: &mut Vec<Cell>) {
        let start = grid.cells().find(|&(_, byte)| tile_of(byte) == Some(Tile::Start));
        let Some(start) = start.map(|(cell, _)| State { cell, keys: 0 }) else { return };
        let Some(mut here) = self.search(grid, start) else { return };
        let first = path.len();
        path.push(here.cell);
        while here != start {
            here = self.before(grid, here);
            path.push(here.cell);
        }
        path[first..].reverse();
    }

    fn bytes(&self) -> usize {
        self.layers.iter().map(buffer::bytes).sum::<usize>() + self.queue.capacity() * size_of::<State>()
    }
}

impl Finder {
    /// The first state found on an exit.
    fn search(&mut self, grid: Grid<'_>, start: State) -> Option<State> {
        self.layers.resize(1 << LETTERS, Vec::new());
        self.layers.iter_mut().for_each(Vec::clear);
        self.queue.clear();
        self.enter(grid, start, 0);
        while let Some(State { cell, keys: held }) = self.queue.pop_front() {
            for (step, direction) in (0..).zip(DIRECTIONS) {
                let Some(cell) = grid.step(cell, direction) else { continue };
                let tile = tile_of(grid.at(cell));
                let keys = match tile {
                    None | Some(Tile::Wall) => continue,
                    Some(Tile::Door(letter)) if held >> letter & 1 == 0 => continue,
                    Some(Tile::Key(letter)) => held | 1 << letter,
                    Some(_) => held,
                };
                self.enter(grid, State { cell, keys }, if keys == held { step } else { step | PICKED_UP });
                if tile == Some(Tile::Goal) {
                    return Some(State { cell, keys });
                }
            }
        }
        None
    }

    /// Queues a state, unless it has been entered before.
    fn enter(&mut self, grid: Grid<'_>, state: State, how: u8) {
        let layer = &mut self.layers[usize::from(state.keys)];
        if layer.is_empty() {
            layer.resize(grid.area().div_ceil(2), 0);
        }
        let (byte, shift) = place(grid, state.cell);
        if layer[byte] >> shift & ENTERED == 0 {
            layer[byte] |= (how | ENTERED) << shift;
            self.queue.push_back(state);
        }
    }

    /// The state from which this one was entered.
    fn before(&self, grid: Grid<'_>, State { cell, keys }: State) -> State {
        let (byte, shift) = place(grid, cell);
        let how = self.layers[usize::from(keys)][byte] >> shift;
        let (down, right) = DIRECTIONS[usize::from(how & STEP)];
        let keys = match tile_of(grid.at(cell)) {
            Some(Tile::Key(letter)) if how & PICKED_UP != 0 => keys & !(1 << letter),
            _ => keys,
        };
        State { cell: grid.step(cell, (-down, -right)).expect("a step starts on the board"), keys }
    }
}

/// Where in a layer a cell's half byte lies.
fn place(grid: Grid<'_>, cell: Cell) -> (usize, usize) {
    let index = cell.row * grid.cols() + cell.col;
    (index / 2, index % 2 * 4)
}
