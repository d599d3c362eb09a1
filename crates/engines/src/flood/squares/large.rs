//! The search of a board of more than 2x2 squares. Each stage updates only the active squares, and then
//! chooses the active squares of the next stage.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use fearless_simd_macros::simd;

use super::{CLOSED, Squares, Target};
use crate::engine::Attempt;
use crate::flood::cells::{Bits, move_sideways, spread_vertically};
use crate::flood::depths::{FLIPPED_DIGIT, LEVELS_PER_STAGE, OutOfDigits};
use crate::grid::vectors::align_stack_frame;
use crate::step_limit::StepLimit;

impl Squares {
    #[simd]
    #[inline(never)]
    pub(super) fn search_large<S: Simd>(
        &mut self,
        simd: S,
        target: Target,
        limit: StepLimit,
        all_steps: &mut u64,
    ) -> Attempt {
        for index in 0..self.entered.len() {
            self.activate_around(simd, self.entered[index] as usize, 0);
        }
        let mut cells = 0;
        let mut steps = 0;
        for stage in 0.. {
            std::mem::swap(&mut self.active, &mut self.next_active);
            self.next_active.length = 0;
            for index in 0..self.active.length {
                self.enter(self.active.entries[index] as usize, stage);
            }
            if self.active.length == 0 {
                break;
            } else if steps > limit.at(cells) {
                return Attempt::Unfinished;
            }
            match self.has_diagonals {
                true => self.run_stage::<S, true>(simd),
                false => self.run_stage::<S, false>(simd),
            }
            steps += LEVELS_PER_STAGE * self.active.length;
            *all_steps += (LEVELS_PER_STAGE * self.active.length) as u64;
            if let Some(moves) = self.moves_to(target, stage) {
                return Attempt::Done(Some(moves));
            }
            match self.end_stage(simd, target, stage) {
                Ok(visited) => cells += visited,
                Err(OutOfDigits) => return Attempt::Unfinished,
            }
        }
        Attempt::Done(None)
    }

    #[simd]
    #[inline(never)]
    fn run_stage<S: Simd, const DIAGONALS: bool>(&mut self, simd: S) {
        align_stack_frame();
        let stride = self.stride;
        let [even, odd] = &mut self.frontiers;
        let mut frontiers = &mut even[..self.count];
        let mut next_frontiers = &mut odd[..self.count];
        let states = &mut self.states[..self.count];
        for digit in FLIPPED_DIGIT {
            for square in self.active.iter() {
                let around = &frontiers[square - stride - 1..][..2 * stride + 3];
                let band = [0, stride, 2 * stride].map(|first| &around[first..][..3]);
                macro_rules! column {
                    ($index:literal) => {
                        spread_vertically(
                            band[0][$index].load(simd),
                            band[1][$index].load(simd),
                            band[2][$index].load(simd),
                        )
                    };
                }
                let frontier = band[1][1].load(simd);
                let sideways = match DIAGONALS {
                    true => move_sideways(column!(0), column!(1), column!(2)),
                    false => move_sideways(band[1][0].load(simd), frontier, band[1][2].load(simd)),
                };
                let state = &mut states[square];
                let unvisited = state.unvisited.load(simd) & !frontier;
                next_frontiers[square] = Bits::of((column!(1) | sideways) & unvisited);
                state.unvisited = Bits::of(unvisited);
                state.depths.flip(simd, digit, unvisited);
            }
            std::mem::swap(&mut frontiers, &mut next_frontiers);
        }
    }

    /// Chooses the active squares for the next stage, and returns the number of cells visited in this stage.
    #[inline(always)]
    fn end_stage<S: Simd>(&mut self, simd: S, target: Target, stage: u32) -> Result<usize, OutOfDigits> {
        let mut counts = u32x16::splat(simd, 0);
        for index in 0..self.active.length {
            let square = self.active.entries[index] as usize;
            let state = &mut self.states[square];
            let visited = state.unvisited_before_stage.load(simd) ^ state.unvisited.load(simd);
            state.unvisited_before_stage = state.unvisited;
            counts += visited[0].count_ones() + visited[1].count_ones();
            if target == Target::EveryCell {
                state.depths.note_stage(simd, visited, stage)?;
            }
            let is_finished = state.unvisited.load(simd).merged().simd_eq(0).all_true();
            self.due[square] |= CLOSED * u32::from(is_finished);
            self.activate_around(simd, square, stage + 1);
        }
        Ok(counts.reduce_sum() as usize)
    }

    /// Activates for `stage` each square that the frontier in `square` may reach during that stage. The
    /// candidates are `square` itself and its eight neighbours.
    #[inline(always)]
    fn activate_around<S: Simd>(&mut self, simd: S, square: usize, stage: u32) {
        let frontier = self.frontiers[0][square].load(simd).merged();
        let entries = &mut self.next_active.entries[..];
        let mut length = self.next_active.length;
        for (middle, near) in [square - self.stride, square, square + self.stride].into_iter().zip(&self.near)
        {
            let dues = &mut self.due[middle - 1..][..3];
            for (index, near) in near.iter().enumerate() {
                let is_near = (frontier & u32x16::load_array_ref(simd, near)).simd_ne(0).any_true();
                let is_added = is_near & (dues[index] <= stage);
                dues[index] = std::hint::select_unpredictable(is_added, stage + 1, dues[index]);
                entries[length] = (middle - 1 + index) as u32;
                length += usize::from(is_added);
            }
        }
        self.next_active.length = length;
    }
}
