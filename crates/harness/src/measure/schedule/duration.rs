//! Handles programs that are slow relative to the time budget: avoids extra runs where possible, and tells
//! the user how long the measurement will take.
//!
//! A *race* is a benchmark of external commands only. In *turns*, two programs run alternately for a few
//! milliseconds each. A *survey* is a run during which the harness observes a program's threads, memory and
//! file writes.

use std::time::Duration;

use anyhow::Result;

use super::{FEWEST_ROUNDS, Schedule};
use crate::record::{Length, Timing};

/// The minimum number of times that each command runs in a race timed in turns: a first run, a survey, and
/// two runs per round (one whole, one in turns).
const RUNS_WITH_TURNS: f64 = 2.0 + 2.0 * FEWEST_ROUNDS as f64;
/// A first run is not used as a sample if it was slower than the next run by more than this factor. Such a
/// run probably had cold caches or did one-off work.
const LIKE_THE_NEXT: f64 = 1.25;
/// The user is told the expected duration if it exceeds both the time budget and this many seconds. With a
/// fixed number of rounds there is no budget, and the threshold is ten times this value.
const WORTH_A_NOTE: f64 = 2.0;

impl Schedule<'_> {
    /// Estimates the seconds needed to run every command of a race once. Commands that have not run yet are
    /// assumed to take the average time of the others.
    fn race_round_seconds(&self) -> Option<f64> {
        let known: f64 = self.first_runs.values().map(|usage| usage.wall_ns as f64 / 1e9).sum();
        let scale = self.plan.variants.len() as f64 / self.first_runs.len() as f64;
        (self.plan.is_race() && !self.first_runs.is_empty()).then_some(known * scale)
    }

    /// Returns whether this is a race whose time budget would run out before timing in turns could produce a
    /// confidence interval. Always false unless the timing is `Timing::Auto`.
    pub(super) fn is_too_slow_for_turns(&self) -> bool {
        let Length::Until { seconds, .. } = self.plan.goal.length else { return false };
        self.plan.timing == Timing::Auto
            && self.race_round_seconds().is_some_and(|round| round * RUNS_WITH_TURNS > seconds)
    }

    /// Estimates a race's minimum duration from the first run of each command, and passes it to `expect`.
    pub(super) fn expect_from_first_runs(&mut self) {
        let runs = self.plan.goal.rounds().map_or(FEWEST_ROUNDS, |rounds| rounds + 1);
        if let Some(round) = self.race_round_seconds() {
            self.expect(round * f64::from(runs));
        }
    }

    /// Records that the run will take at least `seconds`, if that exceeds the threshold described at
    /// `WORTH_A_NOTE`. Tells the user the first time that this happens.
    pub(super) fn expect(&mut self, seconds: f64) {
        let about = humantime::format_duration(Duration::from_secs(seconds.round() as u64));
        let note = match self.plan.goal.length {
            Length::Until { seconds: budget, .. } if seconds > budget.max(WORTH_A_NOTE) => {
                format!(
                    "note: this will take about {about}, which is more than --time, since an interval needs two rounds"
                )
            }
            Length::Fixed { .. } if seconds > 10.0 * WORTH_A_NOTE => {
                format!("note: this will take at least {about}")
            }
            _ => return,
        };
        if self.overrun.replace(seconds).is_none() {
            self.observer.note(&note);
        }
    }

    /// Records the first run of each command as the samples of `round`, so that this round need not be run.
    /// Does nothing if any command has failed, has no first run, or was slower in its first run than
    /// `LIKE_THE_NEXT` allows. Returns whether the samples were recorded.
    pub(super) fn count_first_runs(&mut self, round: u32) -> Result<bool> {
        let run = &self.journal.run;
        let usable = |(dataset, variant)| {
            let task = self.task(dataset, variant);
            let first = *self.first_runs.get(&(task.dataset.name.as_str(), task.variant.name.as_str()))?;
            let samples = &run.results(dataset, variant)?.samples;
            let next = samples.values().next().filter(|_| !samples.contains_key(&round))?;
            (first.wall_ns as f64 <= LIKE_THE_NEXT * next.usage.wall_ns as f64).then_some((task, first))
        };
        let Some(first_runs) = self.plan.tasks().map(usable).collect::<Option<Vec<_>>>() else {
            return Ok(false);
        };
        first_runs.into_iter().try_for_each(|(task, usage)| self.record(task, round, usage))?;
        Ok(true)
    }
}
