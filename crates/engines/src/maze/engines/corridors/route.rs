//! Shortest-path search on a labyrinth's corridor graph.
//!
//! The graph's first nodes are the start (node 0), the exits, the keys and the doors. The `codes` arguments
//! hold the kind of each of those nodes, as a 4-bit cell code. All other nodes are plain floor. A *stop* is a
//! node that is connected to the start, and a *leg* is a directed edge between two stops. A *time* is a
//! number of moves from the start.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32};
use fearless_simd_macros::simd;

use super::super::code::{EXIT, FIRST_DOOR, FIRST_KEY, FREE, Keys};
use super::super::key_sets::{LONG, MOST_SHORT_CELLS, SHORT, Times, needed_before, relaxed};
use crate::corridors::{Graph, Port};
use crate::engine::Attempt;
use crate::grid::buffer;
use crate::{InstructionSet, SearchLog};

/// Bellman-Ford gives up after `max(FEWEST_LEGS, area / CELLS_PER_LEG)` edge relaxations, which take about as
/// long as building the graph. A labyrinth without loops needs at most eight rounds over its edges.
const FEWEST_LEGS: usize = 1024;
const CELLS_PER_LEG: usize = 8;

/// Bellman-Ford is started only if the limit on edge relaxations (`most_legs`) allows at least this many
/// rounds over all edges.
const FEWEST_ROUNDS: usize = 8;

const UNREACHED: u32 = u32::MAX;

/// A directed edge between two stops (nodes that are connected to the start).
#[derive(Clone, Copy)]
struct Leg {
    from: u32,
    to: u32,
    length: u32,
    /// The cell code of the node that the edge leads to.
    code: u8,
}

/// Which of the [`Router`]'s vectors holds the result of the last search.
#[derive(Clone, Copy, Default)]
enum ResultList {
    #[default]
    Distances,
    ShortTimes,
    LongTimes,
}

#[derive(Default)]
pub struct Router {
    /// One entry per node. Dijkstra's algorithm stores the node's distance from the start here. Bellman-Ford
    /// stores the node's stop number, which indexes `short_times` or `long_times`. Only nodes that are
    /// connected to the start get a stop number.
    of_node: Vec<u32>,
    heap: BinaryHeap<Reverse<(u32, u32)>>,
    /// The directed edges, in the order of a depth-first traversal that also lists each edge back to a
    /// parent. In this order, one Bellman-Ford round propagates a distance along any path of a tree.
    legs: Vec<Leg>,
    /// The stack of the depth-first traversal. Each entry has a node, its unexplored sides, and the edge that
    /// leads back to that node.
    stack: Vec<(usize, u8, Leg)>,
    /// For each stop (a node connected to the start), the fewest moves to reach it with each key set. Mazes
    /// of up to `MOST_SHORT_CELLS` cells use `short_times`, and larger ones use `long_times`.
    short_times: Vec<Times<SHORT>>,
    long_times: Vec<Times<LONG>>,
    found: ResultList,
}

impl Router {
    pub fn footprint(nodes: usize, area: usize) -> usize {
        // The factor 2 allows for vectors whose capacity has doubled.
        let lists = size_of::<u32>()
            + 2 * (4 * size_of::<(u32, u32)>() + 4 * size_of::<Leg>() + size_of::<(usize, u8, Leg)>());
        // `Times` are allocated only if the graph is within the limit on legs. That bounds the number of
        // stops, because each stop except the start adds at least two legs.
        let stops = nodes.min(most_legs(area) / FEWEST_ROUNDS / 2 + 1);
        nodes * lists + stops * size_of::<Times<LONG>>()
    }

    pub fn bytes(&self) -> usize {
        let lists = buffer::bytes(&self.of_node) + buffer::bytes(&self.legs) + buffer::bytes(&self.stack);
        let times = buffer::bytes(&self.short_times) + buffer::bytes(&self.long_times);
        lists + times + self.heap.capacity() * size_of::<(u32, u32)>()
    }

    /// Searches `graph` for the fewest moves to an exit. `area` is the number of cells in the maze. Returns
    /// `Attempt::Unfinished` if Bellman-Ford would exceed its limit.
    pub fn search(
        &mut self,
        instruction_set: InstructionSet,
        graph: &Graph,
        codes: &[u8],
        area: usize,
        log: &mut SearchLog,
    ) -> Attempt {
        self.of_node.clear();
        buffer::resize(&mut self.of_node, graph.nodes.len(), UNREACHED);
        if !codes.iter().any(|code| (FIRST_DOOR..FIRST_KEY).contains(code)) {
            self.found = ResultList::Distances;
            return Attempt::Done(self.dijkstra(graph, codes));
        }

        let stops = self.list_legs(graph, codes);
        let most_rounds = most_legs(area) / self.legs.len().max(1);
        if most_rounds < FEWEST_ROUNDS {
            return Attempt::Unfinished;
        }
        let Self { legs, short_times, long_times, .. } = self;
        let rounds = if area <= MOST_SHORT_CELLS {
            self.found = ResultList::ShortTimes;
            dispatch!(instruction_set, simd => bellman_ford(simd, legs, stops, short_times, most_rounds))
        } else {
            self.found = ResultList::LongTimes;
            dispatch!(instruction_set, simd => bellman_ford(simd, legs, stops, long_times, most_rounds))
        };
        log.steps += (rounds.unwrap_or(most_rounds) * legs.len()) as u64;
        rounds
            .map_or(Attempt::Unfinished, |_| Attempt::Done(self.nearest_exit(codes).map(|(moves, _)| moves)))
    }

    fn dijkstra(&mut self, graph: &Graph, codes: &[u8]) -> Option<u32> {
        self.heap.clear();
        self.heap.push(Reverse((0, 0)));
        self.of_node[0] = 0;
        while let Some(Reverse((distance, node))) = self.heap.pop() {
            if codes.get(node as usize) == Some(&EXIT) {
                return Some(distance);
            }
            for link in graph.ports_of(node as usize).map(|port| graph.link(port)) {
                let known = &mut self.of_node[link.to.node()];
                if distance + link.length < *known {
                    *known = distance + link.length;
                    self.heap.push(Reverse((*known, link.to.node() as u32)));
                }
            }
        }
        None
    }

    /// Traverses the graph depth-first from the start, numbering the nodes that it reaches and filling
    /// `legs`. Returns the number of nodes reached.
    fn list_legs(&mut self, graph: &Graph, codes: &[u8]) -> usize {
        let code_of = |node: usize| codes.get(node).copied().unwrap_or(FREE);
        self.legs.clear();
        self.stack.clear();
        self.of_node[0] = 0;
        let mut stops = 1;
        let mut node = 0;
        let mut sides = graph.nodes[0].sides;
        loop {
            if sides == 0 {
                let Some((parent, left, back)) = self.stack.pop() else { return stops as usize };
                self.legs.push(back);
                node = parent;
                sides = left;
                continue;
            }
            let link = graph.link(Port::new(node, sides.trailing_zeros() as usize));
            sides &= sides - 1;
            let next = link.to.node();
            let is_new = self.of_node[next] == UNREACHED;
            if is_new {
                self.of_node[next] = stops;
                stops += 1;
            }
            let leg = Leg {
                from: self.of_node[node],
                to: self.of_node[next],
                length: link.length,
                code: code_of(next),
            };
            self.legs.push(leg);
            if is_new {
                self.stack.push((
                    node,
                    sides,
                    Leg { from: leg.to, to: leg.from, code: code_of(node), ..leg },
                ));
                node = next;
                sides = graph.nodes[next].sides & !(1 << link.to.side());
            }
        }
    }

    /// Returns the fewest moves to reach `node` while holding at least `keys`, according to the last search.
    fn time(&self, node: usize, keys: Keys) -> Option<u32> {
        let entry = Some(self.of_node[node]).filter(|&entry| entry != UNREACHED)?;
        match self.found {
            ResultList::Distances => Some(entry),
            ResultList::ShortTimes => self.short_times[entry as usize].with(keys),
            ResultList::LongTimes => self.long_times[entry as usize].with(keys),
        }
    }

    /// Returns the number of moves to the nearest exit, and that exit's node.
    fn nearest_exit(&self, codes: &[u8]) -> Option<(u32, usize)> {
        (0..codes.len())
            .filter(|&node| codes[node] == EXIT)
            .filter_map(|node| Some((self.time(node, 0)?, node)))
            .min()
    }

    /// Returns the node of the nearest exit, and the ports (sides of nodes) by which a shortest path from
    /// that exit back to the start leaves each node. The last search must have reached an exit.
    pub fn retrace(&self, graph: &Graph, codes: &[u8]) -> (usize, impl Iterator<Item = Port>) {
        let (mut time, exit) = self.nearest_exit(codes).expect("the search has reached an exit");
        let mut node = exit;
        let mut needed = 0;
        let ports = std::iter::from_fn(move || {
            needed = needed_before(codes.get(node).copied().unwrap_or(FREE), needed);
            // Find the port that leads to the previous node of the path. There is none only at the start,
            // when `time` is 0, which ends the iteration.
            let port = graph.ports_of(node).find(|&port| {
                let link = graph.link(port);
                self.time(link.to.node(), needed).is_some_and(|earlier| earlier + link.length == time)
            })?;
            node = graph.link(port).to.node();
            time -= graph.link(port).length;
            Some(port)
        });
        (exit, ports)
    }
}

fn most_legs(area: usize) -> usize {
    FEWEST_LEGS.max(area / CELLS_PER_LEG)
}

/// Relaxes all `legs` in order, round after round, until no entry of `times` improves. Returns the number of
/// rounds, or `None` if `most_rounds` were not enough.
#[simd]
#[inline(never)]
fn bellman_ford<S: Simd, const P: usize>(
    simd: S,
    legs: &[Leg],
    stops: usize,
    times: &mut Vec<Times<P>>,
    most_rounds: usize,
) -> Option<usize> {
    times.clear();
    buffer::resize(times, stops, Times::NEVER);
    times[0] = Times::at_start();
    for round in 1..=most_rounds {
        let mut changes = u8x32::splat(simd, 0);
        for leg in legs {
            let before = times[leg.to as usize].load(simd);
            let after = relaxed(before, times[leg.from as usize].entering(simd, leg.code), leg.length);
            times[leg.to as usize] = Times::of(after);
            changes |= (before ^ after).merged();
        }
        if !changes.simd_ne(0).any_true() {
            return Some(round);
        }
    }
    None
}
