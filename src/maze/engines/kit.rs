//! The bit-parallel methods for one size of maze, and how `auto` moves between them.
//!
//! ```text
//!   squeeze ─┬► planes ──┬─ many waves, few landmarks ───► landmarks
//!            │           ├─ many waves, many landmarks ──► is there a way at all?
//!            │           └─ few cells for each step ─────► walk
//!            └► corridors, in a labyrinth whose exit is far
//! ```
//!
//! Planes never do much more than the textbook would. The methods to their right are tried only once the
//! planes have spent a good part of their price, so a wrong guess costs little. Corridors are chosen
//! beforehand, from the maze's share of forks and the distance to an exit.

use fearless_simd::Simd;

use super::code::{ALL_KEYS, Keys};
use super::graph::{self, Graph};
use super::map::Map;
use super::planes::Planes;
use super::squeeze::{Bound, Squeeze};
use super::wave::Wave;
use super::{corridors, landmarks, scout};
use crate::grid::{Grid, Refusal};

/// With this many key sets on the move, the same ground is being covered over and over.
const MANY_WAVES: usize = 6;

/// What searching the landmarks' graph costs, in steps of a wave.
const ROUTING_COST: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Planes,
    Landmarks,
    Cheaper,
}

/// The maze is so deep and narrow that waves do not pay.
pub struct TooDeep;

#[derive(Default)]
pub struct Kit<W, const N: usize> {
    map: Map<N>,
    squeeze: Squeeze<N>,
    planes: Planes<W, N>,
    graph: Graph<N>,
    spare: W,
}

impl<W: Wave<N>, const N: usize> Kit<W, N> {
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, grid: Grid<'_>, method: Method) -> Result<(), Refusal> {
        self.map.parse(simd, grid)?;
        if method == Method::Landmarks && landmarks::count(simd, &self.map) > graph::MOST {
            return Err(Refusal::TakesOnly("mazes with at most 63 keys, doors and exits"));
        }
        Ok(())
    }

    #[inline]
    pub fn search<S: Simd>(&mut self, simd: S, method: Method) -> Result<Option<u32>, TooDeep> {
        let Self { map, planes, graph, spare, .. } = self;
        let answer = match method {
            Method::Planes => {
                planes.begin(simd, map, ALL_KEYS);
                planes.run(simd, map, usize::MAX)
            }
            Method::Landmarks => landmarks::solve(simd, map, graph, spare, usize::MAX),
            Method::Cheaper if map.patches().len() > 1 => self.adapt(simd, ALL_KEYS),
            Method::Cheaper => {
                let winding = N > 1 && corridors::is_labyrinth(simd, map);
                match self.squeeze.bound(simd, map, if winding { map.extent / 3 } else { map.extent + 8 }) {
                    Bound::Answer(moves) => Some(moves),
                    Bound::Far if winding => {
                        corridors::solve(simd, map, graph).or_else(|| self.adapt(simd, ALL_KEYS))
                    }
                    Bound::Far => self.adapt(simd, ALL_KEYS),
                    Bound::OnlyThese(letters) => self.adapt(simd, letters),
                }
            }
        };
        answer.ok_or(TooDeep)
    }

    /// Runs the planes in short turns, and looks at how it is going after each.
    fn adapt<S: Simd>(&mut self, simd: S, letters: Keys) -> Option<Option<u32>> {
        let Self { map, planes, graph, spare, .. } = self;
        let patches = map.patches().len();
        // About the work of one wave across an open maze.
        let sweep = if patches == 1 { map.extent } else { 128 * patches };
        let (mut count, mut due, mut patience) = (None, 0, 2 * sweep);
        let mut pace = Pace::default();
        planes.begin(simd, map, letters);
        loop {
            let spent = planes.work;
            if let Some(moves) = planes.run(simd, map, spent + 64.max(16 * planes.last_work)) {
                return Some(moves);
            }
            if planes.live() >= MANY_WAVES && planes.work >= due {
                let count = *count.get_or_insert_with(|| landmarks::count(simd, map));
                let few = count <= graph::MOST;
                if few && planes.work >= ROUTING_COST + count * sweep / 32 {
                    if let Some(moves) = landmarks::solve(simd, map, graph, spare, patience) {
                        return Some(moves);
                    }
                    (due, patience) = (planes.work + count * patience, 4 * patience);
                } else if !few && planes.work >= 4 * sweep {
                    match scout::has_way_out(simd, map, spare, planes.work) {
                        Some(false) => return Some(None),
                        Some(true) => due = usize::MAX,
                        None => due = 4 * planes.work,
                    }
                }
            }
            // A front can only stay thin in a maze that is deep for its size.
            if planes.moves as usize > map.extent.min(sweep) / 4 {
                let steps = planes.work - spent;
                let states = steps * planes.front_size(simd, map) / planes.last_work.max(1);
                if pace.falls_behind(steps * W::STEP_COST / 2, states, map.area / 128) {
                    return None;
                }
            }
        }
    }
}

/// Holds the planes' cost against what [`walk`](super::walk) would have spent, both in states.
#[derive(Default)]
struct Pace {
    states: usize,
    regret: usize,
}

impl Pace {
    /// The walk has to prepare the maze and start over, so it must be well ahead.
    fn falls_behind(&mut self, cost: usize, states: usize, preparation: usize) -> bool {
        self.states += states;
        self.regret = (self.regret + cost).saturating_sub(states);
        self.regret > self.states / 4 + preparation
    }
}
