//! Which end of a bidirectional search grows next, and the accounts of both.

use super::cost;
use crate::{Budget, Method};

pub const START: usize = 0;
pub const FINISH: usize = 1;

/// A side that has done this many times the other's work must let the other have a turn. Otherwise a wide
/// side that is about to die out could wait for ever behind a narrow one.
const LARGEST_LEAD: u64 = 8;

/// How a level ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Met,
    DiedOut,
    Grew,
}

#[derive(Default)]
pub struct Turns {
    /// The levels that each side has grown by.
    pub depths: [u32; 2],
    /// What the finish's side must leave of the budget, for the changes of method that may be needed.
    pub reserve: u64,
    /// Whether the finish's side gets no more turns.
    pub is_finish_retired: bool,
    /// The cells that the finish's last level has found.
    pub finish_width: usize,
    work: [u64; 2],
    /// The side that has had the last turn.
    pub last: usize,
    /// The cells that the start's side has found.
    found: usize,
}

impl Turns {
    /// The accounts of a search whose start has come this far.
    pub fn at(depth: u32, found: usize) -> Self {
        Self { depths: [depth, 0], last: FINISH, found, ..Self::default() }
    }

    pub fn moves(&self) -> u32 {
        self.depths[START] + self.depths[FINISH]
    }

    /// The side to grow next, given about what a level costs on each.
    ///
    /// `textbook` searches from the start alone, so all work at the finish is a bet that needs a budget. It
    /// must leave enough for the start to go on.
    #[inline(always)]
    pub fn next(&mut self, estimates: [u64; 2], budget: &mut Budget) -> usize {
        // Equal sides take turns, which lets the processor overlap their levels.
        let mut side = self.last ^ usize::from(estimates[1 - self.last] <= estimates[self.last]);
        if self.work[side] > LARGEST_LEAD * (self.work[1 - side] + estimates[1 - side]) {
            side = 1 - side;
        }
        let needed = self.reserve + estimates[FINISH] + 2 * estimates[START];
        if side == FINISH && (self.is_finish_retired || !budget.affords(needed)) {
            budget.note(Method::FinishHeldBack);
            side = START;
        }
        self.last = side;
        side
    }

    #[inline(always)]
    pub fn charge(&mut self, side: usize, work: u64, budget: &mut Budget) {
        self.work[side] += work;
        budget.spend(work);
    }

    /// Records levels that did not meet the other side: the cells that they `found`, of which the last
    /// level has `width`. `textbook` would have had to complete the start's levels too.
    #[inline(always)]
    pub fn grew(&mut self, side: usize, levels: u32, found: usize, width: usize, budget: &mut Budget) {
        self.depths[side] += levels;
        if side == START {
            self.found += found;
            budget.prove(cost::textbook(self.found, self.found - width));
        } else {
            self.finish_width = width;
        }
    }

    /// Records one level, however it ended.
    #[inline(always)]
    pub fn level(&mut self, side: usize, met: bool, found: usize, budget: &mut Budget) -> Outcome {
        if met {
            self.depths[side] += 1;
            return Outcome::Met;
        }
        if found == 0 {
            return Outcome::DiedOut;
        }
        self.grew(side, 1, found, found, budget);
        Outcome::Grew
    }
}
