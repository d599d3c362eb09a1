//! A small graph of the start, the exits, the doors and the keys, for mazes that have few of them.
//!
//! **The idea.** When all six keys are needed, every floor is searched from end to end, 64 times over the
//! same ground. But a shortest way goes from landmark to landmark, and the distance between two of them
//! does not depend on the keys, as long as it passes no door. One [wave](super::wave) from each landmark
//! measures those distances. The floors are then searched on that [graph](super::graph).
//!
//! ```text
//!   a . . 0 . A 1        a ──3── 0 ──2── A ──1── 1
//!                        └───────5───────┘
//! ```
//!
//! **Why it is exact.** Cut a shortest way at each door and each new key: the pieces are edges. Every walk
//! in the graph is a legal way, since it leaves a door only with its key.
//!
//! **Cost.** A wave for each landmark, and about 64 × landmarks² / 16 vector operations for the floors.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::Cells;
use super::code::{self, ALL_KEYS, Kinds, START};
use super::graph::{Graph, Place};
use super::map::{GROUND, Map};
use super::wave::{Listener, Rules, Wave};
use crate::grid::bits::low_bits;

/// How many landmarks the maze has.
#[simd]
#[inline(never)]
pub fn count<S: Simd, const N: usize>(simd: S, map: &Map<N>) -> usize {
    let mut count = 0;
    for patch in map.patches() {
        let [black, white] = patch.kinds(simd, Kinds::MAX << START);
        count += black.count() + white.count();
    }
    count
}

/// The answer, or `None` if a wave needs more work than `limit`. The landmarks must fit into the graph.
#[simd]
#[inline(never)]
pub fn solve<S: Simd, const N: usize>(
    simd: S,
    map: &Map<N>,
    graph: &mut Graph<N>,
    wave: &mut impl Wave<N>,
    limit: usize,
) -> Option<Option<u32>> {
    graph.reset(map.patches().len());
    for code in START..16 {
        for (patch, kinds) in map.patches().iter().enumerate() {
            for colour in 0..2 {
                graph.add(code, patch, colour, kinds.kind(simd, code, colour));
            }
        }
    }

    let (count, doors) = (graph.places.len(), graph.doors());
    for from in 0..count {
        // Distances are symmetric, so a wave only looks for the landmarks after its own.
        let Place { code, patch, colour, member } = graph.places[from];
        let (targets, sought) = (Kinds::MAX << code, low_bits(count) & !low_bits(from + 1));
        wave.reset(simd, map, Rules { passable: GROUND | targets & code::doors(ALL_KEYS), targets });
        wave.add(simd, map, patch, colour, Cells::only(simd, member));
        let mut survey = Survey { graph, stops: doors & !(1 << from), sought, from, colour, distance: 0 };
        let mut work = 0;
        while survey.sought != 0
            && let busy @ 1.. = wave.step(simd, map, survey.colour, &mut survey)
        {
            work += busy;
            if work > limit {
                return None;
            }
            (survey.colour, survey.distance) = (survey.colour ^ 1, survey.distance + 1);
        }
    }
    Some(graph.route(simd))
}

/// Notes how far from one landmark its wave meets the others.
struct Survey<'a, const N: usize> {
    graph: &'a mut Graph<N>,
    /// The doors that the wave ends at.
    stops: u64,
    sought: u64,
    from: usize,
    colour: usize,
    distance: u32,
}

impl<S: Simd, const N: usize> Listener<S, N> for Survey<'_, N> {
    #[inline(always)]
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S, N>) -> Cells<S, N> {
        let mut stopped = Cells::none(simd);
        for member in cells.members() {
            let to = self.graph.connect(self.from, (patch, self.colour, member), self.distance);
            self.sought &= !(1 << to);
            if self.stops >> to & 1 == 1 {
                stopped = stopped | Cells::only(simd, member);
            }
        }
        stopped
    }
}
