//! The usual contest solution: breadth-first search over (cell, key set) states, one state at a time.
//!
//! Six keys make 64 key sets, so the search treats the maze as 64 copies, called floors, one for each key
//! set. Picking up a key moves the search to the floor that also has that key, and no step leads back. A door
//! acts as a wall on the floors without its key. Each state is queued once.
//!
//! ```text
//! maze        a . 0 A 1
//! floor {}    . 1 0 # .      The path crosses the start again,
//! floor {a}   2 3 4 5 6      on another floor.
//! ```

use fearless_simd::dispatch;

use crate::engine::{Engine, Search};
use crate::grid::layout::{OverLayout, Visited, with_local};
use crate::grid::{PaddedGrid, buffer};
use crate::maze::rules::LETTERS;
use crate::{Cell, Grid, InstructionSet, Method, Refusal, SearchLog, Variant};

const KEY_SETS: usize = 1 << LETTERS;

/// A cell index, and the keys held as a bit mask.
type State = (u32, u32);

pub struct AnyLayout;

impl OverLayout<KEY_SETS> for AnyLayout {
    fn build<V: Visited<KEY_SETS>>(variant: &Variant) -> Box<dyn Engine> {
        Box::new(Textbook::<V>::new(variant))
    }
}

pub struct Textbook<V> {
    /// The instruction set to run the search with. This engine has no explicit SIMD code. Selecting an
    /// instruction set only lets the compiler use the CPU's newer scalar instructions, as it would for a
    /// contestant's program.
    instruction_set: InstructionSet,
    maze: PaddedGrid,
    start: usize,
    reached: V,
    /// The current BFS frontier and the next one.
    states: [Vec<State>; 2],
}

impl<V: Visited<KEY_SETS>> Textbook<V> {
    pub fn new(variant: &Variant) -> Self {
        Self {
            instruction_set: variant.instruction_set,
            maze: PaddedGrid::default(),
            start: 0,
            reached: V::default(),
            states: Default::default(),
        }
    }
}

impl<V: Visited<KEY_SETS>> Engine for Textbook<V> {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        self.maze.copy(grid, V::stride(grid.cols() + 2), b'#');
        self.start = self.maze.only(b'0', b'0').ok_or(Refusal::BreaksRules)?;
        self.maze.cells[self.start] = b'.';
        // Validate the cells without branches, so that the compiler can vectorise the loop.
        let valid = self.maze.cells.iter().fold(true, |valid, &cell| {
            let letter = (cell | 0x20).wrapping_sub(b'a') < LETTERS as u8;
            valid & (letter | (cell == b'.') | (cell == b'#') | (cell == b'1'))
        });
        if valid { Ok(self) } else { Err(Refusal::BreaksRules) }
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let rows = rows + 2;
        let stride = V::stride(cols + 2);
        // Each of the two frontier buffers grows to eight times the size of a frontier. For each of the 64
        // key sets, a frontier may have twice as many cells as the maze's shorter side.
        let states = rows * (cols + 2) + (1 << 16) + 2 * 8 * 64 * 2 * rows.min(cols);
        rows * stride + V::footprint(rows, stride) + states * size_of::<State>()
    }

    fn bytes(&self) -> usize {
        buffer::bytes(&self.maze.cells)
            + self.reached.bytes()
            + self.states.iter().map(buffer::bytes).sum::<usize>()
    }
}

impl<V: Visited<KEY_SETS>> Search for Textbook<V> {
    fn run(&mut self, _: Grid<'_>, log: &mut SearchLog, _: Option<&mut Vec<Cell>>) -> Option<u32> {
        let Self { maze, start, reached, states, .. } = self;
        reached.reset(maze.rows, maze.stride);
        let (moves, queued) = dispatch!(self.instruction_set, _ => with_local(reached, #[inline(always)] |reached| run(&maze.cells, maze.stride, *start, reached, states)));
        log.start(Method::Textbook);
        log.steps += queued as u64;
        moves
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.maze.cells.iter_mut().for_each(|cell| *cell = if *cell == b'1' { b'.' } else { *cell });
        let goal = self.maze.index_of(goal);
        self.maze.cells[goal] = b'1';
        self.start = self.maze.index_of(start);
        Ok(())
    }
}

/// Runs the BFS. Returns the fewest moves to an exit (`None` if there is no path), and the number of states
/// that were queued.
#[inline(always)]
fn run(
    cells: &[u8],
    stride: usize,
    start: usize,
    reached: &mut impl Visited<KEY_SETS>,
    states: &mut [Vec<State>; 2],
) -> (Option<u32>, usize) {
    let [level, next_level] = states;
    let mut level = level;
    let mut next_level = next_level;
    level.resize(level.len().max(1), (0, 0));
    level[0] = (start as u32, 0);
    reached.insert(start, 0);
    let mut width = 1;
    let mut moves = 0;
    let mut queued = 0;
    while width > 0 {
        moves += 1;
        queued += width;
        if next_level.len() < 4 * width {
            buffer::resize(next_level, 8 * width, (0, 0));
        }
        let next = &mut next_level[..];
        let mut found = 0;
        for &(from, held) in &level[..width] {
            // The macro unrolls the four directions, so that the CPU predicts each direction's branches
            // separately.
            macro_rules! try_steps {
                ($($step:expr),*) => {$(
                    let cell = (from as usize).wrapping_add($step);
                    match enter(cells[cell], held) {
                        Some(OUT) => return (Some(moves), queued + found),
                        Some(keys) if !reached.contains(cell, keys as usize % KEY_SETS) => {
                            reached.insert(cell, keys as usize % KEY_SETS);
                            next[found] = (cell as u32, keys);
                            found += 1;
                        }
                        _ => {}
                    }
                )*};
            }
            try_steps!(1, usize::MAX, stride, stride.wrapping_neg());
        }
        width = found;
        std::mem::swap(&mut level, &mut next_level);
    }
    (None, queued)
}

/// The value that `enter` returns instead of a key set when the cell is an exit.
const OUT: u32 = u32::MAX;

/// Returns the keys held after stepping onto a cell with the character `symbol`. Returns `OUT` for an exit,
/// and `None` for a wall or a locked door.
#[inline(always)]
fn enter(symbol: u8, held: u32) -> Option<u32> {
    if symbol <= b'.' {
        return (symbol == b'.').then_some(held);
    }
    match symbol {
        b'a'.. => Some(held | 1 << (symbol - b'a')),
        b'A'.. => (held >> (symbol - b'A') & 1 == 1).then_some(held),
        _ => Some(OUT),
    }
}
