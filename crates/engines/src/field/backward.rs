//! A backward BFS from the goals, for mazes with keys or doors.
//!
//! A search state is a cell together with a *key set*: the keys that the player holds on arrival, before
//! picking up any key that lies on that cell. Each cell stores its 64 possible key sets as the bits of a
//! `u64`, so one word operation advances all key sets that are equally far from a goal.
//!
//! ```text
//!   maze            a  .  A  1
//!   without a       3  4  -  0       Whoever stands on the key holds it, so both key sets of
//!   with a          3  2  1  0       that cell follow from its neighbour's state with the key.
//! ```

use super::{KEY_SETS, UNREACHED};
use crate::grid::bits::{low_bits, ones};
use crate::grid::{PaddedGrid, buffer};
use crate::{Cell, DIRECTIONS, Descriptor, Grid, Tile};

/// For each key letter, a mask of the key sets that contain that key.
const HOLDING: [u64; KEY_SETS.ilog2() as usize] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// How the backward search steps onto one kind of cell. Given the key sets with which the player leaves the
/// cell, it yields the key sets with which the player can have arrived there.
#[derive(Clone, Copy)]
struct Rule {
    /// A mask of the key sets with which a player can leave the cell. For a key or a door, these are the sets
    /// that contain its letter.
    possible: u64,
    /// The bit of the key that lies on this cell, or 0 if there is no key. Removing that key from a key set
    /// lowers the set's number by this amount.
    key: u32,
}

impl Rule {
    fn of(tile: Option<Tile>) -> Self {
        match tile {
            None | Some(Tile::Wall) => Self { possible: 0, key: 0 },
            Some(Tile::Door(letter)) => Self { possible: HOLDING[usize::from(letter)], key: 0 },
            Some(Tile::Key(letter)) => Self { possible: HOLDING[usize::from(letter)], key: 1 << letter },
            Some(Tile::Floor | Tile::Start | Tile::Goal) => Self { possible: u64::MAX, key: 0 },
        }
    }
}

/// A move that begins a shortest path.
struct BestMove {
    /// The row-major index of the cell that the move starts from.
    cell: usize,
    key_sets: u64,
    /// An index into [`DIRECTIONS`].
    direction: usize,
    /// The length of the shortest path that begins with this move.
    depth: i32,
}

#[derive(Clone, Copy, Default)]
struct KeySetsOfCell {
    /// The key sets with which earlier BFS levels reached this cell.
    reached: u64,
    /// The key sets with which the BFS level being computed reaches this cell.
    arriving: u64,
}

pub struct Backward {
    descriptor: &'static Descriptor,
    rules: [Rule; 256],
    board: PaddedGrid,
    key_sets: Vec<KeySetsOfCell>,
    /// The cells of the last completed BFS level, each with a mask of its key sets.
    frontier: Vec<(u32, u64)>,
    /// The cells of the next BFS level, which are those whose `arriving` mask is not zero.
    next_cells: Vec<u32>,
}

impl Backward {
    pub fn new(descriptor: &'static Descriptor) -> Self {
        Self {
            descriptor,
            rules: std::array::from_fn(|byte| Rule::of((descriptor.tile_of)(byte as u8))),
            board: PaddedGrid::default(),
            key_sets: Vec::new(),
            frontier: Vec::new(),
            next_cells: Vec::new(),
        }
    }

    pub fn footprint(rows: usize, cols: usize) -> usize {
        (rows + 2)
            * (cols + 2)
            * (1 + size_of::<KeySetsOfCell>() + size_of::<(u32, u64)>() + size_of::<u32>())
    }

    /// Writes one distance field (each cell's distance to the nearest goal) per key set, starting with the
    /// empty set. The length of `distances` determines how many fields are written.
    pub fn distances(&mut self, grid: Grid<'_>, goals: &[Cell], distances: &mut [i32]) {
        distances.fill(UNREACHED);
        for field in distances.chunks_exact_mut(grid.area()) {
            goals.iter().for_each(|goal| field[goal.row * grid.cols() + goal.col] = 0);
        }
        self.search(grid, goals, distances.len() / grid.area(), |best| {
            ones(best.key_sets).for_each(|keys| distances[keys * grid.area() + best.cell] = best.depth);
        });
    }

    /// Like [`distances`](Self::distances), but each entry is a bit mask of the directions in which a
    /// shortest path starts.
    pub fn best_moves(&mut self, grid: Grid<'_>, goals: &[Cell], moves: &mut [u8]) {
        moves.fill(0);
        self.search(grid, goals, moves.len() / grid.area(), |best| {
            ones(best.key_sets).for_each(|keys| moves[keys * grid.area() + best.cell] |= 1 << best.direction);
        });
    }

    /// Runs the search, and calls `take` for every move that begins a shortest path. Only the key sets
    /// numbered below `wanted` are reported.
    fn search(&mut self, grid: Grid<'_>, goals: &[Cell], wanted: usize, mut take: impl FnMut(BestMove)) {
        let Self { descriptor, rules, board, key_sets, frontier, next_cells } = self;
        board.copy(grid, grid.cols() + 2, descriptor.walls[0]);
        key_sets.clear();
        buffer::resize(key_sets, board.cells.len(), KeySetsOfCell::default());
        for &goal in goals {
            key_sets[board.index_of(goal)].arriving = u64::MAX;
            next_cells.push(board.index_of(goal) as u32);
        }
        let offsets = DIRECTIONS.map(|(down, right)| down * board.stride as isize + right);
        let mut depth = 0;
        while !next_cells.is_empty() {
            depth += 1;
            frontier.extend(next_cells.drain(..).map(|cell| {
                let KeySetsOfCell { reached, arriving } = &mut key_sets[cell as usize];
                *reached |= *arriving;
                (cell, std::mem::take(arriving))
            }));
            for (to, on_arrival) in frontier.drain(..) {
                for (direction, _) in descriptor.directions() {
                    let from = (to as usize).wrapping_add_signed(-offsets[direction]);
                    let rule = rules[usize::from(board.cells[from])];
                    let on_leaving = on_arrival & rule.possible;
                    let new = (on_leaving | on_leaving >> rule.key) & !key_sets[from].reached;
                    if new != 0 && key_sets[from].arriving == 0 {
                        next_cells.push(from as u32);
                    }
                    key_sets[from].arriving |= new;
                    if new & low_bits(wanted) != 0 {
                        let cell = (from / board.stride - 1) * grid.cols() + from % board.stride - 1;
                        take(BestMove { cell, key_sets: new & low_bits(wanted), direction, depth });
                    }
                }
            }
        }
    }
}
