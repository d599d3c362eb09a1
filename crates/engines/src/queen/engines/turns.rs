//! Chooses the side of a bidirectional search that grows next, and counts what each side has done.

use crate::step_limit::StepLimit;

pub const START: usize = 0;
pub const FINISH: usize = 1;

/// A side that has taken this many times the other side's steps lets the other side grow. Otherwise a wide frontier
/// that is about to die out could wait for ever behind a narrow one.
const LARGEST_LEAD: usize = 8;

/// How a search has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SearchEnding {
    Met,
    DiedOut,
}

pub struct SideTurns {
    /// The levels that each side has grown by.
    pub depths: [u32; 2],
    /// The side that has grown last.
    pub last: usize,
    /// The steps that each side has taken with the current method.
    pub steps: [usize; 2],
    /// The cells that the start's side has found with the current method. `textbook` visits all of them too.
    pub states: usize,
    /// `textbook` never searches from the finish, so only that side has a limit here.
    finish_limit: StepLimit,
}

impl SideTurns {
    pub fn new() -> Self {
        Self { depths: [0; 2], last: FINISH, steps: [0; 2], states: 0, finish_limit: StepLimit::UNLIMITED }
    }

    /// Starts the counts anew, for another method.
    pub fn begin_method(&mut self) {
        self.steps = [0; 2];
        self.states = 0;
    }

    /// Changes the limit of the finish's side, and keeps the counts.
    pub fn limit_finish(&mut self, limit: StepLimit) {
        self.finish_limit = limit;
    }

    pub fn moves(&self) -> u32 {
        self.depths[START] + self.depths[FINISH]
    }

    /// The steps that a side may still take.
    #[inline(always)]
    pub fn steps_left(&self, side: usize) -> usize {
        match side {
            START => usize::MAX,
            _ => self.finish_limit.at(self.states).saturating_sub(self.steps[FINISH]),
        }
    }

    /// The side to grow next, given the least steps that a level takes on each side. That is usually the cheaper one, but the
    /// last side grows again if it costs less than the other side plus `margin`.
    #[inline(always)]
    pub fn next(&mut self, widths: [usize; 2], margin: usize) -> usize {
        let mut side = self.last ^ usize::from(widths[1 - self.last] + margin <= widths[self.last]);
        if self.steps[side] > LARGEST_LEAD * (self.steps[1 - side] + widths[1 - side]) {
            side = 1 - side;
        }
        // A level usually takes a few times its least steps, and one that is cut short is wasted.
        if side == FINISH && self.steps_left(FINISH) <= 4 * widths[FINISH] {
            side = START;
        }
        self.last = side;
        side
    }

    /// Records that a side has grown by so many levels, which found so many cells.
    #[inline(always)]
    pub fn record_levels(&mut self, side: usize, levels: u32, cells: usize, steps: usize) {
        self.depths[side] += levels;
        self.steps[side] += steps;
        self.states += if side == START { cells } else { 0 };
    }
}
