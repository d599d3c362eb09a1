//! The policy of `auto` for the maze: which method searches a maze, and when another takes over.
//!
//! 1. A maze of up to 16x16 cells goes to [`pocket`](super::pocket).
//! 2. A maze with one exit and no letter goes to [`detours`](super::detours), unless it looks like a labyrinth.
//! 3. In any other maze of up to 64x64 cells, [`bounds`](super::bounds) run first. If they leave the answer open, it goes
//!    to [`landmarks`] if it has fewer of those than key sets, and else to [`planes`](super::planes).
//! 4. A larger maze starts with [`walk`](super::walk). If that neither ends soon nor runs in corridors, `planes` start over.
//!    Once they move many waves, `landmarks` get the steps that `planes` have saved.
//! 5. If the planes find too few states per step, their frontier goes to `walk`.
//!
//! The thresholds were chosen by timing the `generate` families, real maps, and the boards that the `cliffs` example
//! finds, with AVX2 and AVX-512 on a Zen 4.

use fearless_simd::dispatch;

use super::bit_parallel::BitParallel;
use super::bounds::Bound;
use super::code::Keys;
use super::detours::Detours;
use super::landmarks;
use super::pocket::Pocket;
use super::walk::{Walk, seems_labyrinth};
use super::waves::patches::Patches;
use crate::engine::{Attempt, Engine, Search};
use crate::step_limit::StepLimit;
use crate::{Cell, Grid, Refusal, SearchLog, Variant};

/// A maze is read into patches only if they take up at most this many times its cells.
const MOST_PADDING: usize = 16;

/// Before a large maze is read into patches, `walk` visits this many states for each patch. That takes as long as the
/// reading, so a search that is short, or stays in a corridor, does not pay for two readings.
const WALK_STATES_PER_PATCH: usize = 64;

/// A step of the planes takes as long as `walk` takes for about this many states: in a maze of one patch, and in a larger one.
const STATES_PER_SINGLE_STEP: f64 = 1.5;
const STATES_PER_TILED_STEP: f64 = 5.0;
/// Every frontier starts thin, so the planes get this many steps free. In one patch, that is enough to finish nearly all of
/// `maze-crowded` without counting any states.
const FREE_SINGLE_STEPS: usize = 768;
const FREE_STEPS_PER_PATCH: usize = 8;

/// With this many waves on the move, the planes of a large maze are covering the same ground over and over.
const MANY_WAVES: usize = 4;
/// The planes and the landmarks together get one step for this many states. In the open that is about five steps of the
/// landmarks for each one of the planes, and one and a half times the time of `textbook` if the landmarks never finish.
const STATES_PER_SHARED_STEP: f64 = 4.0;

/// The method that has loaded the maze.
#[derive(Clone, Copy)]
enum First {
    Detours,
    Bounds,
    Walk,
}

pub struct Auto {
    variant: Variant,
    pocket: Pocket,
    detours: Detours,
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
            detours: Detours::default(),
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
    fn load_first(&mut self, grid: Grid<'_>, may_use_detours: bool) -> Result<(), Refusal> {
        let is_labyrinth = seems_labyrinth(grid);
        if may_use_detours
            && !is_labyrinth
            && Detours::takes(grid.rows(), grid.cols())
            && dispatch!(self.variant.instruction_set, simd => self.detours.parse(simd, grid)).is_some()
        {
            self.first = First::Detours;
            Ok(())
        } else if !is_labyrinth && self.patches(grid.rows(), grid.cols()) == Some(1) {
            self.first = First::Bounds;
            self.load_waves(grid)
        } else {
            self.first = First::Walk;
            self.load_walk(grid)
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

    fn search_from_walk(
        &mut self,
        grid: Grid<'_>,
        log: &mut SearchLog,
        path: Option<&mut Vec<Cell>>,
    ) -> Option<u32> {
        let patches = self.patches(grid.rows(), grid.cols());
        let mut states = patches.map_or(usize::MAX, |patches| WALK_STATES_PER_PATCH * patches);
        self.walk.begin(path.is_some());
        loop {
            match self.walk.advance(states, None, log) {
                Attempt::Done(moves) => return self.walk.end(moves, path),
                Attempt::Unfinished if self.walk.is_in_corridors() => states *= 2,
                Attempt::Unfinished => break,
            }
        }

        self.load_waves(grid).ok()?;
        self.waves.begin(path.is_some());
        match self.run_waves(log) {
            Attempt::Done(moves) => self.waves.end(moves, path),
            Attempt::Unfinished if self.waves.planes_moves() > self.walk.moves() => {
                self.load_walk(grid).ok()?;
                self.waves.hand_over(&mut self.walk, log, path)
            }
            Attempt::Unfinished => {
                let moves = self.walk.advance(usize::MAX, None, log).unlimited();
                self.walk.end(moves, path)
            }
        }
    }

    /// Runs the planes of a large maze, with the landmarks beside them. It is unfinished if the planes find too few states.
    fn run_waves(&mut self, log: &mut SearchLog) -> Attempt {
        let Self { waves, walk, variant: Variant { limits, .. }, .. } = self;
        let free_steps = FREE_STEPS_PER_PATCH * waves.maze.all().len();
        let planes_limit = StepLimit::new(free_steps, STATES_PER_TILED_STEP, limits);
        let shared_limit = StepLimit::new(0, STATES_PER_SHARED_STEP, limits);
        let mut has_landmarks = None;
        waves.begin_planes(waves.useful_letters());
        loop {
            let planes = waves.report_planes();
            let states = planes.states.max(walk.states());
            if planes.steps >= planes_limit.at(states) {
                return Attempt::Unfinished;
            }
            if has_landmarks.is_none() && planes.waves >= MANY_WAVES {
                let fit = waves.count_landmarks() <= landmarks::MOST;
                if *has_landmarks.insert(fit) {
                    waves.begin_landmarks();
                }
            }
            if has_landmarks == Some(true)
                && let done @ Attempt::Done(_) =
                    waves.run_landmarks(shared_limit.at(states).saturating_sub(planes.steps), log)
            {
                return done;
            }
            if let done @ Attempt::Done(_) =
                waves.run_planes(planes.next_due.min(planes_limit.at(states)), log)
            {
                return done;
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
        self.load_first(grid, true)?;
        Ok(self)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let detours = if Detours::takes(rows, cols) { Detours::footprint(rows, cols) } else { 0 };
        let waves = self.patches(rows, cols).map_or(0, |_| BitParallel::footprint(rows, cols, true));
        detours + waves + self.walk.footprint(rows, cols)
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        if Pocket::fits(rows, cols) {
            return Pocket::TRAIL_FOOTPRINT;
        }
        let waves = self.patches(rows, cols).map_or(0, |_| BitParallel::trail_footprint(rows, cols));
        waves + self.walk.trail_footprint(rows, cols)
    }

    fn bytes(&self) -> usize {
        self.pocket.bytes() + self.detours.bytes() + self.walk.bytes() + self.waves.bytes()
    }
}

impl Search for Auto {
    fn run(&mut self, grid: Grid<'_>, log: &mut SearchLog, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        match self.first {
            First::Detours if path.is_none() => {
                dispatch!(self.variant.instruction_set, _ => self.detours.search(log))
            }
            // The detours keep no trail.
            First::Detours => {
                self.load_first(grid, false).ok()?;
                self.run(grid, log, path)
            }
            First::Bounds => self.search_one_patch(grid, log, path),
            First::Walk => self.search_from_walk(grid, log, path),
        }
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.ends = Some((start, goal));
        match self.first {
            First::Detours => self.detours.ends = [start, goal],
            First::Bounds => self.waves.maze.set_ends(start, goal),
            First::Walk => self.walk.set_ends(start, goal)?,
        }
        Ok(())
    }
}
