//! BFS from the goals backwards, over cells and key sets.
//!
//! A state is a cell together with the keys that someone holds there, apart from any key on that cell. The 64 key sets of a cell are the
//! bits of a word, so all key sets that are equally far from a goal take a step together.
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

/// For each letter, the key sets that hold it.
const HOLDING: [u64; KEY_SETS.ilog2() as usize] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// How the key sets on a cell follow from those with which one leaves it.
#[derive(Clone, Copy)]
struct Rule {
    /// The key sets with which one can leave the cell.
    possible: u64,
    /// How much lower a key set's number is without the key on this cell, or 0.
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
    /// The cell that it leaves, counted in reading order.
    cell: usize,
    key_sets: u64,
    /// An index into [`DIRECTIONS`].
    direction: usize,
    /// The length of that path.
    depth: i32,
}

#[derive(Clone, Copy, Default)]
struct KeySetsOfCell {
    /// Those of the earlier levels.
    reached: u64,
    /// Those of the level that is being found.
    arriving: u64,
}

pub struct Backward {
    descriptor: &'static Descriptor,
    rules: [Rule; 256],
    board: PaddedGrid,
    key_sets: Vec<KeySetsOfCell>,
    /// Each cell of the last level, with its key sets.
    frontier: Vec<(u32, u64)>,
    /// The cells where key sets are arriving.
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

    /// Writes a field for each of the first key sets, as many as there is room for.
    pub fn distances(&mut self, grid: Grid<'_>, goals: &[Cell], distances: &mut [i32]) {
        distances.fill(UNREACHED);
        for field in distances.chunks_exact_mut(grid.area()) {
            goals.iter().for_each(|goal| field[goal.row * grid.cols() + goal.col] = 0);
        }
        self.search(grid, goals, distances.len() / grid.area(), |best| {
            ones(best.key_sets).for_each(|keys| distances[keys * grid.area() + best.cell] = best.depth);
        });
    }

    /// Does as [`distances`](Self::distances), with a bit for each direction in place of the distance.
    pub fn best_moves(&mut self, grid: Grid<'_>, goals: &[Cell], moves: &mut [u8]) {
        moves.fill(0);
        self.search(grid, goals, moves.len() / grid.area(), |best| {
            ones(best.key_sets).for_each(|keys| moves[keys * grid.area() + best.cell] |= 1 << best.direction);
        });
    }

    /// Gives every best move of the first `wanted` key sets to `take`.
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
