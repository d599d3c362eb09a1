//! A BFS that visits one state (a cell and a key set) at a time. It suits mazes with a very small frontier,
//! where the bit-parallel methods would process 2,048 bits (half of a 64x64 tile) to advance a single cell.
//!
//! **The idea.** This is the `textbook` search with four optimisations:
//!
//! - A state does not try the cell that it came from, unless it has just picked up a key.
//! - Visiting a cell with one key set also marks the cell as visited with all subsets of those keys.
//! - A state *jumps* along a [corridor](links), 4 to 63 cells at once. It then waits in a timing wheel (a
//!   circular array of buckets, one per move) until the BFS reaches the move at which it arrives.
//! - A dead end is closed off once a jump ends in it, or when the caller has
//!   [filled it in](Walk::close_dead_ends).
//!
//! ```text
//!   0 . . . + . . a      From 0, one jump of four moves leads to the junction +. The jump
//!   # # # # . # # #      south ends in a dead end, so + becomes a corridor cell. With the
//!   # # # # . . . #      key a, one jump of seven moves leads back to 0.
//! ```
//!
//! **Why it is exact.** A state that reached the same cell no later, with at least the same keys, can do
//! everything that the skipped state could. A path cannot branch inside a corridor, and a shortest path
//! enters a dead end only to reach a key or an exit.
//!
//! **Cost.** It visits at most as many states as `textbook`, after one pass over the maze to prepare it. A
//! jump may scan cells that are further away than the exit, so the total length of all jumps is limited in
//! proportion to the cells that the search has really covered.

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

/// Once a search has visited `cells / CELLS_PER_LISTED_CELL` states, clearing all of `Walk::seen` is faster
/// than clearing the visited entries one by one.
const CELLS_PER_LISTED_CELL: usize = 32;

/// The total length of all jumps along corridors is limited. The limit starts at
/// `cells / CELLS_PER_FREE_JUMP_CELL` cells, and grows as the search visits states. Scanning that many cells
/// takes a fraction of the time needed to load the maze.
const CELLS_PER_FREE_JUMP_CELL: usize = 16;

/// A callback for when `walk` takes over from another search. It returns whether that earlier search has
/// visited a given cell with a given key set.
pub type Earlier<'a> = &'a dyn Fn(Cell, Keys) -> bool;

pub struct Walk {
    instruction_set: InstructionSet,
    maze: Links,
    /// For each cell, a bit for each key set with which the cell counts as visited.
    seen: Vec<u64>,
    /// The cell of each visited state, so that only those entries of `seen` need to be cleared for the next
    /// search. If this list fills up, the first `seen_length` entries of `seen` are cleared instead.
    seen_cells: Vec<u32>,
    seen_length: usize,
    /// A bit mask of the keys that the search picks up. It treats other keys as floor.
    letters: u8,
    /// The current frontier, whose `width` states are `moves` moves from the start, and a buffer for the next
    /// frontier.
    levels: [Vec<State>; 2],
    width: usize,
    moves: u32,
    wheel: Wheel,
    tally: WalkTally,
    /// Whether the search records in `entries` how it entered each state, so that the path can be
    /// reconstructed.
    is_tracing: bool,
    entries: Entries,
    /// The move at which this search began: 0, unless it took over from another search.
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

    /// Appends the shortest path to `path`. The search must have reached an exit with `is_tracing` set.
    ///
    /// If this search took over from another, the cells before the takeover are placeholders for the caller
    /// to fill in. Returns the move of the takeover, and the keys that were held at that move.
    pub fn append_path(&mut self, path: &mut Vec<Cell>) -> (u32, Option<Keys>) {
        let first = path.len();
        path.resize(first + self.moves as usize + 1, Cell::default());
        (self.first_move, self.entries.retrace(&mut self.maze, &mut path[first + self.first_move as usize..]))
    }

    /// Appends the shortest path to `path`, if one is requested and an exit was reached, and returns `moves`.
    /// The search must have been started with `begin` and have finished.
    pub fn end(&mut self, moves: Option<u32>, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        if let Some(path) = path.filter(|_| moves.is_some()) {
            self.append_path(path);
        }
        moves
    }

    /// Stops the search from entering the cells that `dead_ends` has filled in. `dead_ends` must have been
    /// computed for the same maze, start and exits.
    pub fn close_dead_ends(&mut self, dead_ends: &DeadEnds) {
        dispatch!(self.instruction_set, simd => self.maze.close_dead_ends(simd, dead_ends));
    }

    /// Returns the depth that the search has reached, in moves from the start.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    /// Estimates how many states the `textbook` engine would have visited at the same depth. The estimate is
    /// too high only where two states with the same key set pass each other in a corridor.
    pub fn states(&self) -> usize {
        self.tally.visited + self.tally.passed
    }

    /// Returns whether the search has jumped over more corridor cells than it has visited states.
    pub fn is_in_corridors(&self) -> bool {
        self.tally.passed > self.tally.visited
    }

    /// Starts a search from the maze's start cell. `is_tracing` must be true if the path will be needed.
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

    /// Finishes a search that another method began, and returns the fewest moves to an exit.
    ///
    /// `frontier` holds the states that the other method was about to visit, `moves` moves from the start.
    /// States for which `earlier` returns true are not visited again. Only the keys in `letters` are picked
    /// up.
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

    /// Continues the search until it has the answer, or until the total number of [visited](Self::states)
    /// states reaches `states`.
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
                // In open areas, unroll the four sides, because the CPU predicts each side's branches well.
                // In corridors it does not, so use a loop over the open sides, which has fewer branches.
                if is_open {
                    try_side!(0, 1, 2, 3);
                } else {
                    for side in ones((sides & 15).into()) {
                        try_side!(side);
                    }
                }
            }

            if wheel.count > 0 {
                // If every state is in the middle of a jump, skip ahead to the move at which the next one
                // arrives.
                let skipped = if found == 0 {
                    wheel.occupied.rotate_right(*moves % SLOTS as u32).trailing_zeros()
                } else {
                    0
                };
                *moves += skipped;
                let slot = *moves as usize % SLOTS;
                tally.passed += wheel.count * (1 + skipped as usize) - wheel.slots[slot].len();
                for &State { cell, keys, sides } in &wheel.slots[slot] {
                    // Check the earlier search's visited set too, because the jump may have crossed that
                    // search's frontier.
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
        // Each of the two frontier buffers grows to five times the size of a frontier. For each of the 64 key
        // sets, a frontier may have twice as many cells as the maze's shorter side.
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
