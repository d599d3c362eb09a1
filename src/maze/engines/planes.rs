//! Breadth-first search with one bit-parallel wave for each key set.
//!
//! **The idea.** The textbook's 64 floors become up to 64 [waves](super::wave), all stepped once a move.
//! A wave passes the doors of its key set. Where it reaches a key that it lacks, those cells go over to the
//! wave that has the key. A wave is only set up when that first happens, and dropped when it dies out.
//!
//! ```text
//!   move 2, no keys    . # . . .        move 2, key a     . # . . .
//!                      . . 0 . *                          * . 0 . .
//!                      . # . * .        (`a` lies at *)   . # . . .
//! ```
//!
//! **Why it is exact.** It visits the textbook's states at the textbook's moves. Key sets are taken in
//! ascending order, so cells that go over are visited by their new wave in the same move.
//!
//! **Cost.** Moves × live key sets × patches with a front, at about 30 vector operations each.

use fearless_simd::Simd;

use super::cells::Cells;
use super::code::{self, ALL_KEYS, EXIT, EXITS, FIRST_KEY, Keys};
use super::map::{GROUND, Map};
use super::wave::{Listener, Rules, Wave};
use crate::grid::bits::ones;

pub struct Planes<W> {
    /// By key set.
    waves: Box<[W]>,
    /// Sets of key sets: those whose wave has been set up, and those whose wave is moving.
    begun: u64,
    live: u64,
    pub moves: u32,
    /// How many patches have been stepped.
    pub work: usize,
}

impl<W: Default> Default for Planes<W> {
    fn default() -> Self {
        Self { waves: (0..=ALL_KEYS).map(|_| W::default()).collect(), begun: 0, live: 0, moves: 0, work: 0 }
    }
}

fn rules(held: Keys) -> Rules {
    Rules { passable: GROUND | code::doors(held), targets: EXITS | code::keys(ALL_KEYS ^ held) }
}

impl<W> Planes<W> {
    #[inline(always)]
    pub fn begin<S: Simd, const N: usize>(&mut self, simd: S, map: &Map<N>)
    where
        W: Wave<N>,
    {
        self.waves[0].start(simd, map, rules(0), map.start);
        (self.begun, self.live, self.moves, self.work) = (1, 1, 0, 0);
    }

    /// How many key sets have been found.
    pub fn key_sets(&self) -> usize {
        self.begun.count_ones() as usize
    }

    /// Goes on until it has the answer, or gives `None` once its work in all is past `limit`.
    #[inline(always)]
    pub fn run<S: Simd, const N: usize>(&mut self, simd: S, map: &Map<N>, limit: usize) -> Option<Option<u32>>
    where
        W: Wave<N>,
    {
        while self.work <= limit {
            let colour = (map.start.colour + self.moves as usize) % 2;
            let mut waiting = std::mem::take(&mut self.live);
            while let Some(held) = ones(waiting).next() {
                waiting &= waiting - 1;
                let (wave, richer) = self.waves[held..].split_first_mut()?;
                let (begun, waiting) = (&mut self.begun, &mut waiting);
                let mut pickup = Pickup { map, colour, held, richer, begun, waiting, out: false };
                let busy = wave.step(simd, map, colour, &mut pickup);
                if pickup.out {
                    return Some(Some(self.moves));
                }
                self.live |= u64::from(busy > 0) << held;
                self.work += busy;
            }
            if self.live == 0 {
                return Some(None);
            }
            self.moves += 1;
        }
        None
    }
}

/// Hands the cells where a wave finds keys over to the waves that hold them.
struct Pickup<'a, W, const N: usize> {
    map: &'a Map<N>,
    colour: usize,
    held: Keys,
    /// The waves of the key sets after `held`.
    richer: &'a mut [W],
    begun: &'a mut u64,
    waiting: &'a mut u64,
    out: bool,
}

impl<S: Simd, W: Wave<N>, const N: usize> Listener<S, N> for Pickup<'_, W, N> {
    #[inline(always)]
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S, N>) -> Cells<S, N> {
        let kinds = &self.map.patches()[patch];
        self.out |= (cells & kinds.kind(simd, EXIT, self.colour)).any();
        let mut letters = 0;
        for letter in 0..ALL_KEYS.count_ones() as u8 {
            letters |= u64::from((cells & kinds.kind(simd, FIRST_KEY + letter, self.colour)).any()) << letter;
        }
        for letter in ones(letters) {
            let (more, wave) = (self.held | 1 << letter, &mut self.richer[(1 << letter) - 1]);
            if *self.begun >> more & 1 == 0 {
                wave.reset(simd, self.map, rules(more));
            }
            let keys = cells & kinds.kind(simd, FIRST_KEY + letter as u8, self.colour);
            wave.add(simd, self.map, patch, self.colour, keys);
            *self.begun |= 1 << more;
            *self.waiting |= 1 << more;
        }
        cells
    }
}
