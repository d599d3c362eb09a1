//! The maze's `auto` engine, which chooses the method that searches a maze, and decides when to switch to
//! another. A *letter* is a key or a door, and a *state* is a cell together with a key set (the keys held). A
//! *patch* is a 64x64 tile of the maze, and a *step* is one pass of a method's inner loop.
//!
//! 1. A maze of up to 16x16 cells is solved by [`pocket`](super::pocket).
//! 2. A maze that looks like a labyrinth is solved by [`corridors`](super::corridors): immediately if it has
//!    at most `SMALL_AREA` cells, and otherwise after [`walk`](super::walk) has run for a while. If
//!    `corridors` rejects the maze, `walk` continues as in step 5, skipping any filled dead ends. There is a
//!    special case for labyrinths with one exit and no letters, when no path is requested: [`chessboard`]
//!    solves those of up to 64x64 cells, and above `SMALL_AREA` cells `detours` runs instead of `walk`.
//! 3. Any other maze with one exit and no letters is solved by [`detours`](super::detours), or by a [`Flood`]
//!    if the path is requested. This step and that special case apply only if `Detours::takes` accepts the
//!    maze's size, which needs at least 17 columns.
//! 4. In any other maze of up to 64x64 cells, [`bounds`](super::bounds) runs first. If that does not settle
//!    the answer, [`landmarks`] runs if the maze has no more landmarks (start, exits, keys and doors) than
//!    there are subsets of the keys that still matter. Otherwise [`planes`](super::planes) runs.
//! 5. A larger maze starts with `walk`. Each time that `walk` has doubled its number of visited states,
//!    `planes` runs for a while, unless `walk` is mostly following corridors or the maze is too thin or too
//!    large for patches. Once `planes` has visited as many states as `walk` and is searching at least
//!    `MANY_WAVES` key sets at once, `landmarks` also runs, unless the maze has too many landmarks.
//!    `landmarks` uses the part of a shared step budget that `planes` has not spent.
//! 6. If `planes` finds too few states per step, `walk` runs instead. It continues from the frontier of
//!    whichever of the two has searched deeper.
//!
//! The thresholds were chosen by timing generated boards, real maps, and the slow boards that the `cliffs`
//! example program finds, with AVX2 and AVX-512 on a Zen 4.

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

/// Labyrinths of up to this many cells go straight to `corridors`. That method processes the whole maze
/// however near the exit is, but at this size it takes only a few microseconds.
const SMALL_AREA: usize = 8192;

/// When a maze larger than `SMALL_AREA` starts with `walk`, that method visits at least this many states
/// before `auto` tries another method. The constants below add more states, in proportion to the cost of that
/// method. The delay pays off because each method must first load the maze, which takes longer than a short
/// search.
const FIRST_STATES: usize = 768;
/// In a large labyrinth, `walk` may visit `area / CELLS_PER_STATE_BEFORE_FILLING` extra states before the
/// dead ends are filled in. `corridors` runs once `walk` has visited
/// `3 * FIRST_STATES + area / CELLS_PER_STATE_BEFORE_CORRIDORS` states in total.
const CELLS_PER_STATE_BEFORE_FILLING: usize = 256;
const CELLS_PER_STATE_BEFORE_CORRIDORS: usize = 48;
/// In a large labyrinth, `detours` may take `FIRST_DETOUR_STEPS + area / CELLS_PER_DETOUR_STEP` steps before
/// `corridors` takes over. One step finds about three states.
const FIRST_DETOUR_STEPS: usize = 128;
const CELLS_PER_DETOUR_STEP: usize = 256;
/// Before `planes` first runs, `walk` visits this many extra states for each 64x64 patch of the maze.
const STATES_PER_PATCH_BEFORE_PLANES: usize = 48;

/// The methods that work on 64x64 patches are used only if the maze fits in one patch, or if padding it to
/// whole patches multiplies its area by at most this factor.
const MOST_PADDING: usize = 16;

/// One step of `planes` takes about as long as `walk` takes to visit this many states. The `SINGLE` value is
/// for a maze of one patch, and the `TILED` value is for a larger maze.
const STATES_PER_SINGLE_STEP: f64 = 1.5;
const STATES_PER_TILED_STEP: f64 = 6.0;
/// In a maze of one patch, `planes` may take this many steps before its progress is first checked, because
/// every frontier is small at first. Nearly all `maze-crowded` cases are solved within these steps.
const FREE_SINGLE_STEPS: usize = 768;
/// In a maze of several patches, the initial step allowance of `planes` is the number of states that `walk`
/// has visited, divided by this.
const WALK_STATES_PER_FREE_STEP: usize = 24;

/// In a large maze, `landmarks` may start once `planes` is searching this many key sets at once, because
/// `planes` then covers the same cells repeatedly. `planes` must also have visited as many states as `walk`,
/// and the maze must have at most `landmarks::MOST` landmarks.
const MANY_WAVES: usize = 4;
/// `planes` and `landmarks` share a budget of one step per this many states that `planes` has visited. This
/// limits the time wasted if `landmarks` never finishes.
const STATES_PER_SHARED_STEP: f64 = 2.25;

/// The method, or sequence of methods, that `load_first` chose. The first method named has loaded the maze.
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

/// Whether `landmarks` is running alternately with `planes`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LandmarksTurn {
    NotYet,
    Running,
    /// The maze has more landmarks (start, exits, keys and doors) than the `landmarks` method supports.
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
    /// The start and the goal passed to `set_ends`, which replace the maze's own start and exits.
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

    /// Returns the number of 64x64 patches that cover the maze. Returns `None` if they would be mostly
    /// padding, or if there would be more than `Limits::patches` of them.
    fn patches(&self, rows: usize, cols: usize) -> Option<usize> {
        let patches = Patches::count_for(rows, cols);
        let is_compact = patches == 1 || patches * Patches::PATCH_CELLS <= MOST_PADDING * rows * cols;
        (is_compact && patches <= self.variant.limits.patches).then_some(patches)
    }

    /// Validates the maze, chooses the method that runs first, and loads the maze into that method.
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

    /// Tries to load the maze into `detours`. Returns true if the maze has a supported size, is valid, and
    /// has one exit and no keys or doors.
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

    // Reloading a maze that has loaded once can fail only if its file has changed in the meantime. There is
    // no correct answer in that case, so the searches just return `None`.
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

    /// Searches the loaded labyrinth with `corridors`. If that method gives up, starts a new search with
    /// `walk`.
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
        self.resume_walk(grid, log, path)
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
        self.resume_walk(grid, log, path)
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
        // Choose the method that needs fewer searches: `landmarks` runs one BFS per landmark, and `planes`
        // runs one per key set.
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

    /// Resumes a `walk` search that has already begun. Each time that its number of visited states doubles,
    /// `run_waves` tries the bit-parallel methods, unless `walk` is mostly following corridors or `patches`
    /// returns `None`.
    fn resume_walk(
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

    /// Runs `planes`, alternating with `landmarks` once that is worthwhile. Returns `Attempt::Unfinished` if
    /// `planes` finds too few states per step.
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
                // Neither `chessboard` nor `detours` can reconstruct a path, so reload the maze for a method
                // that can.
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
            // `detours` cannot reconstruct a path, so use `flood` instead.
            First::Detours => {
                let [start, exit] = self.detours.ends;
                self.flood.load(grid);
                self.flood.shortest(grid, start, exit, log, path)
            }
            First::Bounds => self.search_one_patch(grid, log, path),
            // `set_ends` has moved the start and the goal, which changes the dead ends that may be filled in.
            // So reload the maze.
            First::Corridors if self.ends.is_some() => self.reload_and_search_corridors(grid, log, path),
            First::Corridors => self.search_corridors(grid, log, path),
            First::WalkThenCorridors => self.search_large_labyrinth(grid, log, path),
            First::Walk => {
                self.walk.begin(path.is_some());
                self.resume_walk(grid, log, path)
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
