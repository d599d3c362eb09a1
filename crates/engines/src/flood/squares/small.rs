//! The search of a board of up to 2x2 squares. The frontier and the unvisited cells stay in registers, and
//! every square is updated at every level.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{Squares, Target};
use crate::flood::cells::{Bits, move_sideways, spread_vertically};
use crate::flood::depths::FLIPPED_DIGIT;
use crate::grid::vectors::align_stack_frame;

impl Squares {
    /// Searches a board of `N` by `N` squares.
    #[simd]
    #[inline(never)]
    pub(super) fn search_small<S: Simd, const N: usize, const DIAGONALS: bool>(
        &mut self,
        simd: S,
        target: Target,
    ) -> Option<u32> {
        align_stack_frame();
        // This is a macro because a closure is not guaranteed to be compiled for the caller's instruction
        // set.
        macro_rules! for_each_square {
            (|$band:ident, $place:ident, $square:ident| $body:block) => {
                for $band in 0..N {
                    for $place in 0..N {
                        let $square = ($band + 1) * (N + 1) + $place + 1;
                        $body
                    }
                }
            };
        }
        let none = Bits::default().load(simd);
        let mut frontier = [[none; N]; N];
        let mut unvisited = [[none; N]; N];
        for_each_square!(|band, place, square| {
            self.enter(square, 0);
            frontier[band][place] = self.frontiers[0][square].load(simd);
            unvisited[band][place] = self.open[square].load(simd);
        });
        for stage in 0.. {
            let states = &mut self.states[..(N + 1) * (N + 1)];
            for digit in FLIPPED_DIGIT {
                let mut columns = frontier;
                for_each_square!(|band, place, square| {
                    let above = if band > 0 { frontier[band - 1][place] } else { none };
                    let below = if band + 1 < N { frontier[band + 1][place] } else { none };
                    columns[band][place] = spread_vertically(above, frontier[band][place], below);
                    unvisited[band][place] = unvisited[band][place] & !frontier[band][place];
                    states[square].depths.flip(simd, digit, unvisited[band][place]);
                });
                let moving = if DIAGONALS { columns } else { frontier };
                for_each_square!(|band, place, _square| {
                    let left = if place > 0 { moving[band][place - 1] } else { none };
                    let right = if place + 1 < N { moving[band][place + 1] } else { none };
                    let reached = columns[band][place] | move_sideways(left, moving[band][place], right);
                    frontier[band][place] = reached & unvisited[band][place];
                });
            }
            let mut any_frontier = none;
            for_each_square!(|band, place, square| {
                let state = &mut states[square];
                let visited = state.unvisited.load(simd) ^ unvisited[band][place];
                state.unvisited = Bits::of(unvisited[band][place]);
                if target == Target::EveryCell {
                    // Ignore the result: a board this small has too few cells to cause `OutOfDigits`.
                    _ = state.depths.note_stage(simd, visited, stage);
                }
                any_frontier = any_frontier | frontier[band][place];
            });
            let moves = self.moves_to(target, stage);
            if moves.is_some() || any_frontier.merged().simd_eq(0).all_true() {
                return moves;
            }
        }
        None
    }
}
