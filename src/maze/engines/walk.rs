//! Breadth-first search a state at a time, for mazes where a wave would carry one cell in 2,048 bits.
//!
//! **The idea.** It is the textbook's search with two savings. Each cell knows which neighbours are no
//! wall, and a state does not look back unless it has just found a key. In a corridor that leaves one
//! step, and branches that can be predicted. And a key set also marks all its subsets as visited.
//!
//! ```text
//!   # # # # #      Going east, the state at * has one way on, and tests no other.
//!   . . * . #      Had it come with {a, b}, then {a}, {b} and {} would stop here later.
//!   # # # . #
//! ```
//!
//! **Why it is exact.** Whoever was here no later, with at least these keys, can do all that this state can.
//!
//! **Cost.** At most the textbook's states, and a pass over the maze to prepare it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::code::{self, ALL_KEYS, EXIT, FIRST_DOOR, FIRST_KEY, START, WALL};
use crate::grid::bits::ones;
use crate::grid::{Engine, Fenced, Grid, Refusal};

/// For each key set, the set of its subsets.
const SUBSETS: [u64; ALL_KEYS + 1] = {
    let mut subsets = [1; ALL_KEYS + 1];
    let mut keys = 1;
    while keys <= ALL_KEYS {
        let lowest = keys & keys.wrapping_neg();
        subsets[keys] = subsets[keys - lowest] | subsets[keys - lowest] << lowest;
        keys += 1;
    }
    subsets
};

#[derive(Clone, Copy)]
struct State {
    cell: u32,
    keys: u8,
    /// The directions left to try: up, left, right, down.
    ways: u8,
}

pub struct Walk {
    level: Level,
    codes: Fenced,
    /// The code, and above it the ways on.
    cells: Vec<u8>,
    start: usize,
    /// For each cell, a set of key sets. Zero between cases.
    visited: Vec<u64>,
    states: [Vec<State>; 2],
}

impl Walk {
    pub fn new(level: Level) -> Self {
        let (codes, cells, start, visited, states) = Default::default();
        Self { level, codes, cells, start, visited, states }
    }

    #[inline(always)]
    fn parse<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Option<()> {
        let stride = grid.cols() + 2;
        let end = (grid.rows() + 1) * stride;
        self.codes.copy(grid, stride, b'#');
        let codes = &mut self.codes.cells;
        codes.resize(codes.len().next_multiple_of(64), b'#');
        let (mut strays, mut starts) = (0, 0);
        for (index, bytes) in codes.as_chunks_mut().0.iter_mut().enumerate() {
            let (some, stray) = code::classify(u8x64::load_array_ref(simd, bytes));
            some.store_array(bytes);
            strays |= stray.to_bitmask();
            for start in ones(some.simd_eq(START).to_bitmask()) {
                (self.start, starts) = (index * 64 + start, starts + 1);
            }
        }
        if strays != 0 || starts != 1 {
            return None;
        }

        self.cells.resize(end, WALL);
        let cells = &mut self.cells[stride..];
        let from = |first: usize| &codes[first..][..end - stride];
        let (up, left, here, right, down) =
            (from(0), from(stride - 1), from(stride), from(stride + 1), from(2 * stride));
        for i in 0..end - stride {
            let way = |code: u8, bit: u8| if code == WALL { 0 } else { bit };
            cells[i] = here[i] | way(up[i], 16) | way(left[i], 32) | way(right[i], 64) | way(down[i], 128);
        }
        Some(())
    }

    /// Also widens `touched` to all cells that it marks.
    fn run(&mut self, touched: &mut (usize, usize)) -> Option<u32> {
        let steps = [self.codes.stride.wrapping_neg(), usize::MAX, 1, self.codes.stride];
        let (cells, visited) = (&self.cells[..], &mut self.visited[..self.cells.len()]);
        let [level, next_level] = &mut self.states;
        let (mut level, mut next_level) = (level, next_level);
        level.clear();
        level.push(State { cell: self.start as u32, keys: 0, ways: cells[self.start] >> 4 });
        visited[self.start] = SUBSETS[0];

        let mut moves = 0;
        while !level.is_empty() {
            if let [alone] = &mut level[..] {
                moves += sprint(alone, cells, visited, &steps, touched);
            }
            moves += 1;
            next_level.clear();
            for state in level.iter() {
                for way in ones(state.ways.into()) {
                    let cell = (state.cell as usize).wrapping_add(steps[way % 4]);
                    let (code, all_ways) = (cells[cell] & 15, cells[cell] >> 4);
                    let (mut keys, mut ways) = (state.keys, all_ways & !(8 >> way));
                    match code {
                        ..EXIT => {}
                        EXIT => return Some(moves),
                        FIRST_KEY.. => (keys, ways) = (keys | 1 << (code - FIRST_KEY), all_ways),
                        _ if keys >> (code - FIRST_DOOR) & 1 == 0 => continue,
                        _ => {}
                    }
                    if visited[cell] >> (keys % 64) & 1 == 0 {
                        visited[cell] |= SUBSETS[usize::from(keys % 64)];
                        *touched = (touched.0.min(cell), touched.1.max(cell));
                        next_level.push(State { cell: cell as u32, keys, ways });
                    }
                }
            }
            std::mem::swap(&mut level, &mut next_level);
        }
        None
    }
}

/// Takes the only state there is along a corridor of free cells, and counts the moves.
#[inline]
fn sprint(
    state: &mut State,
    cells: &[u8],
    visited: &mut [u64],
    steps: &[usize; 4],
    touched: &mut (usize, usize),
) -> u32 {
    let (mut cell, mut ways, mut moves) = (state.cell as usize, state.ways, 0);
    let (keys, subsets) = (state.keys % 64, SUBSETS[usize::from(state.keys % 64)]);
    while ways.is_power_of_two() {
        let (way, ahead, before) = (ways.trailing_zeros() as usize % 4, ways, moves);
        // Going straight on is a branch of its own, so the next cell is known before this one is read.
        while let next = cell.wrapping_add(steps[way])
            && ways == ahead
            && cells[next] & 15 < EXIT
            && visited[next] >> keys & 1 == 0
        {
            visited[next] |= subsets;
            (cell, ways, moves) = (next, cells[next] >> 4 & !(8 >> way), moves + 1);
        }
        *touched = (touched.0.min(cell), touched.1.max(cell));
        if moves == before {
            break;
        }
    }
    (state.cell, state.ways) = (cell as u32, ways);
    moves
}

impl Engine for Walk {
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        dispatch!(self.level, simd => self.parse(simd, grid)).ok_or(Refusal::Invalid)
    }

    fn search(&mut self, _: Grid<'_>) -> Option<u32> {
        if self.visited.len() < self.cells.len() {
            self.visited = vec![0; self.cells.len()];
        }
        let mut touched = (self.start, self.start);
        let moves = self.run(&mut touched);
        self.visited[touched.0..=touched.1].fill(0);
        moves
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        (rows + 2) * (cols + 2) * (2 + size_of::<u64>())
    }
}
