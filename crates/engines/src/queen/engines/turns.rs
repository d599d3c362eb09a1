//! Chooses which side of a bidirectional search to expand next (the one from the start or the one from the
//! finish), and counts the work that each side has done. Work is counted in *steps*, which are passes of the
//! inner loop of the current search method (`blocks` or `rays`).

use crate::step_limit::StepLimit;

pub const START: usize = 0;
pub const FINISH: usize = 1;

/// Once a side has taken more than this many times the other side's steps (counting the minimum for that
/// side's next level), the other side is expanded instead. Otherwise a large frontier that is about to run
/// out of cells could wait indefinitely while a small one keeps being chosen.
const LARGEST_LEAD: usize = 8;

/// How a search has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SearchEnding {
    Met,
    DiedOut,
}

pub struct SideTurns {
    /// The number of BFS levels that each side has completed.
    pub depths: [u32; 2],
    /// The side that was expanded most recently.
    pub last: usize,
    /// The steps that each side has taken with the current method.
    pub steps: [usize; 2],
    /// The number of cells that the start side has found with the current method. Step limits are based on
    /// this count, because the baseline (the `textbook` engine) would visit all of these cells too.
    pub states: usize,
    /// The step limit of the finish side. Only that side is limited here, because `textbook`, the baseline,
    /// never searches from the finish.
    finish_limit: StepLimit,
}

impl SideTurns {
    pub fn new() -> Self {
        Self { depths: [0; 2], last: FINISH, steps: [0; 2], states: 0, finish_limit: StepLimit::UNLIMITED }
    }

    /// Resets the step and cell counts when the search switches to another method.
    pub fn begin_method(&mut self) {
        self.steps = [0; 2];
        self.states = 0;
    }

    /// Changes the finish side's step limit without resetting the counts.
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

    /// Chooses the side to expand next. `widths` holds the minimum number of steps that each side's next
    /// level needs. Normally the search stays with the side expanded last, and switches when the other side
    /// is cheaper by at least `margin`. `LARGEST_LEAD` and the finish side's step limit can override that
    /// choice.
    #[inline(always)]
    pub fn next(&mut self, widths: [usize; 2], margin: usize) -> usize {
        let mut side = self.last ^ usize::from(widths[1 - self.last] + margin <= widths[self.last]);
        if self.steps[side] > LARGEST_LEAD * (self.steps[1 - side] + widths[1 - side]) {
            side = 1 - side;
        }
        // Skip the finish side unless its limit leaves ample room. A level usually takes a few times its
        // minimum number of steps, and a level that is aborted is wasted work.
        if side == FINISH && self.steps_left(FINISH) <= 4 * widths[FINISH] {
            side = START;
        }
        self.last = side;
        side
    }

    /// Records that `side` has completed `levels` more BFS levels, which found `cells` cells in `steps`
    /// steps.
    #[inline(always)]
    pub fn record_levels(&mut self, side: usize, levels: u32, cells: usize, steps: usize) {
        self.depths[side] += levels;
        self.steps[side] += steps;
        self.states += if side == START { cells } else { 0 };
    }
}
