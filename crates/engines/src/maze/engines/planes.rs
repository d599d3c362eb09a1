//! A BFS that runs one *wave* (a bit-parallel BFS over the cells) for each key set, which is a set of keys
//! that the player may hold.
//!
//! **The idea.** Where `textbook` has a visited flag for each cell and key set, this method has up to 64
//! [waves](super::waves), and advances all of them once per move. A wave passes the doors that its key set
//! opens. When it reaches a key that it lacks, it hands that cell to the wave whose key set also has that
//! key. A wave is set up only when it first receives a cell, and is skipped while its frontier is empty.
//!
//! ```text
//!   maze         a . 0 A 1
//!   no keys      2 1 0 # .      At move 2 the wave without keys reaches a, and hands that
//!   key a        2 3 4 5 6      cell over to the wave with it, which passes the door.
//! ```
//!
//! **Why it is exact.** It visits the same states as `textbook`, at the same moves. Key sets are processed in
//! ascending order of their bit masks, and adding a key makes the mask larger. So a cell that is handed over
//! is visited by its new wave within the same move.
//!
//! **Cost.** In each move, every active wave takes one *step* for each patch (64x64 cells) that contains part
//! of its frontier. A step is about 30 vector operations.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::code::{ALL_KEYS, EXIT, FIRST_KEY, Keys};
use super::waves::arrivals::{Arrivals, OUT};
use super::waves::cells::Cells;
use super::waves::patches::Patches;
use super::waves::{Listener, Wave, WaveRules};
use crate::Cell;
use crate::engine::Attempt;
use crate::grid::bits::ones;
use crate::grid::vectors::align_stack_frame;

const KEY_SETS: usize = ALL_KEYS + 1;

/// The interval between two calls of `count_states`: about `MOVES_PER_COUNT` moves, but at least
/// `FEWEST_STEPS_PER_COUNT` steps.
const MOVES_PER_COUNT: usize = 24;
const FEWEST_STEPS_PER_COUNT: usize = 64;

#[derive(Default)]
pub struct Planes<W> {
    /// One wave for each key set. The vector is empty until the first search.
    waves: Vec<W>,
    /// Masks with one bit per key set. `begun` marks the waves that have been set up, `live` the waves that
    /// are still advancing, and `uncounted` the waves that have advanced since the last `count_states`.
    begun: u64,
    live: u64,
    uncounted: u64,
    /// A bit mask of the keys that the search picks up. It treats other keys as floor.
    pub letters: Keys,
    pub moves: u32,
    pub steps: usize,
    /// The number of steps that the most recent move took.
    last_steps: usize,
    /// The number of visited states that have been [counted](Self::count_states) so far.
    states: usize,
}

impl<W: Wave> Planes<W> {
    #[simd]
    #[inline(never)]
    pub fn begin<S: Simd>(&mut self, simd: S, maze: &Patches, letters: Keys) {
        if self.waves.is_empty() {
            self.waves = std::iter::repeat_with(W::default).take(KEY_SETS).collect();
        }
        self.waves[0].start(simd, maze, WaveRules::holding(0, letters));
        *self =
            Self { waves: std::mem::take(&mut self.waves), begun: 1, live: 1, letters, ..Self::default() };
    }

    /// Returns the number of waves that are still advancing.
    pub fn live(&self) -> usize {
        self.live.count_ones() as usize
    }

    /// Returns the chessboard colour (parity of row + column) of the cells that the next move visits.
    fn colour(&self, maze: &Patches) -> usize {
        (maze.start.1 + self.moves as usize) % 2
    }

    /// Continues the search until it has the answer, or has taken `most_steps` steps since `begin`. It always
    /// makes at least one move.
    #[simd]
    #[inline(never)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        maze: &Patches,
        most_steps: usize,
        arrivals: &mut Arrivals,
        recorder: &mut impl Recorder,
    ) -> Attempt {
        align_stack_frame();
        let Self { mut live, mut moves, mut steps, letters, .. } = *self;
        let attempt = 'search: loop {
            let colour = (maze.start.1 + moves as usize) % 2;
            let mut waiting = std::mem::take(&mut live);
            let steps_before = steps;
            while waiting != 0 {
                let held = waiting.trailing_zeros() as usize;
                let bit = waiting & waiting.wrapping_neg();
                let (poorer, richer) = self.waves.split_at_mut(held + 1);
                let begun = &mut self.begun;
                let arrivals = &mut *arrivals;
                let recorder = &mut *recorder;
                let mut pickup = Pickup {
                    maze,
                    moves,
                    colour,
                    held,
                    letters,
                    richer,
                    begun,
                    arrivals,
                    recorder,
                    fed: 0,
                    out: false,
                };
                let busy = poorer[held].step(simd, maze, colour, &mut pickup);
                if pickup.out {
                    break 'search Attempt::Done(Some(moves));
                }
                waiting = waiting ^ bit | pickup.fed;
                live |= if busy > 0 { bit } else { 0 };
                steps += busy;
            }
            if live == 0 {
                break Attempt::Done(None);
            }
            moves += 1;
            self.uncounted |= live;
            if steps >= most_steps {
                self.last_steps = steps - steps_before;
                break Attempt::Unfinished;
            }
        };
        self.live = live;
        self.moves = moves;
        self.steps = steps;
        attempt
    }

    /// Returns a lower bound on the number of states (pairs of a cell and a key set) visited so far. The
    /// `textbook` engine would visit all of those states too. A call takes about as long as one move.
    #[simd]
    #[inline(never)]
    pub fn count_states<S: Simd>(&mut self, simd: S, maze: &Patches) -> usize {
        let colour = self.colour(maze);
        for held in ones(std::mem::take(&mut self.uncounted)) {
            self.states += self.waves[held].count_new(simd, maze, colour);
        }
        self.states
    }

    /// Returns the value of `steps` at which `count_states` should next be called. That function looks only
    /// at patches that contain a frontier. If it is called late, it misses the states in patches that a wave
    /// has already left.
    pub fn next_count_due(&self) -> usize {
        self.steps + FEWEST_STEPS_PER_COUNT.max(MOVES_PER_COUNT * self.last_steps)
    }

    /// Appends to `states` the states that the next move would visit.
    #[simd]
    #[inline(never)]
    pub fn list_frontier<S: Simd>(&self, simd: S, maze: &Patches, states: &mut Vec<(Cell, Keys)>) {
        let colour = self.colour(maze);
        for held in ones(self.live) {
            self.waves[held].for_each_frontier(
                simd,
                colour,
                #[inline(always)]
                |patch, cells| {
                    let corner = maze.corner_of(patch);
                    for member in cells.members() {
                        states.push((Patches::cell_at(corner, colour, member), held));
                    }
                },
            );
        }
    }

    /// Returns whether `cell` has been visited with the key set `keys`. It may also return true for a door
    /// that `keys` does not open.
    #[inline]
    pub fn has_visited(&self, maze: &Patches, cell: Cell, keys: Keys) -> bool {
        self.begun >> keys & 1 == 1 && self.waves[keys].has_visited(maze.position_of(cell))
    }

    pub fn footprint(patches: usize) -> usize {
        KEY_SETS * (size_of::<W>() + W::footprint(patches))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.waves[..]) + self.waves.iter().map(W::bytes).sum::<usize>()
    }
}

/// A callback that receives every set of cells that any wave visits, with the move number, the patch and the
/// chessboard colour.
pub trait Recorder {
    fn record<S: Simd>(&mut self, simd: S, moves: u32, patch: usize, colour: usize, cells: Cells<S>);
}

impl Recorder for () {
    #[inline(always)]
    fn record<S: Simd>(&mut self, _: S, _: u32, _: usize, _: usize, _: Cells<S>) {}
}

/// The `Listener` for the wave of the key set `held`. It hands each cell with a new key to the wave whose key
/// set includes that key, and detects exits.
struct Pickup<'a, W, R> {
    maze: &'a Patches,
    moves: u32,
    colour: usize,
    held: Keys,
    letters: Keys,
    /// The waves of the key sets numbered above `held`, starting with `held + 1`.
    richer: &'a mut [W],
    begun: &'a mut u64,
    arrivals: &'a mut Arrivals,
    recorder: &'a mut R,
    /// A bit for each key set whose wave has been handed cells by this listener.
    fed: u64,
    out: bool,
}

impl<S: Simd, W: Wave, R: Recorder> Listener<S> for Pickup<'_, W, R> {
    #[inline(always)]
    fn visited(&mut self, simd: S, patch: usize, cells: Cells<S>) {
        self.recorder.record(simd, self.moves, patch, self.colour, cells);
    }

    #[inline(always)]
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S>) -> Cells<S> {
        let kinds = &self.maze.all()[patch];
        let (out, letters) = kinds.finds(simd, self.colour, cells);
        if out {
            self.out = true;
            let exits = cells & kinds.kind(simd, EXIT, self.colour);
            self.arrivals.note_all(self.moves, patch, self.colour, exits, [self.held, OUT]);
        }
        for letter in ones(letters as u64) {
            let more = self.held | 1 << letter;
            let wave = &mut self.richer[(1 << letter) - 1];
            if *self.begun >> more & 1 == 0 {
                wave.reset(simd, self.maze, WaveRules::holding(more, self.letters));
            }
            let keys = cells & kinds.kind(simd, FIRST_KEY + letter as u8, self.colour);
            wave.add(simd, self.maze, patch, self.colour, keys);
            self.arrivals.note_all(self.moves, patch, self.colour, keys, [self.held, more]);
            *self.begun |= 1 << more;
            self.fed |= 1 << more;
        }
        cells
    }
}
