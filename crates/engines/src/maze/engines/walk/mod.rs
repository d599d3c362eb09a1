//! BFS a state at a time, for mazes where a wave would carry one cell in 2,048 bits.
//!
//! **The idea.** It is the textbook's search with four savings. A state does not look back unless it has just
//! found a key. A key set also marks all its subsets as visited. A state jumps along a whole
//! [corridor](links), and waits on a timing wheel until the move when it arrives. And a
//! dead end is walled up once it is found, or when the caller has [filled it in](Walk::close_dead_ends).
//!
//! ```text
//!   0 . . + . . a      From 0, one jump of three moves leads to the junction +. The jump
//!   # # # . # # #      south ends in a dead end, so + becomes a corridor cell. With the
//!   # # # . . . #      key a, one jump of six moves leads back to 0.
//! ```
//!
//! **Why it is exact.** Whoever was here no later, with at least these keys, can do all that this state can.
//! A corridor offers no choice, and a shortest path enters a dead end only for a key or an exit.
//!
//! **Cost.** At most the textbook's states, and a pass over the maze to prepare it. A jump may run ahead of
//! the answer, so the cells that jumps may pass are tied to those that states have really passed.

mod entries;
mod links;
mod step;

use fearless_simd::dispatch;

use super::code::{ALL_KEYS, Keys, SUBSETS};
use crate::corridors::DeadEnds;
use crate::engine::{Attempt, Engine, Search};
use crate::grid::bits::ones;
use crate::grid::buffer;
use crate::{Cell, Grid, InstructionSet, Method, Refusal, SearchLog, Variant};
use entries::Entries;
use links::{CORRIDOR, Links, neighbour, opposite};
use step::{Exit, SLOTS, State, StateVisitor, WalkTally, Wheel};

/// Once a search has visited one state for so many cells, clearing all of `seen` is faster than clearing their entries.
const CELLS_PER_LISTED_CELL: usize = 32;

/// Jumps may pass one cell in this many of the maze before any state has been visited. That takes a fraction of the time
/// of loading the maze.
const CELLS_PER_FREE_JUMP_CELL: usize = 16;

/// Tells whether the search that the walk goes on from has visited a state.
pub type Earlier<'a> = &'a dyn Fn(Cell, Keys) -> bool;

pub struct Walk {
    instruction_set: InstructionSet,
    maze: Links,
    /// For each cell, the key sets that have been there.
    seen: Vec<u64>,
    /// The cells of the states that have been visited, as long as they are few, and how much of `seen` the search has used. Only
    /// those need to be cleared for the next search.
    seen_cells: Vec<u32>,
    seen_length: usize,
    /// The keys that are worth picking up.
    letters: u8,
    /// The states that are `moves` from the start, and room for the next ones.
    levels: [Vec<State>; 2],
    width: usize,
    moves: u32,
    wheel: Wheel,
    tally: WalkTally,
    /// Whether the search notes its `entries`.
    is_tracing: bool,
    entries: Entries,
    /// The move at which the search began.
    first_move: u32,
}

impl Walk {
    pub fn new(variant: &Variant) -> Self {
        Self {
            instruction_set: variant.instruction_set,
            maze: Links::default(),
            seen: Vec::new(),
            seen_cells: Vec::new(),
            seen_length: 0,
            letters: 0,
            levels: Default::default(),
            width: 0,
            moves: 0,
            wheel: Wheel { slots: [const { Vec::new() }; SLOTS], occupied: 0, count: 0 },
            tally: WalkTally::default(),
            is_tracing: false,
            entries: Entries::default(),
            first_move: 0,
        }
    }

    /// Appends the path after a search that has traced it to an exit. The cells before the move at
    /// which it took over are left to be filled in, so it gives that move, with the keys that were held then.
    pub fn append_path(&mut self, path: &mut Vec<Cell>) -> (u32, Option<Keys>) {
        let first = path.len();
        path.resize(first + self.moves as usize + 1, Cell::default());
        (self.first_move, self.entries.retrace(&mut self.maze, &mut path[first + self.first_move as usize..]))
    }

    /// Ends a search that began at the start and has found its answer.
    pub fn end(&mut self, moves: Option<u32>, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        if let Some(path) = path.filter(|_| moves.is_some()) {
            self.append_path(path);
        }
        moves
    }

    /// Stops the search from entering the dead ends that have been filled in on the same maze, with the same ends.
    pub fn close_dead_ends(&mut self, dead_ends: &DeadEnds) {
        dispatch!(self.instruction_set, simd => self.maze.close_dead_ends(simd, dead_ends));
    }

    /// The moves that the search has made.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    /// About how many states `textbook` has visited after as many moves. It is more only where two states of one key set pass
    /// each other in a corridor.
    pub fn states(&self) -> usize {
        self.tally.visited + self.tally.passed
    }

    /// Whether the search has spent most of its moves in corridors.
    pub fn is_in_corridors(&self) -> bool {
        self.tally.passed > self.tally.visited
    }

    /// Starts a search from the maze's start.
    pub fn begin(&mut self, is_tracing: bool) {
        self.clear(ALL_KEYS, is_tracing);
        let start = self.maze.start;
        self.seen[start] = SUBSETS[0];
        self.seen_cells.push(start as u32);
        if self.is_tracing {
            self.entries.note(start, 0, 0, false);
        }
        let state = State { cell: start as u32, keys: 0, sides: self.maze.view().at(start).1 };
        buffer::at_least(&mut self.levels[0], 1)[0] = state;
        self.width = 1;
        self.tally.visited = 1;
    }

    /// Goes on from the states that another search was about to visit at this move, and visits none that it
    /// has. It picks up only the keys of these `letters`.
    pub fn take_over(
        &mut self,
        moves: u32,
        letters: Keys,
        frontier: &[(Cell, Keys)],
        earlier: impl Fn(Cell, Keys) -> bool,
        is_tracing: bool,
        log: &mut SearchLog,
    ) -> Option<u32> {
        log.start(Method::Walk);
        log.steps += frontier.len() as u64;
        self.clear(letters, is_tracing);
        self.moves = moves;
        self.first_move = moves;
        let entered = match self.is_tracing {
            true => self.enter_all::<true>(frontier, &earlier),
            false => self.enter_all::<false>(frontier, &earlier),
        };
        entered.map_or(Some(moves), |()| self.advance(usize::MAX, Some(&earlier), log).unlimited())
    }

    fn enter_all<const IS_TRACING: bool>(
        &mut self,
        frontier: &[(Cell, Keys)],
        earlier: &impl Fn(Cell, Keys) -> bool,
    ) -> Result<(), Exit> {
        let Self { maze, seen, seen_cells, letters, levels, width, entries, .. } = self;
        let level = buffer::at_least(&mut levels[0], frontier.len());
        let mut visitor = StateVisitor::<IS_TRACING> {
            maze: maze.view(),
            seen,
            seen_cells,
            letters: *letters,
            earlier: Some(earlier),
            entries,
        };
        for &(cell, keys) in frontier {
            let Some(mut state) = visitor.enter(visitor.maze.index_of(cell), keys as u8, 0)? else {
                continue;
            };
            for side in ones(state.sides.into()) {
                state.sides ^= u8::from(earlier(neighbour(cell, side), state.keys.into())) << side;
            }
            level[*width] = state;
            *width += 1;
        }
        Ok(())
    }

    fn clear(&mut self, letters: Keys, is_tracing: bool) {
        self.is_tracing = is_tracing;
        if self.seen_cells.len() < self.seen_length / CELLS_PER_LISTED_CELL {
            self.seen_cells.iter().for_each(|&cell| self.seen[cell as usize] = 0);
        } else {
            self.seen[..self.seen_length].fill(0);
        }
        self.seen_length = self.maze.len();
        self.seen_cells.clear();
        self.seen_cells.reserve_exact(self.seen_length / CELLS_PER_LISTED_CELL + 1);
        buffer::at_least(&mut self.seen, self.seen_length);
        debug_assert!(self.seen[..self.maze.len()].iter().all(|&keys| keys == 0));
        if self.is_tracing {
            self.entries.make_room(self.maze.len());
        }
        let wheel = &mut self.wheel;
        ones(std::mem::take(&mut wheel.occupied)).for_each(|slot| wheel.slots[slot].clear());
        wheel.count = 0;
        self.moves = 0;
        self.first_move = 0;
        self.width = 0;
        self.letters = letters as u8;
        self.tally =
            WalkTally { head_start: self.maze.len() / CELLS_PER_FREE_JUMP_CELL, ..WalkTally::default() };
    }

    /// Searches until it has the answer, or has [visited](Self::states) so many `states` in all.
    pub fn advance(&mut self, states: usize, earlier: Option<Earlier<'_>>, log: &mut SearchLog) -> Attempt {
        log.start(Method::Walk);
        let before = self.tally.visited + self.tally.followed;
        let result = match self.is_tracing {
            true => dispatch!(self.instruction_set, _ => self.search::<true>(states, earlier)),
            false => dispatch!(self.instruction_set, _ => self.search::<false>(states, earlier)),
        };
        log.steps += (self.tally.visited + self.tally.followed - before) as u64;
        match result {
            Err(Exit) => Attempt::Done(Some(self.moves)),
            Ok(()) if self.width + self.wheel.count == 0 => Attempt::Done(None),
            Ok(()) => Attempt::Unfinished,
        }
    }

    #[inline(always)]
    fn search<const IS_TRACING: bool>(
        &mut self,
        states: usize,
        earlier: Option<Earlier<'_>>,
    ) -> Result<(), Exit> {
        let Self { maze, seen, seen_cells, letters, levels, width, moves, wheel, tally, entries, .. } = self;
        let mut visitor = StateVisitor::<IS_TRACING> {
            seen: &mut seen[..maze.len()],
            seen_cells,
            maze: maze.view(),
            letters: *letters,
            earlier,
            entries,
        };
        let steps = visitor.maze.steps();
        while *width + wheel.count > 0 && tally.visited + tally.passed < states {
            let [level, next_level] = &mut *levels;
            if next_level.len() < 4 * *width + wheel.count {
                buffer::resize(next_level, (4 * *width + wheel.count) * 5 / 4, State::default());
            }
            let next = &mut next_level[..];
            let mut found = 0;
            let is_open = *width > wheel.count && tally.visited > tally.passed;
            *moves += 1;
            for &State { cell: from, keys, sides } in &level[..*width] {
                macro_rules! try_side {
                    ($side:expr) => {
                        let cell = (from as usize).wrapping_add_signed(steps[$side % 4]);
                        let is_corridor = visitor.maze.at(cell).0 == CORRIDOR;
                        if !(is_corridor && visitor.jump(from as usize, $side, keys, *moves, wheel, tally))
                            && let Some(state) = visitor.enter(cell, keys, opposite($side))?
                        {
                            next[found] = state;
                            found += 1;
                        }
                    };
                    ($($side:literal),*) => {$( if sides >> $side & 1 == 1 { try_side!($side); } )*};
                }
                // In the open, each side's own branches are predicted well. Among corridors they are not, and
                // one loop over the open sides has fewer of them.
                if is_open {
                    try_side!(0, 1, 2, 3);
                } else {
                    for side in ones((sides & 15).into()) {
                        try_side!(side);
                    }
                }
            }

            if wheel.count > 0 {
                // If every state is in the middle of a jump, the search skips to the next arrival.
                let skipped = if found == 0 {
                    wheel.occupied.rotate_right(*moves % SLOTS as u32).trailing_zeros()
                } else {
                    0
                };
                *moves += skipped;
                let slot = *moves as usize % SLOTS;
                tally.passed += wheel.count * (1 + skipped as usize) - wheel.slots[slot].len();
                for &State { cell, keys, sides } in &wheel.slots[slot] {
                    // A jump may have gone right through the earlier search's frontier.
                    if !visitor.was_visited_earlier(cell as usize, keys)
                        && let Some(state) = visitor.enter(cell as usize, keys, sides)?
                    {
                        next[found] = state;
                        found += 1;
                    }
                }
                wheel.empty(slot);
            }
            *width = found;
            tally.visited += found;
            levels.swap(0, 1);
        }
        Ok(())
    }
}

impl Engine for Walk {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        dispatch!(self.instruction_set, simd => self.maze.parse(simd, grid))?;
        Ok(self)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let cells = (rows + 2) * (cols + 2) + 64;
        // Each of the two lists has room for five times a level, which may cross all 64 floors twice.
        let states = cells + (1 << 16) + 2 * 5 * 64 * 2 * rows.min(cols);
        Links::footprint(rows, cols) + cells * (size_of::<u64>() + 1) + states * size_of::<State>()
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        Entries::footprint((rows + 2) * (cols + 2) + 64)
    }

    fn bytes(&self) -> usize {
        let states = self.wheel.slots.iter().chain(&self.levels);
        self.maze.bytes()
            + self.entries.bytes()
            + buffer::bytes(&self.seen)
            + buffer::bytes(&self.seen_cells)
            + states.map(buffer::bytes).sum::<usize>()
    }
}

impl Search for Walk {
    fn run(&mut self, _: Grid<'_>, log: &mut SearchLog, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        self.begin(path.is_some());
        let moves = self.advance(usize::MAX, None, log).unlimited();
        self.end(moves, path)
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.maze.move_ends(start, goal);
        dispatch!(self.instruction_set, simd => self.maze.link(simd));
        Ok(())
    }
}
