//! Decides which samples the next rounds take: those needed by the comparisons that are still open.
//!
//! A comparison is *open* until it has `ROUNDS_TO_CLOSE` rounds and the half-width of its confidence interval
//! is at most the requested precision. The allowance for drift does not count, because it hardly shrinks with
//! more rounds. Whether the interval contains 1 (no difference) is deliberately ignored, because stopping at
//! the first sign of a difference would produce false positives.
//!
//! A *variant* is one program with one set of options. In *turns*, two programs run alternately for a few
//! milliseconds each.

use std::collections::BTreeSet;

use crate::record::{Analysis, DatasetInfo, Pair, Ratio, Ratios, Role, Row, Run, Variant};

/// A comparison stays open for at least this many rounds, however narrow its confidence interval. If a
/// program is slow in one run out of ten, 30 rounds have a 96% chance of including a slow run.
const ROUNDS_TO_CLOSE: usize = 30;

/// Every variant gets a whole (unpaused) run in each of the first `FIRST_WHOLE_ROUNDS` rounds, and then at
/// least once every `WHOLE_ROUND_INTERVAL` rounds. Whole runs provide the throughput, and a check on the
/// ratios measured in turns.
const FIRST_WHOLE_ROUNDS: u32 = 3;
const WHOLE_ROUND_INTERVAL: u32 = 6;

pub enum Agenda {
    Everything,
    Open(Open),
}

/// The samples that are still needed, as `[dataset name, variant name]`. In `turns`, a pair of variants is
/// identified by the one that comes later in the plan.
#[derive(Default)]
pub struct Open {
    whole: BTreeSet<[String; 2]>,
    turns: BTreeSet<[String; 2]>,
}

impl Agenda {
    pub fn after(run: &Run, precision: f64) -> Self {
        let analysis = Analysis::new(run);
        let ratios = &analysis.ratios;
        let baseline = run.plan.baseline();
        let mut open = Open::default();
        let is_precise = |speedup| ratios.drift.is_precise(speedup, precision);
        let is_open = |speedup: Option<Ratio>, rounds: usize| {
            rounds < ROUNDS_TO_CLOSE || !speedup.is_some_and(is_precise)
        };
        let is_time_open = |row: &Row| {
            row.times.rounds() < ROUNDS_TO_CLOSE
                || row.time_interval().is_none_or(|time| time.half_width() > precision)
        };
        for ranking in analysis.rankings() {
            let has_baseline = ranking.rows.len() > 1 && ranking.row(baseline).is_some();
            for row in &ranking.rows {
                let is_paired = has_baseline && run.are_comparable([row.variant, baseline]);
                if !is_paired && is_time_open(row) {
                    // This variant has no baseline to be compared with, so keep sampling until its own time
                    // is precise enough.
                    open.whole.extend(ranking.datasets.iter().map(|dataset| key(dataset, row.variant)));
                } else if is_paired && row.variant != baseline && is_open(row.speedup, row.speedups.rounds())
                {
                    open.add(ratios, &ranking.datasets, [row.variant, baseline]);
                }
            }
        }
        for effect in analysis.questions.iter().flat_map(|question| &question.effects) {
            if is_open(Some(effect.speedup), effect.rounds) {
                effect.pairs.iter().for_each(|&ends| open.add(ratios, &analysis.overall.datasets, ends));
            }
        }
        for check in analysis.gate.iter().flat_map(|gate| &gate.checks) {
            if let Some(reference) = check.reference.filter(|_| !is_precise(check.speedup)) {
                let datasets =
                    check.dataset.map_or_else(|| analysis.overall.datasets.clone(), |one| vec![one]);
                open.add(ratios, &datasets, [check.variant, reference]);
            }
        }
        let is_due = |pair: &&Pair| {
            pair.is_suspect()
                || (pair.is_limited_by_bias() && open.turns.contains(&key(pair.dataset, pair.variant)))
        };
        for pair in ratios.pairs().filter(is_due) {
            open.whole.extend([pair.variant, pair.partner].map(|end| key(pair.dataset, end)));
        }
        Self::Open(open)
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Open(open) if open.whole.is_empty() && open.turns.is_empty())
    }

    pub fn wants_whole(&self, dataset: &DatasetInfo, variant: &Variant, round: u32) -> bool {
        let Self::Open(open) = self else { return true };
        is_whole_round(round) || open.whole.contains(&key(dataset, variant))
    }

    /// Returns whether `variant` should be timed in turns with its partner in this round.
    ///
    /// The control (a second copy of the baseline, which shows the noise) never prolongs a run. After the
    /// first rounds it takes part in every other round, and only while the dataset has other open
    /// comparisons.
    pub fn wants_turns(&self, dataset: &DatasetInfo, variant: &Variant, round: u32) -> bool {
        let Self::Open(open) = self else { return true };
        if variant.role == Role::Control {
            let is_busy = open.turns.iter().chain(&open.whole).any(|[name, _]| *name == dataset.name);
            return is_busy && (round <= FIRST_WHOLE_ROUNDS || round.is_multiple_of(2));
        }
        open.turns.contains(&key(dataset, variant))
    }
}

impl Open {
    fn add(&mut self, ratios: &Ratios, datasets: &[&DatasetInfo], ends: [&Variant; 2]) {
        for &dataset in datasets.iter().filter(|dataset| ends.iter().all(|end| end.runs_on(dataset))) {
            let route = ratios.route(dataset, ends);
            self.turns.extend(route.pairs.iter().flatten().map(|pair| key(dataset, pair.variant)));
            self.whole.extend(route.whole.iter().flatten().map(|root| key(dataset, root)));
        }
    }
}

fn is_whole_round(round: u32) -> bool {
    round <= FIRST_WHOLE_ROUNDS || round.is_multiple_of(WHOLE_ROUND_INTERVAL)
}

fn key(dataset: &DatasetInfo, variant: &Variant) -> [String; 2] {
    [dataset.name.clone(), variant.name.clone()]
}
