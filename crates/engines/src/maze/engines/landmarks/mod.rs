//! Solves a maze through a small graph of its *landmarks*: the start, the exits, the doors and the keys. It
//! suits mazes that have few of them, and supports at most 64.
//!
//! **The idea.** When all six keys are needed, a plain BFS covers the same cells once for each of the 64 key
//! sets. But a shortest path goes from landmark to landmark, and the length of a route that passes no door
//! does not depend on the keys held. One BFS from each landmark measures those distances. [`lanes`] does that
//! for a maze of one patch (64x64 cells), and [`survey`] for a larger maze. The Bellman-Ford algorithm then
//! searches the resulting [`graph`] for all key sets at once.
//!
//! ```text
//!   a . . 0 . A 1        a ──3── 0 ──2── A ──1── 1
//!                        └───────5───────┘
//! ```
//!
//! **Why it is exact.** If a shortest path is split at each door and each new key, every part is an edge of
//! the graph. Conversely, every route that the search takes through the graph is a legal path, because it
//! enters a door only with that door's key.
//!
//! **Cost.** One BFS per landmark, and then a few Bellman-Ford rounds, each with a few vector operations per
//! pair of landmarks.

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

/// Counts the maze's landmarks: the start, the exits, the doors and the keys.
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
    /// The number of steps taken so far on this maze. A step advances one BFS by one move in one patch.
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

    /// Continues the search until it has the answer, or has taken `most_steps` steps in total. A maze of one
    /// patch is always solved in one call, whatever the limit.
    ///
    /// `wave` holds the unfinished BFS between calls, so the caller must not use it for anything else.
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
