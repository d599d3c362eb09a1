//! A benchmark run in memory: its plan, and its recorded entries indexed by dataset and variant.
//!
//! A *variant* is one program with one set of options. A *race* is a benchmark of external commands only.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use super::plan::distinct;
use super::series::Series;
use super::stats::{RISK, RISK_WITH_EARLY_STOP};
use super::{
    Axis, DatasetInfo, Entry, Failure, Goal, Length, Observation, Observed, Pairing, Plan, Profile, Progress,
    Remark, Sample, Settings, Simulated, Stop, TimingMethod, Turns, Variant,
};

/// Selects the wall time or the CPU time of a sample.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cost {
    Time,
    CpuTime,
}

/// A benchmark run: its `Plan`, and the measurements recorded so far. Each has been checked against the plan.
#[derive(Debug)]
pub struct Run {
    /// The run's plan. If the run was resumed with a new goal, `goal` and `command` hold the latest values.
    pub plan: Plan,
    pub failures: Vec<Failure>,
    pub remarks: Vec<Remark>,
    pub observations: Vec<Observation>,
    /// The latest `Progress` entry. It is `None` if the run has always had a fixed number of rounds.
    pub progress: Option<Progress>,
    /// The highest round that has a `Sample` or `Turns` entry.
    pub rounds: u32,
    /// The total wall time of all `Sample` and `Turns` entries.
    pub(super) timed_seconds: f64,
    /// The results, by the name of the dataset and then of the variant.
    results: BTreeMap<String, BTreeMap<String, Results>>,
}

/// What is known about one variant on one dataset.
#[derive(Debug, Default)]
pub struct Results {
    /// `samples` holds the variant's uninterrupted runs, and `turns` the runs in which it alternated with
    /// another variant (its partner). Both are keyed by round.
    pub samples: BTreeMap<u32, Sample>,
    pub turns: BTreeMap<u32, Turns>,
    pub pairing: Option<Pairing>,
    pub profile: Option<Profile>,
    pub simulated: Option<Simulated>,
}

impl Run {
    pub fn new(plan: Plan) -> Result<Self> {
        let datasets = distinct(plan.datasets.iter().map(|dataset| &dataset.name));
        let variants = distinct(plan.variants.iter().map(|variant| &variant.name));
        ensure!(!datasets.is_empty() && !variants.is_empty(), "a run needs a dataset and a variant");
        ensure!(datasets.len() == plan.datasets.len(), "two datasets have the same name");
        ensure!(variants.len() == plan.variants.len(), "two variants have the same name");
        ensure!(
            plan.is_race() || plan.datasets.iter().all(|dataset| dataset.bytes > 0),
            "a dataset is empty"
        );
        // Restrict the names of axes, because they are used in file names.
        ensure!(plan.axes.iter().all(Axis::has_plain_name), "an axis needs a name of plain letters");
        let mut named = plan.variants.iter().filter_map(Variant::settings).flat_map(Settings::keys);
        if let Some(unknown) = named.find(|&name| plan.axes.iter().all(|axis| axis.name != *name)) {
            bail!("the run has no axis `{unknown}`");
        }

        let mut results = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (dataset, variant) in plan.tasks() {
            results.entry(dataset.name.clone()).or_default().insert(variant.name.clone(), Results::default());
        }
        Ok(Self {
            plan,
            failures: Vec::new(),
            remarks: Vec::new(),
            observations: Vec::new(),
            progress: None,
            rounds: 0,
            timed_seconds: 0.0,
            results,
        })
    }

    pub fn add(&mut self, entry: Entry) -> Result<()> {
        match entry {
            Entry::Sample(sample) => {
                let round = self.reach(sample.round)?;
                ensure!(sample.usage.wall_ns > 0 && sample.copies > 0, "a sample needs a time and a copy");
                self.timed_seconds += sample.usage.wall_ns as f64 / 1e9;
                let samples = &mut self.results_mut(&sample.dataset, &sample.variant)?.samples;
                ensure!(samples.insert(round, sample).is_none(), "a second sample for round {round}");
            }
            Entry::Turns(turns) => {
                let round = self.reach(turns.round)?;
                let is_timed =
                    [turns.own, turns.partner].map(|it| it.wall_ns.min(it.cpu_ns) > 0 && it.copies > 0);
                ensure!(is_timed == [true; 2], "turns need times and a copy");
                self.timed_seconds += (turns.own.wall_ns as f64 + turns.partner.wall_ns as f64) / 1e9;
                let results = self.results_mut(&turns.dataset, &turns.variant)?;
                ensure!(results.pairing.is_some(), "turns without a pairing before them");
                ensure!(results.turns.insert(round, turns).is_none(), "second turns for round {round}");
            }
            Entry::Pairing(pairing) => self.pair(pairing)?,
            Entry::Profile(profile) => {
                let results = self.results_mut(&profile.dataset, &profile.variant)?;
                results.profile = Some(profile);
            }
            Entry::Simulation(it) => self.results_mut(&it.dataset, &it.variant)?.simulated = Some(it.result),
            Entry::Failure(failure) => {
                self.results_mut(&failure.dataset, &failure.variant)?;
                self.failures.push(failure);
            }
            Entry::Remark(remark) => self.remarks.push(remark),
            Entry::Observation(observation) => {
                self.results_mut(&observation.dataset, &observation.variant)?;
                self.observations.push(observation);
            }
            Entry::Progress(progress) => self.progress = Some(progress),
            Entry::Goal { goal, command } => self.aim_at(goal, command)?,
        }
        Ok(())
    }

    fn results_mut(&mut self, dataset: &str, variant: &str) -> Result<&mut Results> {
        let results = self.results.get_mut(dataset).and_then(|variants| variants.get_mut(variant));
        results.with_context(|| format!("the run has no variant `{variant}` on a dataset `{dataset}`"))
    }

    fn reach(&mut self, round: u32) -> Result<u32> {
        let last = self.plan.goal.rounds().unwrap_or(u32::MAX - 1);
        ensure!((1..=last).contains(&round), "the run has no round {round}");
        self.rounds = self.rounds.max(round);
        Ok(round)
    }

    fn pair(&mut self, pairing: Pairing) -> Result<()> {
        let Pairing { dataset, variant, partner, .. } = &pairing;
        self.results_mut(dataset, partner)?;
        // Require the partner (the variant that this one is timed against) to come earlier in the plan, so
        // that the pairs cannot form a cycle.
        let mut earlier = self.plan.variants.iter().take_while(|other| other.name != *variant);
        ensure!(
            earlier.any(|it| it.name == *partner),
            "the partner `{partner}` does not come before `{variant}`"
        );
        let results = self.results_mut(dataset, variant)?;
        ensure!(
            results.pairing.iter().all(|old| old.partner == *partner),
            "`{variant}` has a second partner"
        );
        results.pairing = Some(pairing);
        Ok(())
    }

    fn aim_at(&mut self, goal: Goal, command: String) -> Result<()> {
        let taken = self.rounds;
        ensure!(goal.rounds().is_none_or(|rounds| rounds >= taken), "the run has {taken} rounds already");
        if goal.length != self.plan.goal.length {
            self.progress.iter_mut().for_each(|progress| progress.stop = None);
        }
        self.plan.goal = goal;
        self.plan.command = command;
        Ok(())
    }

    /// Whether any sample has hardware counter values.
    pub fn has_counters(&self) -> bool {
        let mut samples =
            self.results.values().flat_map(BTreeMap::values).flat_map(|results| results.samples.values());
        samples.any(|sample| sample.usage.counters.is_some())
    }

    pub fn has_failed(&self, variant: &Variant) -> bool {
        self.failures.iter().any(|failure| failure.variant == variant.name)
    }

    /// The names of the variants that have failed.
    pub fn failed(&self) -> Vec<&str> {
        distinct(self.failures.iter().map(|failure| failure.variant.as_str()))
    }

    /// Returns the observations recorded for `variant` on all datasets.
    pub fn observed<'a>(&'a self, variant: &'a Variant) -> impl Iterator<Item = &'a Observed> {
        self.observations.iter().filter(|it| it.variant == variant.name).map(|it| &it.observed)
    }

    /// Returns the name of a process that `variant` left running, if any. The times of such a variant miss
    /// part of its work, so they are not compared with those of other variants.
    pub fn leftover<'a>(&'a self, variant: &'a Variant) -> Option<&'a str> {
        self.observed(variant)
            .find_map(|it| if let Observed::Leftover(name) = it { Some(&**name) } else { None })
    }

    /// Whether the times of two variants may be compared, which requires that neither left a process running.
    pub fn are_comparable(&self, variants: [&Variant; 2]) -> bool {
        variants.iter().all(|variant| self.leftover(variant).is_none())
    }

    /// The time that the variant takes to start and end without any work, if that was measured.
    pub fn start_up_seconds(&self, variant: &Variant) -> Option<f64> {
        self.observed(variant)
            .find_map(|it| if let Observed::StartUpNs(ns) = it { Some(*ns as f64 / 1e9) } else { None })
    }

    /// The names of the ranked variants that left a process running.
    pub fn leaving_work(&self) -> Vec<&str> {
        let leaving = self.plan.variants.iter().filter(|it| it.competes() && self.leftover(it).is_some());
        leaving.map(|variant| variant.name.as_str()).collect()
    }

    /// Whether the run is a race with nothing left to compare, because its first command or all of its other
    /// commands have failed.
    pub fn is_abandoned(&self) -> bool {
        let (first, later) = self.plan.variants.split_at(1);
        let all_failed = |variants: &[Variant]| variants.iter().all(|variant| self.has_failed(variant));
        self.plan.is_race() && (all_failed(first) || (!later.is_empty() && all_failed(later)))
    }

    /// Returns the results of `variant` on `dataset`. Returns `None` if the variant skips the dataset, or if
    /// it failed on any dataset, because no times are reported for an incorrect variant.
    pub fn results(&self, dataset: &DatasetInfo, variant: &Variant) -> Option<&Results> {
        self.results.get(&dataset.name)?.get(&variant.name).filter(|_| !self.has_failed(variant))
    }

    /// Returns the variant that `variant` is timed against on `dataset`, and the timing method. Returns
    /// `None` if there is no such partner, or if either variant has failed.
    pub fn method(&self, dataset: &DatasetInfo, variant: &Variant) -> Option<(&Variant, &TimingMethod)> {
        let pairing = self.results(dataset, variant)?.pairing.as_ref()?;
        let partner = self.plan.variant(&pairing.partner).filter(|partner| !self.has_failed(partner))?;
        Some((partner, &pairing.method))
    }

    /// How many `Sample` and `Turns` entries a run with a fixed number of rounds still lacks.
    pub fn missing_samples(&self) -> Option<usize> {
        let rounds = self.plan.goal.rounds()? as usize;
        let missing = self.plan.tasks().filter_map(|(dataset, variant)| {
            let results = self.results(dataset, variant)?;
            let takes_turns = matches!(self.method(dataset, variant), Some((_, TimingMethod::Turns(_))));
            Some(rounds - results.samples.len() + usize::from(takes_turns) * (rounds - results.turns.len()))
        });
        Some(missing.sum())
    }

    pub fn is_finished(&self) -> bool {
        let has_stopped = || self.progress.is_some_and(|progress| progress.stop.is_some());
        self.is_abandoned() || self.missing_samples().map_or_else(has_stopped, |missing| missing == 0)
    }

    /// Returns the error probability to use for each confidence interval in a group of `intervals`, so that
    /// the risk for the whole group stays within `RISK` (Bonferroni correction).
    pub(super) fn risk(&self, intervals: usize) -> f64 {
        let may_stop_early = self.progress.is_some() || matches!(self.plan.goal.length, Length::Until { .. });
        // No correction for early stopping is needed if the run has a single comparison and used all of its
        // time, because it then did not stop on an interval that was narrow by chance.
        let has_run_in_full =
            self.plan.tasks().count() <= 2 && self.progress.is_some_and(|it| it.stop == Some(Stop::Time));
        (if may_stop_early && !has_run_in_full { RISK_WITH_EARLY_STOP } else { RISK })
            / intervals.max(1) as f64
    }

    /// Returns the wall time or CPU time of the variant's uninterrupted run on `dataset` in each round, in
    /// seconds per copy of the dataset.
    pub(super) fn times(&self, dataset: &DatasetInfo, variant: &Variant, cost: Cost) -> Series {
        let samples = self.results(dataset, variant).into_iter().flat_map(|results| results.samples.values());
        let seconds = |sample: &Sample| match cost {
            Cost::Time => Some(sample.seconds()),
            Cost::CpuTime => sample.cpu_seconds(),
        };
        samples.filter_map(|sample| Some((sample.round, seconds(sample)?))).collect()
    }

    /// Returns the speed-up of `variant` over `reference` in each round, using only uninterrupted runs.
    pub(super) fn whole_speedups(
        &self,
        dataset: &DatasetInfo,
        [variant, reference]: [&Variant; 2],
        cost: Cost,
    ) -> Series {
        if !self.are_comparable([variant, reference]) {
            return Series::default();
        }
        self.times(dataset, reference, cost).over(&self.times(dataset, variant, cost))
    }
}
