//! Finds one shortest path, by a plain breadth-first search over cells and key sets.
//!
//! A state is a cell together with the set of keys held. For each state, four bits record whether the search
//! entered it, the direction of that step, and whether the step picked up a key. The states of one key set
//! form a layer, which is allocated only when the search first holds that key set.
//!
//! This module shares no code with the engines, so it can serve as an independent check of their answers.

use super::rules::{DIRECTIONS, LETTERS, tile_of};
use crate::grid::buffer;
use crate::{Cell, Grid, PathFinder, Tile};

/// Masks for the four bits stored per state. The two low bits, `STEP`, are an index into `DIRECTIONS`.
const STEP: u8 = 0b0011;
const PICKED_UP: u8 = 0b0100;
const ENTERED: u8 = 0b1000;

/// The keys that are needed to enter a cell, and the keys that are gained by entering it, as bit masks.
#[derive(Clone, Copy)]
struct Rule {
    needs: u8,
    gives: u8,
}

/// Two pseudo-keys let `Rule` cover walls and exits: a wall needs `NO_KEY`, which is never held, and an exit
/// gives `OUT`.
const NO_KEY: u8 = 1 << LETTERS;
const OUT: u8 = 2 << LETTERS;

const RULES: [Rule; 256] = {
    let mut rules = [Rule { needs: 0, gives: 0 }; 256];
    let mut byte = 0;
    while byte < 256 {
        match tile_of(byte as u8) {
            None | Some(Tile::Wall) => rules[byte].needs = NO_KEY,
            Some(Tile::Door(letter)) => rules[byte].needs = 1 << letter,
            Some(Tile::Key(letter)) => rules[byte].gives = 1 << letter,
            Some(Tile::Goal) => rules[byte].gives = OUT,
            Some(Tile::Floor | Tile::Start) => {}
        }
        byte += 1;
    }
    rules
};

/// The maze's path finder. Its buffers are reused from case to case.
#[derive(Default)]
pub struct Finder {
    /// A copy of the maze, surrounded by a border of walls.
    cells: Vec<u8>,
    stride: usize,
    /// One layer for each key set, with four bits per cell. A layer stays empty until the search holds its
    /// key set.
    layers: Vec<Vec<u8>>,
    /// The current BFS frontier and the next one.
    levels: [Vec<State>; 2],
}

#[derive(Clone, Copy, PartialEq)]
struct State {
    cell: u32,
    keys: u8,
}

impl PathFinder for Finder {
    fn find(&mut self, grid: Grid<'_>, path: &mut Vec<Cell>) {
        let Some(start) = self.load(grid) else { return };
        let Some((mut here, exit)) = self.search(start) else { return };
        let first = path.len();
        let stride = self.stride as u32;
        let cell_of = |cell: u32| Cell::new((cell / stride - 1) as usize, (cell % stride - 1) as usize);
        path.extend([exit, here.cell].map(cell_of));
        while here != start {
            here = self.before(here);
            path.push(cell_of(here.cell));
        }
        path[first..].reverse();
    }

    fn bytes(&self) -> usize {
        let layers = self.layers.iter().map(buffer::bytes).sum::<usize>();
        buffer::bytes(&self.cells) + layers + self.levels.iter().map(buffer::bytes).sum::<usize>()
    }
}

impl Finder {
    /// Copies the maze into `cells`, clears the layers, and returns the start state.
    fn load(&mut self, grid: Grid<'_>) -> Option<State> {
        self.stride = grid.cols() + 2;
        self.cells.clear();
        buffer::resize(&mut self.cells, (grid.rows() + 2) * self.stride, b'#');
        for row in 0..grid.rows() {
            self.cells[(row + 1) * self.stride + 1..][..grid.cols()].copy_from_slice(grid.row(row));
        }
        self.layers.resize(1 << LETTERS, Vec::new());
        self.layers.iter_mut().for_each(Vec::clear);
        Some(State { cell: memchr::memchr(b'0', &self.cells)? as u32, keys: 0 })
    }

    /// Returns the offset that a step in each direction adds to a cell index.
    fn steps(&self) -> [i32; 4] {
        DIRECTIONS.map(|(down, right)| (down * self.stride as isize + right) as i32)
    }

    /// Runs the BFS. Returns the first state found next to an exit, and the cell index of that exit.
    fn search(&mut self, start: State) -> Option<(State, u32)> {
        let steps = self.steps();
        let Self { cells, layers, levels: [level, next], .. } = self;
        // Records how a state was entered, unless it was already visited. Returns true if the state is new.
        let mut enter = |State { cell, keys }: State, how: u8| {
            let layer = &mut layers[usize::from(keys)];
            let (byte, shift) = place(cell);
            if layer.is_empty() {
                buffer::resize(layer, cells.len().div_ceil(2), 0);
            }
            let is_new = layer[byte] >> shift & ENTERED == 0;
            if is_new {
                layer[byte] |= (how | ENTERED) << shift;
            }
            is_new
        };
        enter(start, 0);
        next.clear();
        next.push(start);
        while !next.is_empty() {
            std::mem::swap(level, next);
            next.clear();
            for &from in &*level {
                for (step, offset) in (0..).zip(steps) {
                    let cell = from.cell.wrapping_add_signed(offset);
                    let Rule { needs, gives } = RULES[usize::from(cells[cell as usize])];
                    if needs & !from.keys != 0 {
                        continue;
                    } else if gives == OUT {
                        return Some((from, cell));
                    }
                    let state = State { cell, keys: from.keys | gives };
                    if enter(state, if state.keys == from.keys { step } else { step | PICKED_UP }) {
                        next.push(state);
                    }
                }
            }
        }
        None
    }

    /// Returns the predecessor of a state: the state from which the search entered it.
    fn before(&self, State { cell, keys }: State) -> State {
        let (byte, shift) = place(cell);
        let how = self.layers[usize::from(keys)][byte] >> shift;
        let picked_up =
            if how & PICKED_UP == 0 { 0 } else { RULES[usize::from(self.cells[cell as usize])].gives };
        State {
            cell: cell.wrapping_add_signed(-self.steps()[usize::from(how & STEP)]),
            keys: keys & !picked_up,
        }
    }
}

/// Returns the byte index and the bit shift of a cell's four bits within a layer.
fn place(cell: u32) -> (usize, u32) {
    (cell as usize / 2, cell % 2 * 4)
}
