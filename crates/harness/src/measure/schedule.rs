//! The order of a run: warm-up, the instrumented pass, and then the rounds.
//!
//! A round takes the datasets in turn and runs every variant once on each, so the samples that will be
//! paired lie close together in time. Whatever the journal holds already is not done again, which is all
//! that resuming takes.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Observer;
use crate::record::{
    DatasetInfo, Entry, Failure, Journal, Plan, Profile, Rates, Role, Sample, Usage, Variant,
};

/// A shorter sample would be mostly the start of a process.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(20);
/// Keeps the command line within what Windows allows.
const MOST_COPIES: u32 = 100;

/// A measurement, or what the variant did wrong.
pub type Attempt<T> = Result<T, String>;

/// What runs the processes. An error is the harness's own, and ends the run.
pub trait Instrument {
    fn time(&mut self, dataset: &DatasetInfo, variant: &Variant, copies: u32) -> Result<Attempt<Usage>>;

    /// Gives `None` for a program that cannot profile itself.
    fn profile(&mut self, dataset: &DatasetInfo, variant: &Variant) -> Result<Option<Attempt<Profile>>>;
}

/// Adds to `journal` all that its plan asks for and it lacks.
pub fn carry_out(
    journal: &mut Journal,
    instrument: &mut dyn Instrument,
    observer: &mut dyn Observer,
) -> Result<()> {
    if journal.run.missing_samples() == 0 {
        return Ok(());
    }
    let plan = journal.run.plan.clone();
    let mut schedule = Schedule { plan: &plan, journal, instrument, observer, copies: BTreeMap::new() };
    schedule.warm_up()?;
    (1..=plan.rounds).try_for_each(|round| schedule.round(round))
}

struct Schedule<'a> {
    plan: &'a Plan,
    journal: &'a mut Journal,
    instrument: &'a mut dyn Instrument,
    observer: &'a mut dyn Observer,
    /// The copies for each dataset and program. A program's variants all get the same work.
    copies: BTreeMap<(&'a str, &'a str), u32>,
}

impl<'a> Schedule<'a> {
    /// Runs each program on each dataset untimed, and profiles those that can be.
    fn warm_up(&mut self) -> Result<()> {
        self.observer.stage("warming up", self.plan.pairings().count() + self.journal.run.missing_samples());
        for (dataset, variant) in self.plan.pairings() {
            if !self.copies.contains_key(&self.key(dataset, variant)) {
                self.calibrate(dataset, variant)?;
            }
            let lacks_profile =
                self.journal.run.results(dataset, variant).is_some_and(|it| it.profile.is_none());
            if lacks_profile && let Some(attempt) = self.instrument.profile(dataset, variant)? {
                self.record(dataset, variant, attempt.map(Entry::Profile))?;
            }
            self.observer.step();
        }
        Ok(())
    }

    /// Finds how many copies of the dataset make a sample long enough.
    fn calibrate(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant) -> Result<()> {
        if self.journal.run.has_failed(variant) {
            return Ok(());
        }
        let key = self.key(dataset, variant);
        let earlier =
            (self.plan.variants.iter().filter(|other| self.key(dataset, other) == key)).find_map(|other| {
                Some(self.journal.run.results(dataset, other)?.samples.values().next()?.copies)
            });
        // A contender takes one file, and then so must everyone.
        let fixed = earlier.or(self.plan.variants.iter().any(Variant::is_contender).then_some(1));

        let mut copies = fixed.unwrap_or(1);
        loop {
            let wall = match self.instrument.time(dataset, variant, copies)? {
                Ok(usage) => Duration::from_nanos(usage.wall_ns),
                Err(reason) => return self.record(dataset, variant, Err(reason)),
            };
            let wanted = (f64::from(copies) * SHORTEST_SAMPLE.div_duration_f64(wall)).round() as u32;
            let wanted = wanted.min(MOST_COPIES);
            if fixed.is_some() || wanted <= copies + copies / 8 {
                self.copies.insert(key, copies);
                return Ok(());
            }
            copies = wanted;
        }
    }

    fn round(&mut self, round: u32) -> Result<()> {
        let plan = self.plan;
        let is_due = |journal: &Journal, dataset, variant| {
            journal.run.results(dataset, variant).is_some_and(|results| !results.samples.contains_key(&round))
        };
        if plan.pairings().any(|(dataset, variant)| is_due(self.journal, dataset, variant)) {
            self.observer
                .stage(&format!("round {round} of {}", plan.rounds), self.journal.run.missing_samples());
        }
        for dataset in &plan.datasets {
            for variant in shuffled(plan, dataset, round) {
                if is_due(self.journal, dataset, variant) {
                    self.sample(dataset, variant, round)?;
                }
            }
        }
        Ok(())
    }

    fn sample(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant, round: u32) -> Result<()> {
        let copies = self.copies[&self.key(dataset, variant)];
        let attempt = self.instrument.time(dataset, variant, copies)?.map(|usage| {
            let (dataset_name, variant) = (dataset.name.clone(), variant.name.clone());
            let sample =
                Sample { dataset: dataset_name, variant, round, copies, usage, rates: Rates::default() };
            Entry::Sample(Sample { rates: Rates::new(&[dataset], sample.seconds()), ..sample })
        });
        self.observer.step();
        self.record(dataset, variant, attempt)
    }

    fn record(&mut self, dataset: &DatasetInfo, variant: &Variant, attempt: Attempt<Entry>) -> Result<()> {
        self.journal.append(attempt.unwrap_or_else(|reason| {
            let (dataset, variant) = (dataset.name.clone(), variant.name.clone());
            self.observer.note(&format!("{variant} is out: on {dataset} it {reason}"));
            Entry::Failure(Failure { dataset, variant, reason })
        }))
    }

    fn key(&self, dataset: &'a DatasetInfo, variant: &'a Variant) -> (&'a str, &'a str) {
        let variant = if variant.role == Role::Control { self.plan.baseline() } else { variant };
        (&dataset.name, self.plan.program(variant))
    }
}

/// Sorting by a seeded hash shuffles, and gives the same order again after a resume.
fn shuffled<'a>(plan: &'a Plan, dataset: &DatasetInfo, round: u32) -> Vec<&'a Variant> {
    let mut order: Vec<&Variant> = plan.variants.iter().collect();
    order.sort_by_cached_key(|variant| {
        xxh3_64_with_seed(format!("{round}\n{}\n{}", dataset.name, variant.name).as_bytes(), plan.seed)
    });
    order
}

#[cfg(test)]
mod tests;
