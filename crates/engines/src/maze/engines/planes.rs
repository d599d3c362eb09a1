//! Breadth-first search with one bit-parallel wave for each key set.
//!
//! **The idea.** The textbook's 64 floors become up to 64 [waves](super::parts::wave), all stepped once a move.
//! A wave passes the doors of its key set. Where it reaches a key that it lacks, those cells go over to the
//! wave that has the key. A wave is only set up when that first happens, and dropped when it dies out.
//!
//! ```text
//!   maze         a . 0 A 1
//!   no keys      2 1 0 # .      At move 2 the wave without keys reaches a, and hands that
//!   key a        2 3 4 5 6      cell over to the wave with it, which passes the door.
//! ```
//!
//! **Why it is exact.** It visits the textbook's states at the textbook's moves. Key sets are taken in
//! ascending order, so cells that go over are visited by their new wave in the same move.
//!
//! **Cost.** Moves × live key sets × patches with a front, at about 30 vector operations each.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::parts::arrivals::{Arrivals, OUT};
use super::parts::cells::Cells;
use super::parts::code::{ALL_KEYS, EXIT, FIRST_KEY, Keys};
use super::parts::cost;
use super::parts::map::Map;
use super::parts::retrace::Retracer;
use super::parts::sizes::ForSize;
use super::parts::wave::{Frontier, Listener, Rules, Wave};
use crate::engine::{Progress, Search};
use crate::grid::bits::ones;
use crate::{Budget, Cell, Grid, InstructionSet, Method, Refusal, Variant};

const KEY_SETS: usize = ALL_KEYS + 1;

/// This many times the last move's cost is kept back. It covers the move that empties the budget, and the
/// hand-over of a frontier that is too narrow to pay for that move.
const RESERVED_MOVES: usize = 2;

pub struct Planes<W, const N: usize> {
    /// The wave of each key set.
    waves: Box<[W; KEY_SETS]>,
    /// Sets of key sets: those whose wave has been set up, those whose wave is moving, and those whose wave
    /// has moved since its states were counted.
    begun: u64,
    live: u64,
    uncounted: u64,
    /// The letters whose keys are worth picking up.
    pub letters: Keys,
    pub moves: u32,
    /// How many patches have been stepped: in all, and for the last move.
    pub steps: usize,
    pub last_steps: usize,
    /// The budget that must be left for another move, in steps.
    pub reserve: usize,
    /// How many patches the waves have opened, and how many states have been counted.
    opened: usize,
    states: usize,
    /// The last frontier that was counted.
    ahead: Ahead,
}

#[derive(Clone, Copy, Default)]
struct Ahead {
    moves: u32,
    /// The states up to and with this frontier.
    states: usize,
    /// Whether its states have earned what their move costs.
    pays: bool,
}

impl<W: Default, const N: usize> Default for Planes<W, N> {
    fn default() -> Self {
        let waves = Box::new(std::array::from_fn(|_| W::default()));
        let (begun, live, uncounted, letters, moves, steps, last_steps, reserve, opened, states, ahead) =
            Default::default();
        Self {
            waves,
            begun,
            live,
            uncounted,
            letters,
            moves,
            steps,
            last_steps,
            reserve,
            opened,
            states,
            ahead,
        }
    }
}

impl<W: Wave<N>, const N: usize> Planes<W, N> {
    #[simd]
    #[inline(never)]
    pub fn begin<S: Simd>(&mut self, simd: S, map: &Map<N>, letters: Keys, budget: &mut Budget) {
        budget.note(Method::Planes);
        self.waves[0].start(simd, map, Rules::holding(0, letters));
        (self.letters, self.begun, self.live, self.uncounted) = (letters, 1, 1, 0);
        (self.moves, self.steps, self.last_steps, self.opened, self.states) = (0, 0, 0, 0, 0);
        self.ahead = Ahead::default();
    }

    /// How many waves are moving.
    pub fn live(&self) -> usize {
        self.live.count_ones() as usize
    }

    /// The colour of the cells that the next move visits.
    fn colour(&self, map: &Map<N>) -> usize {
        (map.start.1 + self.moves as usize) % 2
    }

    /// Makes at least one move, and goes on until it has the answer, has taken the `wanted` steps, or has only its
    /// reserve left of the `affordable` ones. Setting a wave up counts as the steps that it costs.
    #[simd]
    #[inline(never)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        map: &Map<N>,
        (wanted, affordable): (usize, usize),
        budget: &mut Budget,
        arrivals: &mut Arrivals,
        recorder: &mut impl Recorder<N>,
    ) -> Progress {
        let Self { mut live, mut moves, mut steps, letters, .. } = *self;
        let setting_up = |begun: u64| (u64::from(begun.count_ones()) * cost::OPEN_PATCH / W::STEP) as usize;
        let mut spent = steps + setting_up(self.begun);
        let (last_wanted, last_affordable) = (steps.saturating_add(wanted), spent.saturating_add(affordable));
        let progress = 'search: loop {
            let colour = (map.start.1 + moves as usize) % 2;
            let (mut waiting, steps_before) = (std::mem::take(&mut live), steps);
            while waiting != 0 {
                let (held, bit) = (waiting.trailing_zeros() as usize, waiting & waiting.wrapping_neg());
                let (poorer, richer) = self.waves.split_at_mut(held + 1);
                let (begun, arrivals, recorder) = (&mut self.begun, &mut *arrivals, &mut *recorder);
                let mut pickup = Pickup {
                    map,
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
                let busy = poorer[held].step(simd, map, colour, &mut pickup);
                if pickup.out {
                    break 'search Progress::Done(Some(moves));
                }
                waiting = waiting ^ bit | pickup.fed;
                live |= if busy > 0 { bit } else { 0 };
                steps += busy;
            }
            if live == 0 {
                break Progress::Done(None);
            }
            moves += 1;
            self.uncounted |= live;
            let before = std::mem::replace(&mut spent, steps + setting_up(self.begun));
            let reserve = RESERVED_MOVES * (spent - before);
            if steps >= last_wanted || spent + reserve >= last_affordable {
                (self.last_steps, self.reserve) = (steps - steps_before, reserve);
                break Progress::Unfinished;
            }
        };
        let opened = ones(self.begun).map(|held| self.waves[held].patches_opened()).sum();
        budget.spend(
            (steps - self.steps) as u64 * W::step_work(budget)
                + W::opening_work(budget, opened - self.opened),
        );
        if progress == Progress::Unfinished {
            // Each step has visited at least one state.
            budget.prove(steps as u64 * cost::STATE);
        }
        (self.live, self.moves, self.steps, self.opened) = (live, moves, steps, opened);
        progress
    }

    /// Counts the states that have been visited since the last time, all of which the textbook visits too.
    #[simd]
    #[inline(never)]
    pub fn prove<S: Simd>(&mut self, simd: S, map: &Map<N>, budget: &mut Budget) -> usize {
        let (colour, before) = (self.colour(map), self.states);
        for held in ones(std::mem::take(&mut self.uncounted)) {
            let (states, patches) = self.waves[held].count_new(simd, map, colour);
            self.states += states;
            budget.spend(budget.vector_work((patches * N) as u64 * cost::COUNT_PATCH));
        }
        budget.prove(self.states as u64 * cost::STATE);
        self.states - before
    }

    /// Whether the last move's states were counted ahead of it, and paid for it.
    pub fn was_paid_ahead(&self) -> bool {
        self.ahead.pays && self.ahead.moves + 1 == self.moves
    }

    /// Whether the next move's states have been counted, and pay for it.
    pub fn is_paid_ahead(&self) -> bool {
        self.ahead.pays && self.ahead.moves == self.moves
    }

    /// Ends the search if an exit is about to be visited. Otherwise the textbook queues the whole frontier, which
    /// is counted ahead of its move. The states so far must have been counted, [afterwards](Self::prove) or ahead.
    #[simd]
    #[inline(never)]
    pub fn prove_frontier<S: Simd>(
        &mut self,
        simd: S,
        map: &Map<N>,
        budget: &mut Budget,
        arrivals: &mut Arrivals,
    ) -> Progress {
        let (colour, mut states, mut patches, mut out) = (self.colour(map), 0, 0, false);
        for held in ones(self.live) {
            self.waves[held].for_each_frontier(
                simd,
                colour,
                #[inline(always)]
                |Frontier { patch, cells, hits }| {
                    let exits = hits & map.patches()[patch].kind(simd, EXIT, colour);
                    if exits.any() {
                        out = true;
                        arrivals.note_all(self.moves, (patch, colour, exits), [held, OUT]);
                    }
                    (states, patches) = (states + cells.without(hits).count(), patches + 1);
                },
            );
        }
        let counting = budget.vector_work((patches * N) as u64 * cost::COUNT_FRONTIER);
        budget.spend(counting);
        if out {
            return Progress::Done(Some(self.moves));
        }
        let next_move = (self.reserve / RESERVED_MOVES) as u64 * W::step_work(budget) + counting;
        let (states, left) = (self.states.max(self.ahead.states) + states, budget.left());
        // The states earn nothing if another method has proved as much already.
        budget.prove(states as u64 * cost::STATE);
        self.ahead = Ahead { moves: self.moves, states, pays: budget.left() - left >= next_move as i64 };
        Progress::Unfinished
    }

    /// Lists the states that the next move would visit.
    #[simd]
    #[inline(never)]
    pub fn list_frontier<S: Simd>(&self, simd: S, map: &Map<N>, states: &mut Vec<(Cell, Keys)>) {
        let colour = self.colour(map);
        for held in ones(self.live) {
            self.waves[held].for_each_frontier(
                simd,
                colour,
                #[inline(always)]
                |Frontier { patch, cells, .. }| {
                    let corner = map.corner_of(patch);
                    for member in cells.members() {
                        states.push((Map::<N>::cell_at(corner, colour, member), held));
                    }
                },
            );
        }
    }

    /// Whether a state has been visited. It also says so of a door that these keys do not open.
    #[inline]
    pub fn has_visited(&self, map: &Map<N>, cell: Cell, keys: Keys) -> bool {
        self.begun >> keys & 1 == 1 && self.waves[keys].has_visited(map.position_of(cell))
    }

    pub fn footprint(patches: usize) -> usize {
        KEY_SETS * (size_of::<W>() + W::footprint(patches))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.waves) + self.waves.iter().map(W::bytes).sum::<usize>()
    }
}

/// Hears of all cells that any wave visits, with the move, the patch and the colour.
pub trait Recorder<const N: usize> {
    fn record<S: Simd>(&mut self, simd: S, moves: u32, place: (usize, usize), cells: Cells<S, N>);
}

impl<const N: usize> Recorder<N> for () {
    #[inline(always)]
    fn record<S: Simd>(&mut self, _: S, _: u32, _: (usize, usize), _: Cells<S, N>) {}
}

/// Hands the cells where a wave finds keys over to the waves that hold them.
struct Pickup<'a, W, R, const N: usize> {
    map: &'a Map<N>,
    moves: u32,
    colour: usize,
    held: Keys,
    letters: Keys,
    /// The waves of the key sets after `held`.
    richer: &'a mut [W],
    begun: &'a mut u64,
    arrivals: &'a mut Arrivals,
    recorder: &'a mut R,
    /// The key sets that have got cells.
    fed: u64,
    out: bool,
}

impl<S: Simd, W: Wave<N>, R: Recorder<N>, const N: usize> Listener<S, N> for Pickup<'_, W, R, N> {
    #[inline(always)]
    fn visited(&mut self, simd: S, patch: usize, cells: Cells<S, N>) {
        self.recorder.record(simd, self.moves, (patch, self.colour), cells);
    }

    #[inline(always)]
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S, N>) -> Cells<S, N> {
        let kinds = &self.map.patches()[patch];
        let (out, letters) = kinds.finds(simd, self.colour, cells);
        if out {
            self.out = true;
            let exits = cells & kinds.kind(simd, EXIT, self.colour);
            self.arrivals.note_all(self.moves, (patch, self.colour, exits), [self.held, OUT]);
        }
        for letter in ones(letters as u64) {
            let (more, wave) = (self.held | 1 << letter, &mut self.richer[(1 << letter) - 1]);
            if *self.begun >> more & 1 == 0 {
                wave.reset(simd, self.map, Rules::holding(more, self.letters));
            }
            let keys = cells & kinds.kind(simd, FIRST_KEY + letter as u8, self.colour);
            wave.add(simd, self.map, patch, self.colour, keys);
            self.arrivals.note_all(self.moves, (patch, self.colour, keys), [self.held, more]);
            *self.begun |= 1 << more;
            self.fed |= 1 << more;
        }
        cells
    }
}

/// The engine that uses nothing but the planes.
pub struct PlanesEngine<W, const N: usize> {
    instruction_set: InstructionSet,
    map: Map<N>,
    planes: Planes<W, N>,
    arrivals: Arrivals,
    retracer: Retracer<N>,
}

impl<W: Wave<N>, const N: usize> ForSize for PlanesEngine<W, N> {
    fn new(variant: &Variant) -> Self {
        let (map, planes, arrivals, retracer) = Default::default();
        Self { instruction_set: variant.instruction_set, map, planes, arrivals, retracer }
    }

    fn footprint(_: &Variant, rows: usize, cols: usize) -> usize {
        let patches = Map::<N>::patches_for(rows, cols);
        Map::<N>::footprint(patches).saturating_add(Planes::<W, N>::footprint(patches))
    }

    fn trail_footprint(_: &Variant, rows: usize, cols: usize) -> usize {
        Retracer::<N>::footprint(rows, cols)
    }

    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        self.map.load(self.instruction_set, grid)
    }

    fn bytes(&self) -> usize {
        self.map.bytes() + self.planes.bytes() + self.arrivals.bytes() + self.retracer.bytes()
    }
}

impl<W: Wave<N>, const N: usize> Search for PlanesEngine<W, N> {
    fn run(&mut self, _: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        let Self { map, planes, arrivals, .. } = self;
        dispatch!(self.instruction_set, simd => {
            planes.begin(simd, map, ALL_KEYS, budget);
            planes.run(simd, map, (usize::MAX, usize::MAX), budget, arrivals, &mut ()).unlimited()
        })
    }

    fn trace(&mut self, grid: Grid<'_>, budget: &mut Budget, path: &mut Vec<Cell>) -> Option<u32> {
        self.arrivals.begin(grid.area());
        let moves = self.run(grid, budget);
        let Self { instruction_set, map, planes, arrivals, retracer } = self;
        retracer.append_path(*instruction_set, (grid, map), &mut planes.waves[0], (arrivals, moves), path);
        moves
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.map.set_ends(start, goal);
        Ok(())
    }
}
