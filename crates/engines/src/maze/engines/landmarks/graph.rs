//! The graph of the landmarks (start, exits, doors and keys) and the distances between them, with a
//! Bellman-Ford search of that graph for all key sets at once.
//!
//! A *key set* is a set of keys that the player holds, and a *time* is a number of moves from the start.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::super::code::{EXIT, FIRST_KEY, Keys, START};
use super::super::key_sets::{Times, needed_before, relaxed};
use super::super::waves::arrivals::{Arrival, Arrivals, OUT};
use super::super::waves::patches::{Patches, Position};
use crate::grid::bits::{low_bits, ones};
use crate::grid::buffer;

/// The maximum number of landmarks, chosen so that a set of landmarks fits into a `u64`.
pub const MOST: usize = 64;

#[derive(Clone, Copy)]
pub struct Landmark {
    pub code: u8,
    pub position: Position,
}

#[derive(Default)]
pub struct LandmarkGraph {
    /// The landmarks, sorted by cell code, which puts the start first.
    pub landmarks: Vec<Landmark>,
    /// For each landmark, a bit mask of the landmarks that it can reach without passing through a door.
    neighbours: Vec<u64>,
    /// `distances[a][b]` is the length of the shortest path from `a` to `b` that passes through no door. It
    /// is valid only if `b` is in `neighbours[a]`.
    distances: Vec<[u32; MOST]>,
}

impl LandmarkGraph {
    pub const FOOTPRINT: usize = MOST * (size_of::<Landmark>() + size_of::<u64>() + size_of::<[u32; MOST]>());

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.landmarks) + buffer::bytes(&self.neighbours) + buffer::bytes(&self.distances)
    }

    /// Resets the graph to the landmarks of `maze`, with no edges.
    #[simd]
    #[inline(never)]
    pub fn list<S: Simd>(&mut self, simd: S, maze: &Patches) {
        self.landmarks.clear();
        self.landmarks.reserve_exact(MOST);
        for code in START..16 {
            for (patch, kinds) in maze.all().iter().enumerate() {
                for colour in 0..2 {
                    let members = kinds.kind(simd, code, colour).members();
                    self.landmarks.extend(
                        members.map(|member| Landmark { code, position: Position { patch, colour, member } }),
                    );
                }
            }
        }
        debug_assert!(self.landmarks.len() <= MOST, "the landmarks were not counted");
        self.neighbours.clear();
        buffer::resize(&mut self.neighbours, self.landmarks.len(), 0);
        buffer::grow(&mut self.distances, self.landmarks.len(), [0; MOST]);
    }

    /// Adds an undirected edge between two landmarks. `distance` is the length of the shortest path between
    /// them that passes through no door.
    #[inline(always)]
    pub fn connect(&mut self, one: usize, other: usize, distance: u32) {
        for (from, to) in [(one, other), (other, one)] {
            self.neighbours[from] |= 1 << to;
            self.distances[from][to % MOST] = distance;
        }
    }

    /// Returns the fewest moves from the start to an exit. If a path is requested, it also replaces the
    /// contents of `arrivals` with the key pickups and the exit of one shortest path.
    #[simd]
    #[inline(never)]
    pub fn route<S: Simd, const P: usize>(&self, simd: S, arrivals: &mut Arrivals) -> Option<u32> {
        let count = self.landmarks.len();
        let mut times = [Times::<P>::NEVER; MOST];
        times[0] = Times::at_start();
        // For each landmark, a mask of the neighbours whose improved `times` have not yet been propagated to
        // it.
        let mut unread = [0u64; MOST];
        ones(self.neighbours[0]).for_each(|next| unread[next] = 1);
        let mut waiting = self.neighbours[0];
        // Alternate between descending and ascending order of landmarks, so that one round passes a whole
        // chain of doors whichever way the chain is ordered.
        let mut is_upward = false;
        while waiting != 0 {
            let mut ahead = low_bits(count);
            while waiting & ahead != 0 {
                let due = waiting & ahead;
                let here = (if is_upward { due.trailing_zeros() } else { due.ilog2() }) as usize;
                ahead = if is_upward { !1 << here } else { low_bits(here) };
                waiting ^= 1 << here;

                let before = times[here].load(simd);
                let mut best = before;
                for from in ones(std::mem::take(&mut unread[here])) {
                    best = relaxed(best, times[from].load(simd), self.distances[here][from]);
                }
                let after = Times::of(best).entering(simd, self.landmarks[here].code);
                if (after ^ before).merged().simd_ne(0).any_true() {
                    times[here] = Times::of(after);
                    waiting |= self.neighbours[here];
                    for (unread, next) in unread[..count].iter_mut().zip(0..) {
                        *unread |= (self.neighbours[here] >> next & 1) << here;
                    }
                }
            }
            is_upward = !is_upward;
        }

        let exits = (0..count).filter(|&landmark| self.landmarks[landmark].code == EXIT);
        let (moves, exit) = exits.filter_map(|exit| Some((times[exit].with(0)?, exit))).min()?;
        if arrivals.are_wanted() {
            self.note_arrivals(&times, exit, moves, arrivals);
        }
        Some(moves)
    }

    /// Reconstructs a shortest path backwards from `exit`, using `times`. Records in `arrivals` where and
    /// when that path picks up each key and reaches the exit.
    #[inline(never)]
    fn note_arrivals<const P: usize>(
        &self,
        times: &[Times<P>],
        exit: usize,
        moves: u32,
        arrivals: &mut Arrivals,
    ) {
        // For each letter, the path's earliest visit to a key of that letter.
        let mut pickups = [None; 16 - FIRST_KEY as usize];
        let mut here = exit;
        let mut time = moves;
        let mut needed: Keys = 0;
        while time > 0 {
            let Landmark { code, position } = self.landmarks[here];
            if let Some(letter) = code.checked_sub(FIRST_KEY) {
                pickups[usize::from(letter)] = Some((time, letter, position));
            }
            needed = needed_before(code, needed);
            let distances = &self.distances[here];
            here = ones(self.neighbours[here])
                .find(|&from| times[from].with(needed).is_some_and(|left| left + distances[from] == time))
                .expect("a time comes from a neighbour's time");
            time -= distances[here];
        }

        pickups.sort_unstable_by_key(|pickup| pickup.map(|(time, ..)| time));
        arrivals.clear();
        let mut held = 0;
        for (time, letter, position) in pickups.into_iter().flatten() {
            arrivals.note(Arrival::new(time, position, [held, held | 1 << letter]));
            held |= 1 << letter;
        }
        arrivals.note(Arrival::new(moves, self.landmarks[exit].position, [held, OUT]));
    }
}
