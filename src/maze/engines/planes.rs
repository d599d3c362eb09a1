//! Breadth-first search with one bit-parallel wave for each key set.
//!
//! **The idea.** The textbook's 64 floors become up to 64 [waves](super::wave), all stepped once a move.
//! A wave passes the doors of its key set. Where it reaches a key that it lacks, those cells go over to the
//! wave that has the key. A wave is only set up when that first happens, and dropped when it dies out.
//!
//! ```text
//!   maze         a . 0 A 1
//!   no keys      2 1 0 # .      At move 2 the wave without keys reaches a, and hands that
//!   key a        2 3 4 5 6      cell over to the wave with it, which passes the door.
//! ```
//!
//! **Why it is exact.** It visits the textbook's states at the textbook's moves. Key sets are taken in
//! ascending order, so cells that go over are visited by their new wave in the same move.
//!
//! **Cost.** Moves × live key sets × patches with a front, at about 30 vector operations each.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::Cells;
use super::code::{ALL_KEYS, FIRST_KEY, Keys};
use super::map::Map;
use super::wave::{Listener, Rules, Wave};
use crate::grid::bits::ones;

const KEY_SETS: usize = ALL_KEYS + 1;

pub struct Planes<W, const N: usize> {
    /// By key set.
    waves: Box<[W; KEY_SETS]>,
    /// Sets of key sets: those whose wave has been set up, and those whose wave is moving.
    begun: u64,
    live: u64,
    /// The letters whose keys are worth picking up.
    letters: Keys,
    pub moves: u32,
    /// How many patches have been stepped: in all, and for the last move.
    pub work: usize,
    pub last_work: usize,
}

impl<W: Default, const N: usize> Default for Planes<W, N> {
    fn default() -> Self {
        let waves = Box::new(std::array::from_fn(|_| W::default()));
        Self { waves, begun: 0, live: 0, letters: 0, moves: 0, work: 0, last_work: 0 }
    }
}

impl<W: Wave<N>, const N: usize> Planes<W, N> {
    #[simd]
    #[inline(never)]
    pub fn begin<S: Simd>(&mut self, simd: S, map: &Map<N>, letters: Keys) {
        self.letters = letters;
        self.waves[0].start(simd, map, Rules::holding(0, letters));
        (self.begun, self.live, self.moves, self.work, self.last_work) = (1, 1, 0, 0, 0);
    }

    /// How many waves are moving.
    pub fn live(&self) -> usize {
        self.live.count_ones() as usize
    }

    /// How many states the next move will visit.
    #[simd]
    #[inline(never)]
    pub fn front_size<S: Simd>(&self, simd: S, map: &Map<N>) -> usize {
        let mut size = 0;
        for held in ones(self.live) {
            size += self.waves[held].front_size(simd, (map.start.1 + self.moves as usize) % 2);
        }
        size
    }

    /// Goes on until it has the answer, or gives `None` once its work in all is past `limit`.
    #[simd]
    #[inline(never)]
    pub fn run<S: Simd>(&mut self, simd: S, map: &Map<N>, limit: usize) -> Option<Option<u32>> {
        let Self { mut live, mut moves, mut work, letters, .. } = *self;
        let mut work_before = work;
        while work <= limit {
            let colour = (map.start.1 + moves as usize) % 2;
            let mut waiting = std::mem::take(&mut live);
            work_before = work;
            while waiting != 0 {
                let (held, bit) = (waiting.trailing_zeros() as usize, waiting & waiting.wrapping_neg());
                let (wave, richer) = self.waves[held..].split_first_mut()?;
                let mut pickup =
                    Pickup { map, colour, held, letters, richer, begun: &mut self.begun, fed: 0, out: false };
                let busy = wave.step(simd, map, colour, &mut pickup);
                if pickup.out {
                    return Some(Some(moves));
                }
                waiting = waiting ^ bit | pickup.fed;
                live |= if busy > 0 { bit } else { 0 };
                work += busy;
            }
            if live == 0 {
                return Some(None);
            }
            moves += 1;
        }
        (self.live, self.moves, self.work, self.last_work) = (live, moves, work, work - work_before);
        None
    }
}

/// Hands the cells where a wave finds keys over to the waves that hold them.
struct Pickup<'a, W, const N: usize> {
    map: &'a Map<N>,
    colour: usize,
    held: Keys,
    letters: Keys,
    /// The waves of the key sets after `held`.
    richer: &'a mut [W],
    begun: &'a mut u64,
    /// The key sets that have got cells.
    fed: u64,
    out: bool,
}

impl<S: Simd, W: Wave<N>, const N: usize> Listener<S, N> for Pickup<'_, W, N> {
    #[inline(always)]
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S, N>) -> Cells<S, N> {
        let kinds = &self.map.patches()[patch];
        let (out, letters) = kinds.finds(simd, self.colour, cells);
        self.out |= out;
        for letter in ones(letters as u64) {
            let (more, wave) = (self.held | 1 << letter, &mut self.richer[(1 << letter) - 1]);
            if *self.begun >> more & 1 == 0 {
                wave.reset(simd, self.map, Rules::holding(more, self.letters));
            }
            let keys = cells & kinds.kind(simd, FIRST_KEY + letter as u8, self.colour);
            wave.add(simd, self.map, patch, self.colour, keys);
            *self.begun |= 1 << more;
            self.fed |= 1 << more;
        }
        cells
    }
}
