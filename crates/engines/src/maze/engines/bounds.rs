//! Computes a lower and an upper bound on the answer, for a maze of one patch (up to 64x64 cells).
//!
//! **The idea.** Two searches run together. The *keyless* BFS passes no door, so its distance to an exit is
//! an upper bound. Each key that it reaches becomes a source of the *keyed* BFS, which passes all doors. A
//! legal path must reach a key before its first door, so it cannot beat the faster of the two: the first
//! arrival of either search at an exit is a lower bound.
//!
//! If the bounds are equal, they are the answer. Otherwise, a path shorter than the upper bound can use only
//! the cells from which these searches could still reach an exit in time. A key matters only if both it and a
//! matching door are among those cells, so the exact search that follows can ignore the other keys.
//!
//! ```text
//!   b . . . . . .      The keyed search takes 4 moves, and the keyless one 6. Only the cells from
//!   B 0 a A . 1 .      0 to 1 in this row can be on a shorter path, so b does not matter.
//! ```
//!
//! **Cost.** After *k* moves, each search holds every cell where a walk of exactly *k* moves can end,
//! including cells visited before. So it needs no visited set, and its state fits in registers. The families
//! `maze-random` and `maze-locked` show the speedup.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::code::{self, ALL_KEYS, EXIT, FIRST_DOOR, FIRST_KEY, Keys, START};
use super::waves::arrivals::{Arrivals, OUT};
use super::waves::cells::{Bits, Cells};
use super::waves::patches::{GROUND, Patch, Patches};
use crate::SearchLog;
use crate::grid::buffer;
use crate::grid::vectors::align_stack_frame;

/// The search for a path without doors is abandoned once it is this many moves past the lower bound.
const MOST_SLACK: usize = 12;

/// The search is abandoned after this many moves, because `Bounds::levels` would no longer fit into the L1
/// cache.
const MOST_MOVES: usize = 160;

/// How far `are_exits_shut_in` flood-fills from the exits, in pairs of moves.
const AROUND_EXITS: usize = 2;

pub enum Bound {
    Answer(Option<u32>),
    /// The answer is still unknown, but a search for it only needs to pick up these keys.
    OnlyThese(Keys),
}

#[derive(Default)]
pub struct Bounds {
    /// Entry `k` holds the cells where the keyless or the keyed search can be after `k` moves.
    levels: Vec<Bits>,
}

impl Bounds {
    pub const FOOTPRINT: usize = (MOST_MOVES + 2) * size_of::<Bits>();

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.levels)
    }

    #[simd]
    #[inline(never)]
    pub fn bound<S: Simd>(
        &mut self,
        simd: S,
        maze: &Patches,
        arrivals: &mut Arrivals,
        log: &mut SearchLog,
    ) -> Bound {
        align_stack_frame();
        let patch = &maze.all()[0];
        let first = maze.start.1;
        let ground = patch.kinds(simd, GROUND);
        let all_open = patch.kinds(simd, GROUND | code::doors(ALL_KEYS));
        if are_exits_shut_in(simd, patch, ground) {
            // No exit can be reached without a door, so there is no upper bound. If the exits are enclosed
            // even with all doors open, there is no path at all.
            return if are_exits_shut_in(simd, patch, all_open) {
                Bound::Answer(None)
            } else {
                Bound::OnlyThese(ALL_KEYS)
            };
        }
        let keys = patch.kinds(simd, code::keys(ALL_KEYS));
        let mut keyless = patch.kind(simd, START, first);
        let mut keyed = Cells::none(simd);
        let mut lower = usize::MAX;
        self.levels.clear();
        self.levels.reserve_exact(MOST_MOVES + 2);
        let bound = 'search: loop {
            let keyless_before = keyless;
            for colour in [1 - first, first] {
                self.levels.push((keyless | keyed).store());
                keyless = keyless.spread(1 - colour) & ground[colour % 2];
                keyed = (keyed.spread(1 - colour) & all_open[colour % 2]) | (keyless & keys[colour % 2]);
                let exits = patch.kind(simd, EXIT, colour);
                let moves = self.levels.len();
                if ((keyless | keyed) & exits).any() {
                    lower = lower.min(moves);
                    if (keyless & exits).any() {
                        arrivals.note_all(moves as u32, 0, colour, keyless & exits, [0, OUT]);
                        break 'search match if moves == lower { 0 } else { self.useful_letters(simd, maze) } {
                            0 => Bound::Answer(Some(moves as u32)),
                            letters => Bound::OnlyThese(letters),
                        };
                    }
                }
            }
            let moves = self.levels.len();
            let has_keyless_died = !keyless.without(keyless_before).any();
            if has_keyless_died && !keyed.any() {
                break Bound::Answer(None);
            } else if has_keyless_died || moves > lower.saturating_add(MOST_SLACK).min(MOST_MOVES) {
                break Bound::OnlyThese(ALL_KEYS);
            }
        };
        log.steps += self.levels.len() as u64;
        bound
    }

    /// Returns the letters that could make a path shorter than the keyless path (the one that passes no
    /// door).
    ///
    /// It searches backwards from the exits through `levels`. The last level is one move short of the keyless
    /// path's length, so only cells on shorter paths are found. A letter counts if both a key and a door of
    /// that letter lie on the cells found.
    #[simd]
    #[inline(never)]
    fn useful_letters<S: Simd>(&self, simd: S, maze: &Patches) -> Keys {
        let patch = &maze.all()[0];
        let mut back = Cells::none(simd);
        let mut on_shorter_paths = [back; 2];
        for (moves, level) in self.levels.iter().enumerate().rev() {
            let colour = (maze.start.1 + moves) % 2;
            back = (back.spread(1 - colour) | patch.kind(simd, EXIT, colour)) & level.load(simd);
            on_shorter_paths[colour] = on_shorter_paths[colour] | back;
        }
        let [black, white] = on_shorter_paths;
        let keys = patch.letters(simd, FIRST_KEY, 0, black) | patch.letters(simd, FIRST_KEY, 1, white);
        keys & (patch.letters(simd, FIRST_DOOR, 0, black) | patch.letters(simd, FIRST_DOOR, 1, white))
    }
}

/// Returns true if a short flood fill from the exits over the `open` cells stops growing without reaching the
/// start. A search from the start would have to cover the whole maze to find that the exits are enclosed.
#[inline(always)]
fn are_exits_shut_in<S: Simd>(simd: S, patch: &Patch, open: [Cells<S>; 2]) -> bool {
    let mut black = patch.kind(simd, EXIT, 0);
    let mut white = patch.kind(simd, EXIT, 1);
    let mut before = black;
    for _ in 0..AROUND_EXITS {
        white = white | (black.spread(0) & open[1]);
        before = black;
        black = black | (white.spread(1) & open[0]);
    }
    let start = (black & patch.kind(simd, START, 0)) | (white & patch.kind(simd, START, 1));
    !(black.without(before) | start).any()
}
