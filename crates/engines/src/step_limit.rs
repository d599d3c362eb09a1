//! Limits how many steps a search method may take, in proportion to the progress that it has made. A *step*
//! is one pass of the method's inner loop. Progress is counted in *states*: the cells found or, in a maze,
//! the pairs of a cell and a set of keys held.

use crate::Limits;

/// A budget of steps that grows with the number of states that a search has found.
///
/// Only states that the `textbook` engine (a plain BFS) would also visit are counted, so a method that stays
/// within the budget takes time proportional to that of `textbook`. The budget counts steps instead of
/// measuring time, so the same methods run for a given board on every CPU.
#[derive(Clone, Copy, Debug)]
pub struct StepLimit {
    free_steps: f64,
    steps_per_state: f64,
}

impl StepLimit {
    pub const UNLIMITED: Self = Self { free_steps: f64::INFINITY, steps_per_state: 0.0 };
    pub const ZERO: Self = Self { free_steps: 0.0, steps_per_state: 0.0 };

    /// Creates a budget of `free_steps` steps, plus one step for every `states_per_step` states found. Both
    /// parts are scaled by `limits.steps_percent`.
    #[inline]
    pub fn new(free_steps: usize, states_per_step: f64, limits: &Limits) -> Self {
        let scale = f64::from(limits.steps_percent) / 100.0;
        Self { free_steps: free_steps as f64 * scale, steps_per_state: scale / states_per_step }
    }

    /// Returns the total number of steps allowed once the search has found `states` states.
    #[inline(always)]
    pub fn at(self, states: usize) -> usize {
        // Cast through `i64`, because conversions between signed integers and floats are single instructions.
        // The cast from `f64` saturates, so an infinite limit works too.
        (self.free_steps + states as i64 as f64 * self.steps_per_state) as i64 as usize
    }
}
