//! Holds a maze as patches of 64x64 cells, together with the methods that search that representation
//! (`bounds`, `planes` and `landmarks`) and the buffers that they share.
//!
//! A *wave* is a bit-parallel BFS for one key set, and a *step* advances one wave by one move in one patch.
//! The *landmarks* are the start, the exits, the keys and the doors. An *arrival* records where and when a
//! search reached a key or an exit, so that the path can be reconstructed.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::bounds::{Bound, Bounds};
use super::code::{self, ALL_KEYS, FIRST_DOOR, FIRST_KEY, Keys};
use super::landmarks::{self, Landmarks};
use super::planes::Planes;
use super::walk::Walk;
use super::waves::arrivals::{Arrival, Arrivals};
use super::waves::patches::Patches;
use super::waves::retrace::Retracer;
use super::waves::{SingleWave, TiledWave, Wave};
use crate::engine::Attempt;
use crate::grid::buffer;
use crate::{Cell, Grid, InstructionSet, Method, Refusal, SearchLog};

pub struct BitParallel {
    instruction_set: InstructionSet,
    pub maze: Patches,
    bounds: Bounds,
    landmarks: Landmarks,
    /// The state of the `planes` method: `single` for a maze of one patch, and `tiled` for a larger maze.
    single: Planes<SingleWave>,
    tiled: Planes<TiledWave>,
    /// An extra wave for mazes of several patches. It measures the distances between landmarks, and is reused
    /// to reconstruct the path.
    spare: TiledWave,
    arrivals: Arrivals,
    retracer: Retracer,
    /// The frontier that `hand_over` passes from `planes` to `walk`.
    frontier: Vec<(Cell, Keys)>,
}

/// Evaluates `$result` with `$planes` bound to the field `single` if the loaded maze has one patch, and to
/// `tiled` otherwise.
macro_rules! with_planes {
    ($search:ident, $planes:pat => $result:expr) => {
        if $search.maze.all().len() == 1 {
            let $planes = &mut $search.single;
            $result
        } else {
            let $planes = &mut $search.tiled;
            $result
        }
    };
}

/// The progress of a `planes` search.
pub struct PlanesReport {
    pub steps: usize,
    /// A lower bound on the number of states (pairs of a cell and a key set) visited. The `textbook` engine
    /// would visit all of those states too.
    pub states: usize,
    /// The number of key sets whose waves are still advancing.
    pub waves: usize,
    /// The value of `steps` at which `report_planes` should be called again.
    pub next_due: usize,
}

impl BitParallel {
    pub fn new(instruction_set: InstructionSet) -> Self {
        Self {
            instruction_set,
            maze: Patches::default(),
            bounds: Bounds::default(),
            landmarks: Landmarks::default(),
            single: Planes::default(),
            tiled: Planes::default(),
            spare: TiledWave::default(),
            arrivals: Arrivals::default(),
            retracer: Retracer::default(),
            frontier: Vec::new(),
        }
    }

    /// Validates every cell and loads the maze.
    pub fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        self.maze.load(self.instruction_set, grid)
    }

    /// Prepares for a new search, and must be called before any method runs. `is_tracing` must be true if the
    /// path will be needed.
    pub fn begin(&mut self, is_tracing: bool) {
        self.arrivals.begin(if is_tracing { Some(self.maze.rows * self.maze.cols) } else { None });
    }

    /// Runs the `bounds` method. The maze must fit in one patch.
    pub fn bound(&mut self, log: &mut SearchLog) -> Bound {
        log.start(Method::Bounds);
        dispatch!(self.instruction_set, simd => self.bounds.bound(simd, &self.maze, &mut self.arrivals, log))
    }

    pub fn count_landmarks(&self) -> usize {
        dispatch!(self.instruction_set, simd => landmarks::count(simd, &self.maze))
    }

    /// Returns the letters for which the maze has both a key and a door. Other keys do not affect which cells
    /// can be reached.
    pub fn useful_letters(&self) -> Keys {
        dispatch!(self.instruction_set, simd => useful_letters(simd, &self.maze))
    }

    /// Starts a `landmarks` search. The maze must have at most [`landmarks::MOST`] landmarks.
    pub fn begin_landmarks(&mut self) {
        dispatch!(self.instruction_set, simd => self.landmarks.begin(simd, &self.maze));
    }

    /// Continues the `landmarks` search until it has the answer, or has taken `most_steps` steps in total.
    /// The limit is ignored in a maze of one patch.
    pub fn run_landmarks(&mut self, most_steps: usize, log: &mut SearchLog) -> Attempt {
        log.start(Method::Landmarks);
        let Self { landmarks, maze, spare, arrivals, .. } = self;
        let before = landmarks.steps;
        let attempt =
            dispatch!(self.instruction_set, simd => landmarks.run(simd, maze, spare, most_steps, arrivals));
        log.steps += (landmarks.steps - before) as u64;
        attempt
    }

    /// Starts a `planes` search that picks up only the keys in `letters`.
    pub fn begin_planes(&mut self, letters: Keys) {
        with_planes!(self, planes => dispatch!(self.instruction_set, simd => planes.begin(simd, &self.maze, letters)));
    }

    /// Continues the `planes` search until it has the answer, or has taken `most_steps` steps in total. It
    /// always makes at least one move.
    pub fn run_planes(&mut self, most_steps: usize, log: &mut SearchLog) -> Attempt {
        log.start(Method::Planes);
        with_planes!(self, planes => {
            let before = planes.steps;
            let attempt = dispatch!(self.instruction_set, simd => {
                planes.run(simd, &self.maze, most_steps, &mut self.arrivals, &mut ())
            });
            log.steps += (planes.steps - before) as u64;
            attempt
        })
    }

    pub fn report_planes(&mut self) -> PlanesReport {
        with_planes!(self, planes => PlanesReport {
            steps: planes.steps,
            states: dispatch!(self.instruction_set, simd => planes.count_states(simd, &self.maze)),
            waves: planes.live(),
            next_due: planes.next_count_due(),
        })
    }

    /// Returns the depth that the `planes` search has reached, in moves from the start.
    pub fn planes_moves(&mut self) -> u32 {
        with_planes!(self, planes => planes.moves)
    }

    /// Finishes a search whose answer is `moves`, and returns that answer. If `path` is given, a shortest
    /// path is appended to it. Nothing is appended if the search made more arrivals than `Arrivals` can
    /// record.
    pub fn end(&mut self, moves: Option<u32>, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        let Self { instruction_set, maze, spare, arrivals, retracer, .. } = self;
        if let (Some(moves), Some(path), Some(arrivals)) = (moves, path, arrivals.end()) {
            match maze.all().len() {
                1 => retracer.append_path(
                    *instruction_set,
                    maze,
                    &mut SingleWave::default(),
                    arrivals,
                    moves,
                    path,
                ),
                _ => retracer.append_path(*instruction_set, maze, spare, arrivals, moves, path),
            }
        }
        moves
    }

    /// Lets `walk` finish the search, starting from the current frontier of `planes`. `walk` must already
    /// have loaded the same maze.
    #[cold]
    pub fn hand_over(
        &mut self,
        walk: &mut Walk,
        log: &mut SearchLog,
        path: Option<&mut Vec<Cell>>,
    ) -> Option<u32> {
        self.frontier.clear();
        let moves = with_planes!(self, planes => {
            dispatch!(self.instruction_set, simd => planes.list_frontier(simd, &self.maze, &mut self.frontier));
            let has_visited = |cell, keys| planes.has_visited(&self.maze, cell, keys);
            walk.take_over(planes.moves, planes.letters, &self.frontier, has_visited, path.is_some(), log)
        })?;
        let Some(path) = path else { return Some(moves) };

        // `walk` supplies the path from the move at which it took over. The earlier part is reconstructed
        // from the arrivals that `planes` recorded.
        let first = path.len();
        let (taken_over, keys) = walk.append_path(path);
        let cell = path[first + taken_over as usize];
        let Self { instruction_set, maze, spare, arrivals, retracer, frontier, .. } = self;
        match (arrivals.end(), keys) {
            (Some(arrivals), Some(keys)) if frontier.contains(&(cell, keys)) => {
                let end = Arrival::new(taken_over, maze.position_of(cell), [keys; 2]);
                let path = &mut path[first..];
                dispatch!(*instruction_set, simd => retracer.fill_in(simd, maze, spare, arrivals, end, path));
            }
            _ => path.truncate(first),
        }
        Some(moves)
    }

    /// Returns the maximum number of bytes that a search without a path allocates. The memory of the `planes`
    /// method is included only if `with_planes` is true.
    pub fn footprint(rows: usize, cols: usize, with_planes: bool) -> usize {
        let patches = Patches::count_for(rows, cols);
        let planes = match patches {
            _ if !with_planes => 0,
            1 => Planes::<SingleWave>::footprint(patches),
            _ => Planes::<TiledWave>::footprint(patches),
        };
        planes
            + Patches::footprint(patches)
            + TiledWave::footprint(patches)
            + Bounds::FOOTPRINT
            + Landmarks::FOOTPRINT
    }

    pub fn trail_footprint(rows: usize, cols: usize) -> usize {
        Retracer::footprint(rows, cols)
    }

    pub fn bytes(&self) -> usize {
        let methods = self.bounds.bytes() + self.landmarks.bytes() + self.single.bytes() + self.tiled.bytes();
        let trail = self.arrivals.bytes() + self.retracer.bytes();
        self.maze.bytes() + methods + self.spare.bytes() + trail + buffer::bytes(&self.frontier)
    }
}

/// Returns the letters for which the maze has both a key and a door.
#[simd]
#[inline(never)]
pub fn useful_letters<S: Simd>(simd: S, maze: &Patches) -> Keys {
    let mut keys = 0;
    let mut doors = 0;
    for patch in maze.all() {
        let all = patch.kinds(simd, code::keys(ALL_KEYS) | code::doors(ALL_KEYS));
        for (colour, cells) in all.into_iter().enumerate() {
            if cells.any() {
                keys |= patch.letters(simd, FIRST_KEY, colour, cells);
                doors |= patch.letters(simd, FIRST_DOOR, colour, cells);
            }
        }
    }
    keys & doors
}
