//! A small graph of the start, the exits, the doors and the keys, for mazes that have few of these landmarks.
//!
//! **The idea.** When all six keys are needed, a BFS covers the same ground on each of 64 floors. But a shortest path goes
//! from landmark to landmark, and the distance between two of them does not depend on the keys, as long as it passes no
//! door. One BFS from each landmark measures those distances: in [`lanes`] for a maze of one patch, and by a [`survey`] for
//! a larger one. The Bellman-Ford algorithm then searches all floors on that [`graph`].
//!
//! ```text
//!   a . . 0 . A 1        a ──3── 0 ──2── A ──1── 1
//!                        └───────5───────┘
//! ```
//!
//! **Why it is exact.** Cut a shortest path at each door and each new key: the pieces are edges. Every walk
//! in the graph is a legal path, since it enters a door only with its key.
//!
//! **Cost.** A BFS for each landmark, and a few vector operations for each pair of landmarks in each of a few rounds.

mod graph;
mod lanes;
mod survey;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::code::{Kinds, START};
use super::key_sets::{LONG, SHORT};
use super::waves::TiledWave;
use super::waves::arrivals::Arrivals;
use super::waves::patches::Patches;
use crate::engine::Attempt;
use graph::LandmarkGraph;
pub use graph::MOST;
use survey::WaveSurvey;

/// How many landmarks the maze has.
#[simd]
#[inline(never)]
pub fn count<S: Simd>(simd: S, maze: &Patches) -> usize {
    let mut count = 0;
    for patch in maze.all() {
        let [black, white] = patch.kinds(simd, Kinds::MAX << START);
        count += black.count_with(white);
    }
    count
}

#[derive(Default)]
pub struct Landmarks {
    graph: LandmarkGraph,
    buffers: lanes::LaneBuffers,
    survey: WaveSurvey,
    /// The steps that have been taken on this maze. A step is one move of one BFS in one patch.
    pub steps: usize,
}

impl Landmarks {
    /// Starts on a new maze, which must have at most [`MOST`] landmarks.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, maze: &Patches) {
        self.graph.list(simd, maze);
        self.survey = WaveSurvey::default();
        self.steps = 0;
    }

    /// Goes on until it has the answer, or has taken `most_steps` in all. A maze of one patch is always finished. Nothing
    /// else may use the `wave` between two calls.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        maze: &Patches,
        wave: &mut TiledWave,
        most_steps: usize,
        arrivals: &mut Arrivals,
    ) -> Attempt {
        if let [patch] = maze.all() {
            self.steps = lanes::measure(simd, patch, maze.rows, &mut self.buffers, &mut self.graph);
            return Attempt::Done(self.graph.route::<S, SHORT>(simd, arrivals));
        }
        self.steps +=
            self.survey.measure(simd, maze, wave, &mut self.graph, most_steps.saturating_sub(self.steps));
        match self.survey.is_complete(&self.graph) {
            true => Attempt::Done(self.graph.route::<S, LONG>(simd, arrivals)),
            false => Attempt::Unfinished,
        }
    }

    pub const FOOTPRINT: usize = LandmarkGraph::FOOTPRINT;

    pub fn bytes(&self) -> usize {
        self.graph.bytes()
    }
}
