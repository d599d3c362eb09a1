//! A graph of up to 64 places in a maze, and the search of its 64 floors.
//!
//! An edge is a path that passes no door. Key sets are taken in ascending order, since keys are only ever
//! gained. For each, the times at all places are one to four vectors, and an edge's worth of work relaxes
//! sixteen edges.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use fearless_simd_macros::simd;

use super::arrivals::{Arrival, Arrivals, OUT};
use super::cells::Cells;
use super::code::{ALL_KEYS, EXIT, FIRST_DOOR, FIRST_KEY, Keys};
use super::map::Position;
use crate::grid::bits::ones;
use crate::grid::buffer;
use crate::maze::rules::{LETTERS, MAX_MOVES};

/// A set of places is one word.
pub const MOST: usize = 64;

/// A distance that stands for no path at all.
const FAR: u32 = 1 << 30;
const _: () = assert!(
    MAX_MOVES < FAR as usize && FAR.checked_add(FAR).is_some(),
    "no path is far, and no sum overflows"
);
const _: () = assert!(MOST <= 1 << u8::BITS, "the number of a place fits into a byte");

/// A number for each place.
type Row = [[u32; 16]; MOST / 16];

/// One cell, with its code.
#[derive(Clone, Copy)]
pub struct Place {
    pub code: u8,
    pub position: Position,
}

#[derive(Default)]
pub struct Graph<const N: usize> {
    /// The places, of which the start must be the first.
    pub places: Vec<Place>,
    /// The places of each code.
    of_code: [u64; 16],
    /// Which place a cell is. Entries of other cells are stale.
    numbers: Vec<u8>,
    distances: Vec<Row>,
    /// For each key set, when it can first be held at each place that completes it.
    firsts: Vec<Row>,
}

impl<const N: usize> Graph<N> {
    pub fn reset(&mut self, patches: usize) {
        buffer::at_least(&mut self.numbers, Self::index(patches, 0, 0));
        self.places.clear();
        self.distances.clear();
        self.of_code = [0; 16];
    }

    pub fn footprint(patches: usize) -> usize {
        Self::index(patches, 0, 0) + MOST * (size_of::<Place>() + 2 * size_of::<Row>())
    }

    pub fn bytes(&self) -> usize {
        let rows = buffer::bytes(&self.distances) + buffer::bytes(&self.firsts);
        rows + buffer::bytes(&self.numbers) + buffer::bytes(&self.places)
    }

    fn index(patch: usize, colour: usize, member: usize) -> usize {
        (patch * 2 + colour) * 512 * N + member
    }

    /// Makes a place of each of these cells. There must be room for them.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, code: u8, patch: usize, colour: usize, cells: Cells<S, N>) {
        for member in cells.members() {
            debug_assert!(self.places.len() < MOST, "the landmarks were not counted");
            self.numbers[Self::index(patch, colour, member)] = self.places.len() as u8;
            self.of_code[usize::from(code)] |= 1 << self.places.len();
            self.places.push(Place { code, position: Position { patch, colour, member } });
            self.distances.push([[FAR; 16]; MOST / 16]);
        }
    }

    /// Notes a path from a place to a cell that is one too, and gives that place.
    #[inline(always)]
    pub fn connect(
        &mut self,
        from: usize,
        Position { patch, colour, member }: Position,
        distance: u32,
    ) -> usize {
        let to = usize::from(self.numbers[Self::index(patch, colour, member)]) % MOST;
        let distance = distance.min(self.distances[from][to / 16][to % 16]);
        self.distances[from][to / 16][to % 16] = distance;
        self.distances[to][from / 16][from % 16] = distance;
        to
    }

    pub fn doors(&self) -> u64 {
        self.of_code[FIRST_DOOR.into()..FIRST_KEY.into()].iter().fold(0, |doors, more| doors | more)
    }

    /// The fewest moves from the start to an exit.
    pub fn route<S: Simd>(&mut self, simd: S, arrivals: &mut Arrivals) -> Option<u32> {
        match self.places.len() {
            ..=16 => self.route_in::<S, 1>(simd, arrivals),
            17..=32 => self.route_in::<S, 2>(simd, arrivals),
            _ => self.route_in::<S, 4>(simd, arrivals),
        }
    }

    /// Does so with the times at all places in `V` vectors.
    #[simd]
    #[inline(never)]
    fn route_in<S: Simd, const V: usize>(&mut self, simd: S, arrivals: &mut Arrivals) -> Option<u32> {
        let lanes = |places: u64, v: usize| places >> (16 * v) & 0xffff;
        let far = u32x16::splat(simd, FAR);
        self.firsts.resize(ALL_KEYS + 1, [[FAR; 16]; MOST / 16]);
        self.firsts[0][0][0] = 0;
        let mut best = far;
        let mut key_sets = 1u64;
        while let Some(held) = ones(key_sets).next() {
            key_sets &= key_sets - 1;
            let mut open_doors = 0;
            for letter in 0..LETTERS {
                open_doors |= self.of_code[usize::from(FIRST_DOOR) + letter] * (held as u64 >> letter & 1);
            }

            let mut row = std::mem::replace(&mut self.firsts[held], [[FAR; 16]; MOST / 16]);
            let mut times = [far; V];
            let mut pending = 0;
            for v in 0..V {
                times[v] = u32x16::load_array(simd, row[v]);
                pending |= times[v].simd_lt(far).to_bitmask() << (16 * v);
            }
            // First from the new keys, then from the open doors for as long as they get nearer.
            while pending != 0 {
                let before = times;
                for from in ones(pending) {
                    let (time, distances) = (row[from / 16][from % 16], &self.distances[from]);
                    for v in 0..V {
                        times[v] = times[v].min(u32x16::load_array(simd, distances[v]) + time);
                    }
                }
                pending = 0;
                for v in 0..V {
                    pending |= times[v].simd_lt(before[v]).to_bitmask() << (16 * v) & open_doors;
                    row[v] = times[v].to_array();
                }
            }

            if arrivals.are_wanted() {
                self.note_arrivals(held, &row, arrivals);
            }

            let mut within_reach = 0;
            for (v, &times) in times.iter().enumerate() {
                let exits = mask32x16::from_bitmask(simd, lanes(self.of_code[usize::from(EXIT)], v));
                best = best.min(exits.select(times, far));
                within_reach |= times.simd_lt(far).to_bitmask() << (16 * v);
            }
            for letter in ones((ALL_KEYS ^ held) as u64) {
                let (keys, more) = (self.of_code[usize::from(FIRST_KEY) + letter], held | 1 << letter);
                key_sets |= u64::from(keys & within_reach != 0) << more;
                for (v, (&times, firsts)) in times.iter().zip(&mut self.firsts[more]).enumerate() {
                    let at_keys = mask32x16::from_bitmask(simd, lanes(keys, v)).select(times, far);
                    *firsts = u32x16::load_array(simd, *firsts).min(at_keys).to_array();
                }
            }
        }
        Some(best.reduce_min()).filter(|&best| best < FAR)
    }

    /// Notes when the exits and the keys that it lacks are reached with this key set.
    #[inline(never)]
    fn note_arrivals(&self, held: Keys, times: &Row, arrivals: &mut Arrivals) {
        let keys = ones((ALL_KEYS ^ held) as u64)
            .map(|letter| (usize::from(FIRST_KEY) + letter, held | 1 << letter));
        for (code, after) in keys.chain([(EXIT.into(), OUT)]) {
            for place in ones(self.of_code[code]) {
                if let time @ ..FAR = times[place / 16][place % 16] {
                    arrivals.note(Arrival::new(time, self.places[place].position, [held, after]));
                }
            }
        }
    }
}
