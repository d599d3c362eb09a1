//! Breadth-first search a state at a time, for mazes where a wave would carry one cell in 2,048 bits.
//!
//! **The idea.** It is the textbook's search with four savings. A state does not look back unless it has just
//! found a key. A key set also marks all its subsets as visited. A state jumps along a whole
//! [corridor](super::parts::corridors), and waits on a timing wheel until the move when it arrives. And a
//! dead end is walled up: a labyrinth's [shallow ones](super::parts::dead_ends) beforehand, any other once it is found.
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

mod step;

use fearless_simd::dispatch;

use super::parts::code::{ALL_KEYS, Keys};
use super::parts::corridors::{CORRIDOR, Corridors, neighbour, opposite};
use super::parts::cost;
use super::parts::entries::Entries;
use crate::engine::{Engine, Progress, Search};
use crate::grid::bits::ones;
use crate::grid::buffer;
use crate::{Budget, Cell, Grid, InstructionSet, Method, Refusal, Variant};
pub use step::SUBSETS;
use step::{Exit, SLOTS, State, Tally, Visitor, Wheel};

/// Tells whether the search that the walk goes on from has visited a state.
pub type Earlier<'a> = &'a dyn Fn(Cell, Keys) -> bool;

pub struct Walk {
    instruction_set: InstructionSet,
    maze: Corridors,
    /// For each cell, the key sets that have been there.
    seen: Vec<u64>,
    /// The last search's start and stride. Outside its reach from there, `seen` is zero.
    last_origin: (usize, usize),
    /// The keys that are worth picking up.
    letters: u8,
    /// The states that are `moves` from the start, and room for the next ones.
    levels: [Vec<State>; 2],
    width: usize,
    moves: u32,
    wheel: Wheel,
    tally: Tally,
    /// Whether the next search is to note its `entries`.
    pub is_tracing: bool,
    entries: Entries,
    /// The move at which the search began.
    first_move: u32,
}

impl Walk {
    pub fn new(variant: &Variant) -> Self {
        let (maze, seen, last_origin, letters, levels, width, moves, tally) = Default::default();
        let wheel = Wheel { slots: [const { Vec::new() }; SLOTS], occupied: 0, count: 0 };
        let instruction_set = variant.instruction_set;
        let (is_tracing, entries, first_move) = Default::default();
        Self {
            instruction_set,
            maze,
            seen,
            last_origin,
            letters,
            levels,
            width,
            moves,
            wheel,
            tally,
            is_tracing,
            entries,
            first_move,
        }
    }

    pub fn footprint_of(rows: usize, cols: usize) -> usize {
        let cells = (rows + 2) * (cols + 2) + 64;
        // Each of the two lists has room for five times a level, which may cross all 64 floors twice.
        let states = cells + (1 << 16) + 2 * 5 * 64 * 2 * rows.min(cols);
        Corridors::footprint(rows, cols) + cells * size_of::<u64>() + states * size_of::<State>()
    }

    pub fn trail_footprint_of(rows: usize, cols: usize) -> usize {
        Entries::footprint((rows + 2) * (cols + 2) + 64)
    }

    /// Appends the path after a search that has [traced](Self::is_tracing) it to an exit. The cells before the move at
    /// which it took over are left to be filled in, so it gives that move, with the keys that were held then.
    pub fn append_path(&mut self, path: &mut Vec<Cell>) -> (u32, Option<Keys>) {
        let first = path.len();
        path.resize(first + self.moves as usize + 1, Cell::default());
        (self.first_move, self.entries.retrace(&mut self.maze, &mut path[first + self.first_move as usize..]))
    }

    /// The moves that the search has made.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    /// Whether the search has spent most of its moves in corridors.
    pub fn is_in_corridors(&self) -> bool {
        self.tally.passed > self.tally.visited
    }

    /// Starts a search from the maze's start.
    pub fn begin(&mut self, budget: &mut Budget) {
        self.clear(ALL_KEYS, budget);
        let start = self.maze.start;
        self.seen[start] = SUBSETS[0];
        if self.is_tracing {
            self.entries.note(start, 0, 0, false);
        }
        let state = State { cell: start as u32, keys: 0, sides: self.maze.view().at(start).1 };
        (buffer::at_least(&mut self.levels[0], 1)[0], self.width, self.tally.visited) = (state, 1, 1);
    }

    /// Goes on from the states that another search was about to visit at this move, and visits none that it
    /// has. It picks up only the keys of these `letters`.
    pub fn take_over(
        &mut self,
        (moves, letters): (u32, Keys),
        frontier: &[(Cell, Keys)],
        earlier: impl Fn(Cell, Keys) -> bool,
        budget: &mut Budget,
    ) -> Option<u32> {
        self.clear(letters, budget);
        (self.moves, self.first_move) = (moves, moves);
        budget.spend(frontier.len() as u64 * (cost::HAND_OVER + cost::WALK_STATE));
        let entered = match self.is_tracing {
            true => self.enter_all::<true>(frontier, &earlier),
            false => self.enter_all::<false>(frontier, &earlier),
        };
        entered.map_or(Some(moves), |()| self.finish(Some(&earlier), budget))
    }

    fn enter_all<const IS_TRACING: bool>(
        &mut self,
        frontier: &[(Cell, Keys)],
        earlier: &impl Fn(Cell, Keys) -> bool,
    ) -> Result<(), Exit> {
        let Self { maze, seen, letters, levels, width, entries, .. } = self;
        let level = buffer::at_least(&mut levels[0], frontier.len());
        let mut visitor = Visitor::<IS_TRACING> {
            maze: maze.view(),
            seen,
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
            (level[*width], *width) = (state, *width + 1);
        }
        Ok(())
    }

    fn clear(&mut self, letters: Keys, budget: &mut Budget) {
        let (start, stride) = std::mem::replace(&mut self.last_origin, (self.maze.start, self.maze.stride()));
        let reach = (self.moves as usize + 1).saturating_mul(stride);
        let end = start.saturating_add(reach).min(self.seen.len());
        self.seen[start.saturating_sub(reach)..end].fill(0);
        buffer::at_least(&mut self.seen, self.maze.len());
        debug_assert!(self.seen[..self.maze.len()].iter().all(|&keys| keys == 0));
        if self.is_tracing {
            self.entries.make_room(self.maze.len());
        }
        let wheel = &mut self.wheel;
        ones(std::mem::take(&mut wheel.occupied)).for_each(|slot| wheel.slots[slot].clear());
        (wheel.count, self.moves, self.first_move, self.width, self.letters) = (0, 0, 0, 0, letters as u8);
        budget.spend(budget.vector_work(self.maze.filling_words as u64 * cost::DEAD_END_WORD));
        let head_start = (budget.left().max(0) as u64 / (4 * cost::CORRIDOR_CELL)).min(1 << 30) as usize;
        self.tally = Tally { head_start, ..Tally::default() };
        budget.note(Method::Walk);
    }

    /// Searches to the end.
    pub fn finish(&mut self, earlier: Option<Earlier<'_>>, budget: &mut Budget) -> Option<u32> {
        self.advance(usize::MAX, earlier, budget).unlimited()
    }

    /// Searches until it has the answer, or has visited so many `states` in all.
    pub fn advance(&mut self, states: usize, earlier: Option<Earlier<'_>>, budget: &mut Budget) -> Progress {
        let before = self.tally.work();
        let result = match self.is_tracing {
            true => dispatch!(self.instruction_set, _ => self.search::<true>(states, earlier)),
            false => dispatch!(self.instruction_set, _ => self.search::<false>(states, earlier)),
        };
        budget.spend(self.tally.work() - before);
        match result {
            Err(Exit) => Progress::Done(Some(self.moves)),
            Ok(()) if self.width + self.wheel.count == 0 => Progress::Done(None),
            Ok(()) => {
                // Two states may pass a corridor cell in opposite directions, and the textbook visits it once.
                budget.prove((self.tally.visited + self.tally.passed / 2) as u64 * cost::STATE);
                Progress::Unfinished
            }
        }
    }

    #[inline(always)]
    fn search<const IS_TRACING: bool>(
        &mut self,
        states: usize,
        earlier: Option<Earlier<'_>>,
    ) -> Result<(), Exit> {
        let Self { maze, seen, letters, levels, width, moves, wheel, tally, entries, .. } = self;
        let mut visitor = Visitor::<IS_TRACING> {
            seen: &mut seen[..maze.len()],
            maze: maze.view(),
            letters: *letters,
            earlier,
            entries,
        };
        let steps = visitor.maze.steps();
        while *width + wheel.count > 0 && tally.visited < states {
            let [level, next_level] = &mut *levels;
            if next_level.len() < 4 * *width + wheel.count {
                buffer::resize(next_level, (4 * *width + wheel.count) * 5 / 4, State::default());
            }
            let (next, mut found) = (&mut next_level[..], 0);
            let is_open = *width > wheel.count && tally.visited > tally.passed;
            *moves += 1;
            for &State { cell: from, keys, sides } in &level[..*width] {
                macro_rules! try_side {
                    ($side:expr) => {
                        let cell = (from as usize).wrapping_add_signed(steps[$side % 4]);
                        let is_corridor = visitor.maze.at(cell).0 == CORRIDOR;
                        if !(is_corridor && visitor.jump((from as usize, $side, keys), *moves, wheel, tally))
                            && let Some(state) = visitor.enter(cell, keys, opposite($side))?
                        {
                            (next[found], found) = (state, found + 1);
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
                // With no state on its own feet, time skips to the next arrival.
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
                        (next[found], found) = (state, found + 1);
                    }
                }
                wheel.empty(slot);
            }
            (*width, tally.visited) = (found, tally.visited + found);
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
        Self::footprint_of(rows, cols)
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        Self::trail_footprint_of(rows, cols)
    }

    fn bytes(&self) -> usize {
        let states = self.wheel.slots.iter().chain(&self.levels);
        self.maze.bytes()
            + self.entries.bytes()
            + buffer::bytes(&self.seen)
            + states.map(buffer::bytes).sum::<usize>()
    }
}

impl Search for Walk {
    fn run(&mut self, _: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        self.begin(budget);
        self.finish(None, budget)
    }

    fn trace(&mut self, grid: Grid<'_>, budget: &mut Budget, path: &mut Vec<Cell>) -> Option<u32> {
        self.is_tracing = true;
        let moves = self.run(grid, budget);
        self.is_tracing = false;
        moves.inspect(|_| _ = self.append_path(path))
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.maze.move_ends(start, goal);
        dispatch!(self.instruction_set, simd => self.maze.link(simd));
        Ok(())
    }
}
