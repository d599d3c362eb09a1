//! A small graph of the start, the exits, the doors and the keys, for mazes that have few of them.
//!
//! **The idea.** When all six keys are needed, every floor is searched from end to end, 64 times over the
//! same ground. But a shortest way goes from landmark to landmark, and the distance between two of them
//! does not depend on the keys, as long as it passes no door. One [wave](super::wave) from each landmark
//! measures those distances. The floors are then searched on that graph.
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

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use fearless_simd_macros::simd;

use super::cells::Cells;
use super::code::{self, ALL_KEYS, EXIT, FIRST_DOOR, FIRST_KEY, Kinds, START};
use super::map::{GROUND, Map};
use super::wave::{Listener, Rules, Wave};
use crate::grid::bits::{low_bits, ones};
use crate::maze::rules::LETTERS;

/// A set of landmarks is one word.
pub const MOST: usize = 64;

/// Longer than any way, and short enough to be added to itself.
const FAR: u32 = 1 << 30;

/// A number for each landmark.
type Row = [[u32; 16]; MOST / 16];

/// One cell.
#[derive(Clone, Copy)]
struct Spot {
    patch: usize,
    colour: usize,
    member: usize,
}

#[derive(Default)]
pub struct Landmarks {
    /// Sorted by code, so the start is first.
    spots: Vec<(u8, Spot)>,
    /// The landmarks of each code.
    of_code: [u64; 16],
    /// Which landmark a cell is. Entries of other cells are stale.
    numbers: Vec<u8>,
    distances: Vec<Row>,
    /// By key set: when it can first be held at the landmark that completed it.
    arrivals: Vec<Row>,
}

#[inline(always)]
fn cell_number<const N: usize>(spot: Spot) -> usize {
    (spot.patch * 2 + spot.colour) * 512 * N + spot.member
}

impl Landmarks {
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

    /// The answer, or `None` if a wave needs more work than `limit`. There must be at most [`MOST`].
    pub fn solve<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        map: &Map<N>,
        wave: &mut impl Wave<N>,
        limit: usize,
    ) -> Option<Option<u32>> {
        self.find(simd, map);
        self.measure(simd, map, wave, limit)?;
        Some(match self.spots.len() {
            ..=16 => self.route::<S, 1>(simd),
            17..=32 => self.route::<S, 2>(simd),
            _ => self.route::<S, 4>(simd),
        })
    }

    #[simd]
    #[inline(never)]
    fn find<S: Simd, const N: usize>(&mut self, simd: S, map: &Map<N>) {
        let cells = map.patches().len() * 1024 * N;
        if self.numbers.len() < cells {
            self.numbers = vec![0; cells];
        }
        self.spots.clear();
        for code in START..16 {
            let first = self.spots.len();
            for (patch, kinds) in map.patches().iter().enumerate() {
                for colour in 0..2 {
                    for member in kinds.kind(simd, code, colour).members() {
                        let spot = Spot { patch, colour, member };
                        self.numbers[cell_number::<N>(spot)] = self.spots.len() as u8;
                        self.spots.push((code, spot));
                    }
                }
            }
            self.of_code[usize::from(code)] = low_bits(self.spots.len()) ^ low_bits(first);
        }
    }

    /// Distances are symmetric, so a wave only looks for the landmarks after its own.
    #[simd]
    #[inline(never)]
    fn measure<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        map: &Map<N>,
        wave: &mut impl Wave<N>,
        limit: usize,
    ) -> Option<()> {
        self.distances.clear();
        self.distances.resize(self.spots.len(), [[FAR; 16]; MOST / 16]);
        let all = low_bits(self.spots.len());
        let all_doors = self.of_codes(code::doors(ALL_KEYS));
        for (from, &(code, spot)) in self.spots.iter().enumerate() {
            let targets = Kinds::MAX << code;
            wave.reset(simd, map, Rules { passable: GROUND | targets & code::doors(ALL_KEYS), targets });
            wave.add(simd, map, spot.patch, spot.colour, Cells::only(simd, spot.member));
            let mut survey = Survey {
                numbers: &self.numbers,
                distances: &mut self.distances,
                stops: all_doors & !(1 << from),
                sought: all & !low_bits(from + 1),
                from,
                colour: spot.colour,
                distance: 0,
            };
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
        Some(())
    }

    fn of_codes(&self, kinds: Kinds) -> u64 {
        ones(kinds.into()).fold(0, |landmarks, code| landmarks | self.of_code[code])
    }

    /// Takes the key sets in ascending order, each with the times at all landmarks in `V` vectors.
    #[simd]
    #[inline(never)]
    fn route<S: Simd, const V: usize>(&mut self, simd: S) -> Option<u32> {
        let lanes = |landmarks: u64, v: usize| landmarks >> (16 * v) & 0xffff;
        let far = u32x16::splat(simd, FAR);
        self.arrivals.resize(ALL_KEYS + 1, [[FAR; 16]; MOST / 16]);
        self.arrivals[0][0][0] = 0;
        let mut best = far;
        let mut key_sets = 1u64;
        while let Some(held) = ones(key_sets).next() {
            key_sets &= key_sets - 1;
            let mut open_doors = 0;
            for letter in 0..LETTERS {
                open_doors |= self.of_code[usize::from(FIRST_DOOR) + letter] * (held as u64 >> letter & 1);
            }

            let mut row = std::mem::replace(&mut self.arrivals[held], [[FAR; 16]; MOST / 16]);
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

            let mut within_reach = 0;
            for (v, &times) in times.iter().enumerate() {
                let exits = mask32x16::from_bitmask(simd, lanes(self.of_code[usize::from(EXIT)], v));
                best = best.min(exits.select(times, far));
                within_reach |= times.simd_lt(far).to_bitmask() << (16 * v);
            }
            for letter in ones((ALL_KEYS ^ held) as u64) {
                let (keys, more) = (self.of_code[usize::from(FIRST_KEY) + letter], held | 1 << letter);
                key_sets |= u64::from(keys & within_reach != 0) << more;
                for (v, (&times, arrivals)) in times.iter().zip(&mut self.arrivals[more]).enumerate() {
                    let at_keys = mask32x16::from_bitmask(simd, lanes(keys, v)).select(times, far);
                    *arrivals = u32x16::load_array(simd, *arrivals).min(at_keys).to_array();
                }
            }
        }
        Some(best.reduce_min()).filter(|&best| best < FAR)
    }
}

/// Notes how far from one landmark its wave meets the others.
struct Survey<'a> {
    numbers: &'a [u8],
    distances: &'a mut [Row],
    /// The doors that the wave ends at.
    stops: u64,
    sought: u64,
    from: usize,
    colour: usize,
    distance: u32,
}

impl<S: Simd, const N: usize> Listener<S, N> for Survey<'_> {
    #[inline(always)]
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S, N>) -> Cells<S, N> {
        let mut stopped = Cells::none(simd);
        for member in cells.members() {
            let to = usize::from(self.numbers[cell_number::<N>(Spot { patch, colour: self.colour, member })])
                % MOST;
            self.distances[self.from][to / 16][to % 16] = self.distance;
            self.distances[to][self.from / 16][self.from % 16] = self.distance;
            self.sought &= !(1 << to);
            if self.stops >> to & 1 == 1 {
                stopped = stopped | Cells::only(simd, member);
            }
        }
        stopped
    }
}
