//! A labyrinth of one patch, boiled down to the few corridors that matter.
//!
//! **The idea.** Waves crawl through a labyrinth, once for each key set or landmark. But most of it is dead
//! ends. Those are filled in, all at once, a cell deeper with each round. What is left is a few corridors
//! between landmarks and forks. Each is measured just once, and the floors are searched on that
//! [graph].
//!
//! ```text
//!   0 . . . . # .        0 . . # # # #
//!   # # . # # # .   ─►   # # . # # # #        0 ──4── + ──2── a
//!   a . . . A . 1        a . + . A . 1                └──2── A ──2── 1
//! ```
//!
//! **Why it is exact.** A shortest way enters a dead end only for a key or an exit, and those are kept.
//!
//! **Cost.** A step of a wave for each cell of the longest dead end, and for each cell that is left.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::Cells;
use super::code::{self, ALL_KEYS, EXITS, FREE, Kinds, START};
use super::graph::{self, Graph, Place};
use super::map::{GROUND, Map};

const OPEN: Kinds = GROUND | code::doors(ALL_KEYS);

/// Whether few enough of the cells are forks.
#[simd]
#[inline(never)]
pub fn is_labyrinth<S: Simd, const N: usize>(simd: S, map: &Map<N>) -> bool {
    let [black, white] = map.patches()[0].kinds(simd, OPEN);
    let [_, forks] = black.crowding(0);
    4 * (forks & white).count() < white.count()
}

/// The answer, or `None` if too many landmarks and forks are left.
#[simd]
#[inline(never)]
pub fn solve<S: Simd, const N: usize>(simd: S, map: &Map<N>, graph: &mut Graph<N>) -> Option<Option<u32>> {
    let patch = &map.patches()[0];
    let goals = patch.kinds(simd, 1 << START | EXITS | code::keys(ALL_KEYS));
    let [mut black, mut white] = patch.kinds(simd, OPEN);
    loop {
        let before = (black, white);
        black = black & (white.crowding(1)[0] | goals[0]);
        white = white & (black.crowding(0)[0] | goals[1]);
        if !((black ^ before.0) | (white ^ before.1)).any() {
            break;
        }
    }

    let (open, marks) = ([black, white], patch.kinds(simd, Kinds::MAX << START));
    let forks =
        [(white.crowding(1)[1] & black).without(marks[0]), (black.crowding(0)[1] & white).without(marks[1])];
    let places = [marks[0] & black | forks[0], marks[1] & white | forks[1]];
    if places[0].count() + places[1].count() > graph::MOST {
        return None;
    }
    graph.reset(1);
    for code in (START..16).chain([FREE]) {
        for colour in 0..2 {
            let cells =
                if code == FREE { forks[colour] } else { patch.kind(simd, code, colour) & open[colour] };
            graph.add(code, 0, colour, cells);
        }
    }
    measure(simd, graph, [black.without(places[0]), white.without(places[1])], places);
    graph.complete(simd);
    Some(graph.route(simd))
}

/// From each place, follows the corridors that have not been measured from their other end.
#[inline(always)]
fn measure<S: Simd, const N: usize>(
    simd: S,
    graph: &mut Graph<N>,
    mut unmeasured: [Cells<S, N>; 2],
    places: [Cells<S, N>; 2],
) {
    for from in 0..graph.places.len() {
        let Place { colour: own, member, .. } = graph.places[from];
        // By colour, starting with the other one than this place's.
        let (mut ahead, stops) = ([unmeasured[1 - own], unmeasured[own]], [places[1 - own], places[own]]);
        let (mut front, mut distance) = (Cells::only(simd, member), 0);
        while front.any() {
            for (turn, colour) in [(0, 1 - own), (1, own)] {
                let next = front.spread(1 - colour);
                distance += 1;
                if (next & stops[turn]).any() {
                    for member in (next & stops[turn]).members() {
                        graph.connect(from, (0, colour, member), distance);
                    }
                }
                (front, ahead[turn]) = (next & ahead[turn], ahead[turn].without(next));
            }
        }
        (unmeasured[1 - own], unmeasured[own]) = (ahead[0], ahead[1]);
    }
}
