//! A run in memory: its plan, and its entries filed by dataset and variant.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::plan::distinct;
use super::series::Series;
use super::{Axis, DatasetInfo, Entry, Failure, Plan, Profile, Sample, Settings, Variant};

/// A plan with the entries that have been recorded so far, all consistent with it.
#[derive(Debug)]
pub struct Run {
    pub plan: Plan,
    pub failures: Vec<Failure>,
    /// The results, by the name of the dataset and then of the variant.
    results: BTreeMap<String, BTreeMap<String, Results>>,
}

/// What is known about one variant on one dataset.
#[derive(Debug, Default)]
pub struct Results {
    /// The samples, by their round.
    pub samples: BTreeMap<u32, Sample>,
    pub profile: Option<Profile>,
}

impl Run {
    pub fn new(plan: Plan) -> Result<Self> {
        let datasets = distinct(plan.datasets.iter().map(|dataset| &dataset.name));
        let variants = distinct(plan.variants.iter().map(|variant| &variant.name));
        ensure!(!datasets.is_empty() && !variants.is_empty(), "a run needs a dataset and a variant");
        ensure!(datasets.len() == plan.datasets.len(), "two datasets have the same name");
        ensure!(variants.len() == plan.variants.len(), "two variants have the same name");
        ensure!(plan.datasets.iter().all(|dataset| dataset.bytes > 0), "a dataset is empty");
        // An axis's name becomes a file's.
        ensure!(plan.axes.iter().all(Axis::has_plain_name), "an axis needs a name of plain letters");
        let mut named = plan.variants.iter().filter_map(Variant::settings).flat_map(Settings::keys);
        if let Some(unknown) = named.find(|&name| plan.axes.iter().all(|axis| axis.name != *name)) {
            bail!("the run has no axis `{unknown}`");
        }

        let mut results = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (dataset, variant) in plan.pairings() {
            results.entry(dataset.name.clone()).or_default().insert(variant.name.clone(), Results::default());
        }
        Ok(Self { plan, failures: Vec::new(), results })
    }

    pub fn add(&mut self, entry: Entry) -> Result<()> {
        let (dataset, variant) = entry.subject();
        let Some(results) = self.results.get_mut(dataset).and_then(|variants| variants.get_mut(variant))
        else {
            bail!("the run has no variant `{variant}` on a dataset `{dataset}`");
        };
        match entry {
            Entry::Sample(sample) => {
                let round = sample.round;
                ensure!((1..=self.plan.rounds).contains(&round), "the run has no round {round}");
                ensure!(sample.usage.wall_ns > 0 && sample.copies > 0, "a sample needs a time and a copy");
                ensure!(results.samples.insert(round, sample).is_none(), "a second sample for round {round}");
            }
            Entry::Profile(profile) => results.profile = Some(profile),
            Entry::Failure(failure) => self.failures.push(failure),
        }
        Ok(())
    }

    pub fn has_failed(&self, variant: &Variant) -> bool {
        self.failures.iter().any(|failure| failure.variant == variant.name)
    }

    /// `None` if the variant skips the dataset, or has failed anywhere: a wrong variant gets no time.
    pub fn results(&self, dataset: &DatasetInfo, variant: &Variant) -> Option<&Results> {
        self.results.get(&dataset.name)?.get(&variant.name).filter(|_| !self.has_failed(variant))
    }

    /// How many samples are still to be taken.
    pub fn missing_samples(&self) -> usize {
        let wanted = self.plan.pairings().filter_map(|(dataset, variant)| self.results(dataset, variant));
        wanted.map(|results| self.plan.rounds as usize - results.samples.len()).sum()
    }

    /// The variant's time on the dataset in each round.
    pub(super) fn times(&self, dataset: &DatasetInfo, variant: &Variant) -> Series {
        let samples = self.results(dataset, variant).into_iter().flat_map(|results| results.samples.values());
        samples.map(|sample| (sample.round, sample.seconds())).collect()
    }

    /// How many times as fast as `reference` the variant was in each round.
    pub(super) fn speedups(&self, dataset: &DatasetInfo, variant: &Variant, reference: &Variant) -> Series {
        self.times(dataset, reference).over(&self.times(dataset, variant))
    }
}
