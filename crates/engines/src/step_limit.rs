//! How long a method may run, given what it has found.

use crate::Limits;

/// A number of steps that grows with the states that a search has found.
///
/// Only the states that `textbook` would visit too are counted, so a method that keeps within such a limit takes time in
/// proportion to that of `textbook`. Steps are counted and never timed, so a board takes the same course on every CPU.
#[derive(Clone, Copy, Debug)]
pub struct StepLimit {
    free_steps: f64,
    steps_per_state: f64,
}

impl StepLimit {
    pub const UNLIMITED: Self = Self { free_steps: f64::INFINITY, steps_per_state: 0.0 };
    pub const ZERO: Self = Self { free_steps: 0.0, steps_per_state: 0.0 };

    /// Allows `free_steps`, and one more step for every `states_per_step` states.
    #[inline]
    pub fn new(free_steps: usize, states_per_step: f64, limits: &Limits) -> Self {
        let scale = f64::from(limits.steps_percent) / 100.0;
        Self { free_steps: free_steps as f64 * scale, steps_per_state: scale / states_per_step }
    }

    /// The steps that are allowed in all, once so many states have been found.
    #[inline(always)]
    pub fn at(self, states: usize) -> usize {
        // The conversions of signed numbers are single instructions, and the second one saturates.
        (self.free_steps + states as i64 as f64 * self.steps_per_state) as i64 as usize
    }
}
