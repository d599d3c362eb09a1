//! A maze in patches, with the methods that search it in that form and the buffers that they share.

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
    /// The planes for a maze of one patch, and for a larger one.
    single: Planes<SingleWave>,
    tiled: Planes<TiledWave>,
    /// The wave that measures the landmarks of a larger maze, and retraces its path.
    spare: TiledWave,
    arrivals: Arrivals,
    retracer: Retracer,
    /// The states that the planes have handed to `walk`.
    frontier: Vec<(Cell, Keys)>,
}

/// Evaluates an expression with the planes that suit the loaded maze.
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

/// How far the planes have come.
pub struct PlanesReport {
    pub steps: usize,
    /// The states that they have visited, at least. `textbook` visits all of them too.
    pub states: usize,
    /// The key sets whose waves are moving.
    pub waves: usize,
    /// The steps in all after which the next report should be taken.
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

    /// Checks every cell and takes the maze in.
    pub fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        self.maze.load(self.instruction_set, grid)
    }

    /// Must come before the methods of each search.
    pub fn begin(&mut self, is_tracing: bool) {
        self.arrivals.begin(if is_tracing { Some(self.maze.rows * self.maze.cols) } else { None });
    }

    /// The maze must be one patch.
    pub fn bound(&mut self, log: &mut SearchLog) -> Bound {
        log.start(Method::Bounds);
        dispatch!(self.instruction_set, simd => self.bounds.bound(simd, &self.maze, &mut self.arrivals, log))
    }

    pub fn count_landmarks(&self) -> usize {
        dispatch!(self.instruction_set, simd => landmarks::count(simd, &self.maze))
    }

    /// The letters that have both a key and a door. No other key changes where one can go.
    pub fn useful_letters(&self) -> Keys {
        dispatch!(self.instruction_set, simd => useful_letters(simd, &self.maze))
    }

    /// The maze must have at most [`landmarks::MOST`] landmarks.
    pub fn begin_landmarks(&mut self) {
        dispatch!(self.instruction_set, simd => self.landmarks.begin(simd, &self.maze));
    }

    /// Runs the landmarks until they have the answer, or have taken `most_steps` in all.
    pub fn run_landmarks(&mut self, most_steps: usize, log: &mut SearchLog) -> Attempt {
        log.start(Method::Landmarks);
        let Self { landmarks, maze, spare, arrivals, .. } = self;
        let before = landmarks.steps;
        let attempt =
            dispatch!(self.instruction_set, simd => landmarks.run(simd, maze, spare, most_steps, arrivals));
        log.steps += (landmarks.steps - before) as u64;
        attempt
    }

    /// The planes will pick up only the keys of these letters.
    pub fn begin_planes(&mut self, letters: Keys) {
        with_planes!(self, planes => dispatch!(self.instruction_set, simd => planes.begin(simd, &self.maze, letters)));
    }

    /// Runs the planes for at least one move, until they have the answer or have taken `most_steps` in all.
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

    /// The moves that the planes have made.
    pub fn planes_moves(&mut self) -> u32 {
        with_planes!(self, planes => planes.moves)
    }

    /// Ends a search that has found its answer, and appends the path unless arrivals are missing.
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

    /// Lets `walk`, which must have loaded the same maze, finish the search from the planes' frontier.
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

        // The walk knows the path from the move at which it took over, and the planes know the path up to there.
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

    /// The most bytes that a search allocates, with the planes or without them.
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

/// The letters that have both a key and a door.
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
