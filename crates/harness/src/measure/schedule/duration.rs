//! Programs that are slow for the time that a run is given: it makes do with fewer runs, and says how long it will take.

use std::time::Duration;

use anyhow::Result;

use super::{FEWEST_ROUNDS, Schedule};
use crate::record::{Length, Timing};

/// A race in turns runs each command at least this often: first, for its survey, and twice in each round.
const RUNS_WITH_TURNS: f64 = 2.0 + 2.0 * FEWEST_ROUNDS as f64;
/// A first run that took longer than the next by more than this factor has met cold caches or done other work.
const LIKE_THE_NEXT: f64 = 1.25;
/// A run that overruns its time is announced if it takes longer than this, and one of fixed rounds if it takes ten times as long.
const WORTH_A_NOTE: f64 = 2.0;

impl Schedule<'_> {
    /// The seconds that one run of each command of a race takes. Those that have not run yet count like the others.
    fn race_round_seconds(&self) -> Option<f64> {
        let known: f64 = self.first_runs.values().map(|usage| usage.wall_ns as f64 / 1e9).sum();
        let scale = self.plan.variants.len() as f64 / self.first_runs.len() as f64;
        (self.plan.is_race() && !self.first_runs.is_empty()).then_some(known * scale)
    }

    /// Whether this is a race whose time would be up before the turns had given an interval.
    pub(super) fn is_too_slow_for_turns(&self) -> bool {
        let Length::Until { seconds, .. } = self.plan.goal.length else { return false };
        self.plan.timing == Timing::Auto
            && self.race_round_seconds().is_some_and(|round| round * RUNS_WITH_TURNS > seconds)
    }

    /// Works out from the first runs how long a race will take at least.
    pub(super) fn expect_from_first_runs(&mut self) {
        let runs = self.plan.goal.rounds().map_or(FEWEST_ROUNDS, |rounds| rounds + 1);
        if let Some(round) = self.race_round_seconds() {
            self.expect(round * f64::from(runs));
        }
    }

    /// Takes note that the run needs so many `seconds` at least, and tells the user once if that is longer than they expect.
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

    /// Records the first runs of a race as this `round`, which saves taking it, unless one was much slower than the run after it.
    /// Says whether it has.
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
