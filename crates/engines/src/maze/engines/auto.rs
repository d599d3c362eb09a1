//! The policy of `auto` for the maze: which method searches a maze, and when another takes over.
//!
//! 1. A maze of up to 16x16 cells goes to [`pocket`](super::pocket).
//! 2. A maze that looks like a labyrinth goes to [`corridors`](super::corridors): a small one at once, and a large one when
//!    [`walk`](super::walk) has run for a while. If they decline it, `walk` goes on without its dead ends, as in step 5. With one exit, no letter
//!    and no path to find, a labyrinth of up to 64x64 cells goes to [`chessboard`] instead, and in a large one `detours` run in place of `walk`.
//! 3. Any other maze with one exit and no letter goes to [`detours`](super::detours), or to a [`Flood`] if its path is wanted.
//! 4. In any other maze of up to 64x64 cells, [`bounds`](super::bounds) run first. If they leave the answer open, it goes
//!    to [`landmarks`] if it has fewer of those than key sets, and else to [`planes`](super::planes).
//! 5. A larger maze starts with `walk`. Whenever its states have doubled and it is not in corridors, `planes` get a turn. Once
//!    they move many waves, `landmarks` get the steps that `planes` have saved.
//! 6. If the planes find too few states per step, `walk` goes on: from their frontier, if that is ahead of its own.
//!
//! The thresholds were chosen by timing the `generate` families, real maps, and the boards that the `cliffs` example
//! finds, with AVX2 and AVX-512 on a Zen 4.

use fearless_simd::dispatch;

use super::bit_parallel::BitParallel;
use super::bounds::Bound;
use super::chessboard;
use super::code::Keys;
use super::corridors::Labyrinth;
use super::detours::Detours;
use super::landmarks;
use super::pocket::Pocket;
use super::walk::Walk;
use super::waves::patches::Patches;
use crate::corridors::seems_labyrinth;
use crate::engine::{Attempt, Engine, Search};
use crate::field::FieldFinder;
use crate::flood::Flood;
use crate::maze::DESCRIPTOR;
use crate::step_limit::StepLimit;
use crate::{Cell, Grid, Refusal, SearchLog, Variant};

/// The corridors take time for the whole maze, however near the exit is. Up to this many cells, that is a few microseconds.
const SMALL_AREA: usize = 8192;

/// Each further method must first load the maze, which takes longer than `textbook` takes for a short search. So in a maze that is
/// not small, `walk` visits this many states before any other method runs, and more in proportion to what that method costs:
const FIRST_STATES: usize = 768;
/// One state for so many cells before the dead ends are filled in, and for so many before the corridors run.
const CELLS_PER_STATE_BEFORE_FILLING: usize = 256;
const CELLS_PER_STATE_BEFORE_CORRIDORS: usize = 48;
/// The detours take this many steps before the corridors run, and one more for so many cells. A step finds about three states.
const FIRST_DETOUR_STEPS: usize = 128;
const CELLS_PER_DETOUR_STEP: usize = 256;
/// `walk` visits so many states for each patch before the planes run.
const STATES_PER_PATCH_BEFORE_PLANES: usize = 48;

/// A maze is read into patches only if they take up at most this many times its cells.
const MOST_PADDING: usize = 16;

/// A step of the planes takes as long as `walk` takes for about this many states: in a maze of one patch, and in a larger one.
const STATES_PER_SINGLE_STEP: f64 = 1.5;
const STATES_PER_TILED_STEP: f64 = 6.0;
/// Every frontier starts thin, so the planes get this many steps free. In one patch, that is enough to finish nearly all of
/// `maze-crowded` without counting any states.
const FREE_SINGLE_STEPS: usize = 768;
/// In a larger maze they get one free step for so many states that `walk` has visited.
const WALK_STATES_PER_FREE_STEP: usize = 24;

/// With this many waves on the move, the planes of a large maze are covering the same ground over and over.
const MANY_WAVES: usize = 4;
/// The planes and the landmarks together get one step for this many states. That bounds the loss if the landmarks never finish.
const STATES_PER_SHARED_STEP: f64 = 2.25;

/// The method that has loaded the maze.
#[derive(Clone, Copy)]
enum First {
    Corridors,
    WalkThenCorridors,
    Chessboard,
    DetoursThenCorridors,
    Detours,
    Bounds,
    Walk,
}

/// Whether the landmarks run beside the planes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LandmarksTurn {
    NotYet,
    Running,
    /// The maze has too many of them.
    Never,
}

pub struct Auto {
    variant: Variant,
    pocket: Pocket,
    labyrinth: Labyrinth,
    detours: Detours,
    flood: Flood,
    walk: Walk,
    waves: BitParallel,
    first: First,
    /// The start and the goal that have been set in place of the maze's own.
    ends: Option<(Cell, Cell)>,
}

impl Auto {
    pub fn new(variant: &Variant) -> Self {
        Self {
            variant: *variant,
            pocket: Pocket::new(variant),
            labyrinth: Labyrinth::default(),
            detours: Detours::default(),
            flood: Flood::new(&DESCRIPTOR, variant),
            walk: Walk::new(variant),
            waves: BitParallel::new(variant.instruction_set),
            first: First::Walk,
            ends: None,
        }
    }

    /// The number of patches that the maze takes, if they may be used.
    fn patches(&self, rows: usize, cols: usize) -> Option<usize> {
        let patches = Patches::count_for(rows, cols);
        let is_compact = patches == 1 || patches * Patches::PATCH_CELLS <= MOST_PADDING * rows * cols;
        (is_compact && patches <= self.variant.limits.patches).then_some(patches)
    }

    /// Checks the maze, and loads it into the method that runs first.
    fn load_first(&mut self, grid: Grid<'_>) -> Result<First, Refusal> {
        let rows = grid.rows();
        let cols = grid.cols();
        if seems_labyrinth(grid, &DESCRIPTOR) {
            if rows.max(cols) <= chessboard::SIDE && self.load_detours(grid) {
                Ok(First::Chessboard)
            } else if grid.area() > SMALL_AREA && Labyrinth::takes(rows, cols) && self.load_detours(grid) {
                Ok(First::DetoursThenCorridors)
            } else {
                self.load_labyrinth(grid)
            }
        } else if self.load_detours(grid) {
            Ok(First::Detours)
        } else if self.patches(rows, cols) == Some(1) {
            self.load_waves(grid).map(|()| First::Bounds)
        } else {
            self.load_walk(grid).map(|()| First::Walk)
        }
    }

    /// Says whether the maze suits the detours: it is valid, and has one exit and no letter.
    fn load_detours(&mut self, grid: Grid<'_>) -> bool {
        Detours::takes(grid.rows(), grid.cols())
            && dispatch!(self.variant.instruction_set, simd => self.detours.parse(simd, grid)).is_some()
    }

    fn load_labyrinth(&mut self, grid: Grid<'_>) -> Result<First, Refusal> {
        if !Labyrinth::takes(grid.rows(), grid.cols()) {
            self.load_walk(grid).map(|()| First::Walk)
        } else if grid.area() > SMALL_AREA {
            self.load_walk(grid).map(|()| First::WalkThenCorridors)
        } else if self.labyrinth.load(self.variant.instruction_set, grid, self.ends) {
            Ok(First::Corridors)
        } else {
            self.load_walk(grid).map(|()| First::Walk)
        }
    }

    // A maze that has been loaded once fails to load again only if its file has changed. It then has no right answer.
    fn load_waves(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        self.waves.load(grid)?;
        self.ends.inspect(|&(start, goal)| self.waves.maze.set_ends(start, goal));
        Ok(())
    }

    fn load_walk(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        let walk = self.walk.load(grid)?;
        self.ends.map_or(Ok(()), |(start, goal)| walk.set_ends(start, goal))
    }

    fn reload_and_search_corridors(
        &mut self,
        grid: Grid<'_>,
        log: &mut SearchLog,
        path: Option<&mut Vec<Cell>>,
    ) -> Option<u32> {
        self.labyrinth
            .load(self.variant.instruction_set, grid, self.ends)
            .then(|| self.search_corridors(grid, log, path))?
    }

    /// Searches the labyrinth that has been loaded, by its corridors or else by a new walk.
    fn search_corridors(
        &mut self,
        grid: Grid<'_>,
        log: &mut SearchLog,
        mut path: Option<&mut Vec<Cell>>,
    ) -> Option<u32> {
        let instruction_set = self.variant.instruction_set;
        if let Attempt::Done(moves) = self.labyrinth.search(instruction_set, log, path.as_deref_mut()) {
            return moves;
        }
        self.load_walk(grid).ok()?;
        self.walk.close_dead_ends(&self.labyrinth.dead_ends);
        self.walk.begin(path.is_some());
        self.go_on_walking(grid, log, path)
    }

    fn search_large_labyrinth(
        &mut self,
        grid: Grid<'_>,
        log: &mut SearchLog,
        mut path: Option<&mut Vec<Cell>>,
    ) -> Option<u32> {
        let instruction_set = self.variant.instruction_set;
        self.walk.begin(path.is_some());
        if let Attempt::Done(moves) =
            self.walk.advance(FIRST_STATES + grid.area() / CELLS_PER_STATE_BEFORE_FILLING, None, log)
        {
            return self.walk.end(moves, path);
        }
        if self.labyrinth.load(instruction_set, grid, self.ends) {
            self.walk.close_dead_ends(&self.labyrinth.dead_ends);
            if let Attempt::Done(moves) = self.walk.advance(
                3 * FIRST_STATES + grid.area() / CELLS_PER_STATE_BEFORE_CORRIDORS,
                None,
                log,
            ) {
                return self.walk.end(moves, path);
            }
            if let Attempt::Done(moves) = self.labyrinth.search(instruction_set, log, path.as_deref_mut()) {
                return moves;
            }
        }
        self.go_on_walking(grid, log, path)
    }

    fn search_one_patch(
        &mut self,
        grid: Grid<'_>,
        log: &mut SearchLog,
        path: Option<&mut Vec<Cell>>,
    ) -> Option<u32> {
        self.waves.begin(path.is_some());
        let letters = match self.waves.bound(log) {
            Bound::Answer(moves) => return self.waves.end(moves, path),
            Bound::OnlyThese(letters) => letters,
        };
        // The landmarks take one BFS each, and the planes one for each key set.
        let landmarks = self.waves.count_landmarks();
        let key_sets = |letters: Keys| 1 << letters.count_ones();
        if landmarks <= key_sets(letters) && landmarks <= key_sets(letters & self.waves.useful_letters()) {
            self.waves.begin_landmarks();
            let moves = self.waves.run_landmarks(usize::MAX, log).unlimited();
            return self.waves.end(moves, path);
        }

        let limit = StepLimit::new(FREE_SINGLE_STEPS, STATES_PER_SINGLE_STEP, &self.variant.limits);
        self.waves.begin_planes(letters);
        let mut allowed = limit.at(0);
        loop {
            if let Attempt::Done(moves) = self.waves.run_planes(allowed, log) {
                return self.waves.end(moves, path);
            }
            let planes = self.waves.report_planes();
            allowed = limit.at(planes.states);
            if allowed < planes.next_due {
                self.load_walk(grid).ok()?;
                return self.waves.hand_over(&mut self.walk, log, path);
            }
        }
    }

    /// Goes on with a walk that has begun. Whenever its states have doubled and it is not in corridors, the waves get a turn.
    fn go_on_walking(
        &mut self,
        grid: Grid<'_>,
        log: &mut SearchLog,
        path: Option<&mut Vec<Cell>>,
    ) -> Option<u32> {
        let first_states = if grid.area() <= SMALL_AREA { 0 } else { FIRST_STATES };
        let patches = self.patches(grid.rows(), grid.cols());
        let mut states =
            patches.map_or(usize::MAX, |patches| first_states + STATES_PER_PATCH_BEFORE_PLANES * patches);
        let mut landmarks = None;
        loop {
            if let Attempt::Done(moves) = self.walk.advance(states, None, log) {
                return self.walk.end(moves, path);
            }
            states = 2 * self.walk.states();
            if self.walk.is_in_corridors() {
                continue;
            }
            let landmarks = match &mut landmarks {
                Some(landmarks) => landmarks,
                None => {
                    self.load_waves(grid).ok()?;
                    self.waves.begin(path.is_some());
                    self.waves.begin_planes(self.waves.useful_letters());
                    landmarks.insert(LandmarksTurn::NotYet)
                }
            };
            if let Attempt::Done(moves) = self.run_waves(landmarks, log) {
                return self.waves.end(moves, path);
            } else if self.waves.planes_moves() > self.walk.moves() {
                return self.waves.hand_over(&mut self.walk, log, path);
            }
        }
    }

    /// Runs the planes, with the landmarks beside them. It is unfinished if the planes find too few states.
    fn run_waves(&mut self, landmarks: &mut LandmarksTurn, log: &mut SearchLog) -> Attempt {
        let Self { waves, walk, variant: Variant { limits, .. }, .. } = self;
        let planes_limit =
            StepLimit::new(walk.states() / WALK_STATES_PER_FREE_STEP, STATES_PER_TILED_STEP, limits);
        let shared_limit = StepLimit::new(0, STATES_PER_SHARED_STEP, limits);
        loop {
            let planes = waves.report_planes();
            let allowed = planes_limit.at(planes.states);
            if planes.steps >= allowed {
                return Attempt::Unfinished;
            }
            if *landmarks == LandmarksTurn::NotYet
                && planes.waves >= MANY_WAVES
                && planes.states >= walk.states()
            {
                *landmarks = LandmarksTurn::Never;
                if waves.count_landmarks() <= landmarks::MOST {
                    waves.begin_landmarks();
                    *landmarks = LandmarksTurn::Running;
                }
            }
            let saved_steps = shared_limit.at(planes.states).saturating_sub(planes.steps);
            if *landmarks == LandmarksTurn::Running
                && let Attempt::Done(moves) = waves.run_landmarks(saved_steps, log)
            {
                return Attempt::Done(moves);
            }
            if let Attempt::Done(moves) = waves.run_planes(planes.next_due.min(allowed), log) {
                return Attempt::Done(moves);
            }
        }
    }
}

impl Engine for Auto {
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        if Pocket::fits(grid.rows(), grid.cols()) {
            return self.pocket.load(grid);
        }
        self.ends = None;
        self.first = self.load_first(grid)?;
        Ok(self)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let detours = if Detours::takes(rows, cols) { Detours::footprint(rows, cols) } else { 0 };
        let waves = self.patches(rows, cols).map_or(0, |_| BitParallel::footprint(rows, cols, true));
        let labyrinth = if Labyrinth::takes(rows, cols) { Labyrinth::footprint(rows, cols) } else { 0 };
        labyrinth + detours + waves + self.walk.footprint(rows, cols)
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        if Pocket::fits(rows, cols) {
            return Pocket::TRAIL_FOOTPRINT;
        }
        let waves = self.patches(rows, cols).map_or(0, |_| BitParallel::trail_footprint(rows, cols));
        (waves + self.walk.trail_footprint(rows, cols)).max(self.flood.footprint(rows, cols))
    }

    fn bytes(&self) -> usize {
        self.pocket.bytes()
            + self.labyrinth.bytes()
            + self.detours.bytes()
            + self.flood.bytes()
            + self.walk.bytes()
            + self.waves.bytes()
    }
}

impl Search for Auto {
    fn run(&mut self, grid: Grid<'_>, log: &mut SearchLog, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        let instruction_set = self.variant.instruction_set;
        match self.first {
            First::Chessboard | First::DetoursThenCorridors if path.is_some() => {
                // Neither keeps a trail.
                self.first = self.load_labyrinth(grid).ok()?;
                self.run(grid, log, path)
            }
            First::Chessboard => {
                dispatch!(instruction_set, simd => chessboard::search(simd, &self.detours.rows(), self.detours.ends, log))
            }
            First::DetoursThenCorridors => {
                let most_steps = FIRST_DETOUR_STEPS + grid.area() / CELLS_PER_DETOUR_STEP;
                match dispatch!(instruction_set, simd => self.detours.search(simd, most_steps, log)) {
                    Attempt::Done(moves) => moves,
                    Attempt::Unfinished => self.reload_and_search_corridors(grid, log, None),
                }
            }
            First::Detours if path.is_none() => {
                dispatch!(instruction_set, simd => self.detours.search(simd, usize::MAX, log)).unlimited()
            }
            // The detours keep no trail.
            First::Detours => {
                let [start, exit] = self.detours.ends;
                self.flood.load(grid);
                self.flood.shortest(grid, start, exit, log, path)
            }
            First::Bounds => self.search_one_patch(grid, log, path),
            // Other ends keep other dead ends open.
            First::Corridors if self.ends.is_some() => self.reload_and_search_corridors(grid, log, path),
            First::Corridors => self.search_corridors(grid, log, path),
            First::WalkThenCorridors => self.search_large_labyrinth(grid, log, path),
            First::Walk => {
                self.walk.begin(path.is_some());
                self.go_on_walking(grid, log, path)
            }
        }
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.ends = Some((start, goal));
        match self.first {
            First::Chessboard | First::DetoursThenCorridors | First::Detours => {
                self.detours.ends = [start, goal]
            }
            First::Bounds => self.waves.maze.set_ends(start, goal),
            First::Walk | First::WalkThenCorridors => self.walk.set_ends(start, goal)?,
            First::Corridors => {}
        }
        Ok(())
    }
}
