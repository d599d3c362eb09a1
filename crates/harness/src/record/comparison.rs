//! Compares the times of two separate benchmark runs.
//!
//! Only samples from uninterrupted executions are used, not those in which two programs ran alternately. The
//! rounds of different runs cannot be paired. So the confidence intervals cover the noise within each run,
//! but not any change in the machine's speed between the runs.
//!
//! A *variant* is one program with one set of options.

use anyhow::{Result, ensure};

use super::run::Cost;
use super::series::Series;
use super::{Check, DatasetInfo, Gate, Ratio, Run, Variant};

/// The changes in time from an old run to a new one, for the variants and datasets that both runs have.
/// Datasets are matched by their hashes. A variant that failed or left a process running in either run is
/// left out.
pub struct Comparison<'run> {
    pub changes: Vec<Change<'run>>,
    /// Warnings about the comparison, such as differences between the runs' machines or datasets.
    pub notes: Vec<String>,
    new: &'run Run,
}

/// The time of one variant in the new run, compared with its time in the old run.
pub struct Change<'run> {
    pub variant: &'run Variant,
    /// The dataset, or `None` for the geometric mean over all datasets that the runs share.
    pub dataset: Option<&'run DatasetInfo>,
    pub old_seconds: f64,
    pub new_seconds: f64,
    pub speedup: Ratio,
}

impl<'run> Comparison<'run> {
    pub fn new(old: &'run Run, new: &'run Run) -> Result<Self> {
        let datasets = Matching::new(&old.plan.datasets, &new.plan.datasets, |a, b| a.hash == b.hash);
        let variants = Matching::new(competitors(old), competitors(new), Variant::is_counterpart_of);
        ensure!(!datasets.pairs.is_empty(), "the datasets differ: the runs have none with the same contents");
        ensure!(!variants.pairs.is_empty(), "the variants differ: the runs have none in common");

        let mut measured = Vec::new();
        let is_whole = |&&(was, variant): &_| old.leftover(was).or(new.leftover(variant)).is_none();
        for &(was, variant) in variants.pairs.iter().filter(is_whole) {
            let mut times: Vec<_> = (datasets.pairs.iter())
                .map(|&(then, now)| {
                    (Some(now), old.times(then, was, Cost::Time), new.times(now, variant, Cost::Time))
                })
                .filter(|(_, before, after)| before.estimate().and(after.estimate()).is_some())
                .collect();
            if times.len() > 1 {
                let before = Series::pool(times.iter().map(|(_, before, _)| before.clone()));
                let after = Series::pool(times.iter().map(|(_, _, after)| after.clone()));
                times.push((None, before, after));
            }
            measured.extend(times.iter().filter_map(|(dataset, before, after)| {
                Some((variant, *dataset, before.estimate()?, after.estimate()?))
            }));
        }
        let fails_anyway = !(new.failures.is_empty() && new.leaving_work().is_empty());
        ensure!(!measured.is_empty() || fails_anyway, "the runs have no samples to compare");

        let changes = measured.iter().map(|&(variant, dataset, before, after)| Change {
            variant,
            dataset,
            old_seconds: before.value(),
            new_seconds: after.value(),
            speedup: before.over(after).interval(old.risk(measured.len()).min(new.risk(measured.len()))),
        });
        Ok(Self { changes: changes.collect(), notes: notes(old, new, &datasets, &variants), new })
    }

    /// Builds a regression gate that checks every change. `allowance` is the allowed slowdown as a fraction
    /// of the time: 0.05 for 5%.
    pub fn gate(&self, allowance: f64) -> Gate<'run> {
        let checks = (self.changes.iter()).map(|&Change { variant, dataset, speedup, .. }| Check {
            variant,
            reference: None,
            dataset,
            speedup,
        });
        Gate {
            allowance,
            checks: checks.collect(),
            failed: self.new.failed(),
            leaving_work: self.new.leaving_work(),
        }
    }
}

fn competitors(run: &Run) -> impl Iterator<Item = &Variant> {
    run.plan.variants.iter().filter(|variant| variant.competes())
}

fn notes(
    old: &Run,
    new: &Run,
    datasets: &Matching<DatasetInfo>,
    variants: &Matching<Variant>,
) -> Vec<String> {
    let mut notes = Vec::new();
    let mut note = |topic: &str, details: Vec<String>| {
        if !details.is_empty() {
            notes.push(format!("{topic}: {}.", details.join("; ")));
        }
    };
    note("The machines differ", new.plan.machine.changes_since(&old.plan.machine));
    note("The datasets differ, and these are left out", datasets.strays(|dataset| &dataset.name));
    note("The variants differ, and these are left out", variants.strays(|variant| &variant.name));
    note("Failed in the old run", old.failures.iter().map(|failure| failure.variant.clone()).collect());
    let failures = new.failures.iter().map(|it| format!("on {}, {} {}", it.dataset, it.variant, it.reason));
    note("Failed in the new run, which counts as a regression", failures.collect());

    let has_contender = |run: &Run| run.plan.variants.iter().any(Variant::is_contender);
    if has_contender(old) != has_contender(new) {
        notes
            .push("Only one run has a contender, so starting a process weighs more in its times.".to_owned());
    }
    for (age, run) in [("old", old), ("new", new)] {
        notes.extend(run.plan.warnings.iter().map(|warning| format!("In the {age} run: {warning}")));
        let leaving = run.leaving_work().into_iter();
        notes.extend(
            leaving.map(|name| format!("In the {age} run, {name} left work running, so it is not compared.")),
        );
        if !run.is_finished() {
            notes.push(format!("The {age} run is unfinished."));
        }
    }
    notes
}

/// The datasets or variants of two runs, split into matching pairs and items that only one run has.
struct Matching<'run, T> {
    pairs: Vec<(&'run T, &'run T)>,
    only_old: Vec<&'run T>,
    only_new: Vec<&'run T>,
}

impl<'run, T> Matching<'run, T> {
    fn new(
        old: impl IntoIterator<Item = &'run T>,
        new: impl IntoIterator<Item = &'run T>,
        same: impl Fn(&T, &T) -> bool,
    ) -> Self {
        let mut matching =
            Self { pairs: Vec::new(), only_old: old.into_iter().collect(), only_new: Vec::new() };
        for item in new {
            match matching.only_old.iter().position(|old| same(old, item)) {
                Some(index) => matching.pairs.push((matching.only_old.remove(index), item)),
                None => matching.only_new.push(item),
            }
        }
        matching
    }

    fn strays(&self, name: impl Fn(&T) -> &str) -> Vec<String> {
        let old = self.only_old.iter().map(|item| format!("old {}", name(item)));
        old.chain(self.only_new.iter().map(|item| format!("new {}", name(item)))).collect()
    }
}
