//! Schedules a run: first the warm-up, then rounds of measurements until the run's goal is reached.
//!
//! A round processes one dataset at a time. It first times whole (unpaused) runs of the variants that are
//! due, in shuffled order, so that the samples to be compared are taken close together. It then times pairs
//! of variants in turns (see the `turns` module). Work that is already in the journal (the samples file) is
//! skipped, so resuming needs no other logic.
//!
//! A *variant* is one program with one set of options.

mod agenda;
mod duration;
mod warm_up;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Observer;
use super::instrument::{Instrument, Measured, RunFault, Task};
use super::turns::{Activity, Survey, TurnRules};
use crate::record::{
    Cores, DatasetInfo, Entry, Failure, Journal, Length, Observation, Observed, Pairing, Plan, Progress,
    Rates, Ratios, Role, Sample, Share, Simulated, Simulation, Stop, TimingMethod, TurnLength, Turns, Usage,
    Variant,
};
use agenda::Agenda;

/// The minimum number of rounds, even if the time budget is used up. A confidence interval needs at least
/// two.
const FEWEST_ROUNDS: u32 = 2;
/// One in every this many rounds, starting with the first, uses long turns (30 ms) even for pairs that
/// normally use short turns (3 ms). Long turns have less bias, so they serve as a check on the short ones.
const LONG_TURN_INTERVAL: u32 = 6;
/// After round `n`, the `Agenda` is next recomputed `n / ROUNDS_PER_REVIEW` rounds later (at least one).
/// Recomputing it takes time, so long runs do not do it after every round.
const ROUNDS_PER_REVIEW: u32 = 32;

/// Takes the measurements that the plan's goal requires and that `journal` does not yet contain, and appends
/// them to `journal`.
pub fn carry_out(
    journal: &mut Journal,
    instrument: &mut dyn Instrument,
    observer: &mut dyn Observer,
) -> Result<()> {
    let plan = journal.run.plan.clone();
    let mut schedule = Schedule {
        plan: &plan,
        journal,
        instrument,
        observer,
        copies: BTreeMap::new(),
        first_runs: BTreeMap::new(),
        surveys: BTreeMap::new(),
        histories: BTreeMap::new(),
        overrun: None,
    };
    if !schedule.journal.run.is_finished() {
        schedule.warm_up()?;
        match plan.goal.length {
            Length::Fixed { rounds } => schedule.take_rounds(rounds),
            Length::Until { precision, seconds } => schedule.take_rounds_until(precision, seconds),
        }?;
    }
    if plan.explains && !schedule.journal.run.has_counters() { schedule.simulate() } else { Ok(()) }
}

/// A dataset name, and the name of a variant or a program.
type Key<'a> = (&'a str, &'a str);

struct Schedule<'a> {
    plan: &'a Plan,
    journal: &'a mut Journal,
    instrument: &'a mut dyn Instrument,
    observer: &'a mut dyn Observer,
    /// How many copies of the dataset each sample processes, by dataset and program (an engine, for example).
    /// All variants of a program get the same number.
    copies: BTreeMap<Key<'a>, u32>,
    /// The warm-up run of each contender (external program).
    first_runs: BTreeMap<Key<'a>, Usage>,
    surveys: BTreeMap<Key<'a>, Survey>,
    /// The accumulated results of each pair's runs in turns, as `[variant, partner]`. The key names the
    /// variant that comes later in the plan.
    histories: BTreeMap<Key<'a>, [TurnHistory; 2]>,
    /// The expected duration of the run in seconds, if it is longer than the user is likely to expect.
    overrun: Option<f64>,
}

#[derive(Clone, Copy, Default)]
struct TurnHistory {
    /// The program's total time over its runs in turns: CPU time if the pair shares one core, and otherwise
    /// wall-clock time.
    time: Duration,
    activity: Activity,
}

impl<'a> Schedule<'a> {
    fn take_rounds(&mut self, rounds: u32) -> Result<()> {
        for round in 1..=rounds {
            self.observer
                .progress(&format!("round {round} of {rounds}"), f64::from(round - 1) / f64::from(rounds));
            self.round(round, &Agenda::Everything)?;
        }
        Ok(())
    }

    fn take_rounds_until(&mut self, precision: f64, budget: f64) -> Result<()> {
        let earlier = self.journal.run.progress.unwrap_or_default();
        let mut seconds = earlier.seconds + self.instrument.elapsed().as_secs_f64();
        let mut agenda = Agenda::Everything;
        let mut next_review = 0;
        for round in earlier.round + 1.. {
            self.observer
                .progress(&format!("round {round}"), (seconds / self.overrun.unwrap_or(budget)).min(0.99));
            self.round(round, &agenda)?;
            if round >= next_review {
                agenda = Agenda::after(&self.journal.run, precision);
                next_review = round + round / ROUNDS_PER_REVIEW;
            }
            let began =
                std::mem::replace(&mut seconds, earlier.seconds + self.instrument.elapsed().as_secs_f64());
            // After `FEWEST_ROUNDS`, start another round only if at least half of it is expected to fit in
            // the time budget.
            let is_out_of_time = seconds + (seconds - began) / 2.0 > budget;
            if is_out_of_time && round < FEWEST_ROUNDS && !self.count_first_runs(round + 1)? {
                self.expect(seconds + (seconds - began));
            }
            let is_late = is_out_of_time && round >= FEWEST_ROUNDS;
            let stop = agenda.is_empty().then_some(Stop::Precision).or(is_late.then_some(Stop::Time));
            self.journal.append(Entry::Progress(Progress { round, seconds, stop }))?;
            if self.journal.run.is_finished() {
                break;
            }
        }
        Ok(())
    }

    /// Runs each variant under cachegrind on each dataset for which it has no counts yet. A resumed run
    /// retries simulations that failed earlier, because valgrind may have been installed in the meantime.
    fn simulate(&mut self) -> Result<()> {
        let tasks: Vec<_> = self.plan.tasks().collect();
        for (done, &(dataset, variant)) in tasks.iter().enumerate() {
            self.observer.progress("simulating", done as f64 / tasks.len() as f64);
            let results = self.journal.run.results(dataset, variant);
            if results.is_some_and(|it| !matches!(it.simulated, Some(Simulated::Counts { .. })))
                && let Some(result) = self.instrument.simulate(Task { dataset, variant, copies: 1 })?
            {
                let simulation =
                    Simulation { dataset: dataset.name.clone(), variant: variant.name.clone(), result };
                self.journal.append(Entry::Simulation(simulation))?;
            }
        }
        Ok(())
    }

    fn round(&mut self, round: u32, agenda: &Agenda) -> Result<()> {
        for dataset in &self.plan.datasets {
            let order = self.shuffled(dataset, round);
            for &variant in order.iter().filter(|variant| agenda.wants_whole(dataset, variant, round)) {
                self.sample(dataset, variant, round)?;
            }
            for &variant in order.iter().filter(|variant| agenda.wants_turns(dataset, variant, round)) {
                self.sample_turns(dataset, variant, round)?;
            }
        }
        Ok(())
    }

    fn sample(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant, round: u32) -> Result<()> {
        let run = &self.journal.run;
        if run.is_abandoned()
            || run.results(dataset, variant).is_none_or(|it| it.samples.contains_key(&round))
        {
            return Ok(());
        }
        let task = self.task(dataset, variant);
        let attempt = self.instrument.time(task)?;
        let Some(usage) = self.accept(dataset, attempt)? else { return Ok(()) };
        self.record(task, round, usage)
    }

    fn record(&mut self, task: Task, round: u32, usage: Usage) -> Result<()> {
        let mut sample = Sample {
            dataset: task.dataset.name.clone(),
            variant: task.variant.name.clone(),
            round,
            copies: task.copies,
            usage,
            rates: Rates::default(),
        };
        sample.rates = Rates::new(&[task.dataset], sample.seconds());
        self.journal.append(Entry::Sample(sample))
    }

    fn sample_turns(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant, round: u32) -> Result<()> {
        let run = &self.journal.run;
        let Some((partner, &TimingMethod::Turns(cores))) = run.method(dataset, variant) else {
            return Ok(());
        };
        let is_due = run.results(dataset, variant).is_some_and(|it| !it.turns.contains_key(&round));
        let Some(partner) = self.plan.variant(&partner.name).filter(|_| is_due) else { return Ok(()) };

        let tasks = [variant, partner].map(|variant| self.task(dataset, variant));
        let key = (dataset.name.as_str(), variant.name.as_str());
        let surveyed = |task: Task| self.surveys.get(&(key.0, &task.variant.name)).map(Survey::length);
        let mut histories = self.histories.get(&key).copied().unwrap_or_default();
        let lengths = [0, 1].map(|side| histories[side].time + surveyed(tasks[side]).unwrap_or_default() / 8);
        let is_short = round % LONG_TURN_INTERVAL != 1
            && Ratios::pair(run, dataset, variant).is_some_and(|pair| pair.trusts_short_turns);
        let turn_length = if is_short { TurnLength::Short } else { TurnLength::Long };
        let rules = TurnRules { cores, turn_length, lengths, seed: self.hash(dataset, variant, round) };
        let surveys = match self.instrument.time_in_turns(tasks, rules)? {
            Ok(surveys) => surveys,
            // Do not count this as a failure yet. Switch the pair to whole runs, which will show whether the
            // program also fails when it runs alone.
            Err(RunFault { variant: name, .. }) => {
                let reason =
                    format!("{name} failed beside the other, as it would if they shared a file or a port");
                return self.pair(dataset, [variant, partner], TimingMethod::Whole(reason));
            }
        };
        for ((history, survey), task) in histories.iter_mut().zip(&surveys).zip(tasks) {
            history.time += if cores == Cores::One { survey.cpu } else { survey.wall };
            history.activity += survey.activity;
            if let Some(obstacle) = history.activity.obstacle() {
                let reason = format!("in turns, {} {obstacle}", task.variant.name);
                return self.pair(dataset, [variant, partner], TimingMethod::Whole(reason));
            }
        }
        self.histories.insert(key, histories);
        let nanoseconds = |time: Duration| (time.as_nanos() as u64).max(1);
        let [own, partner] = [0, 1].map(|side| Share {
            copies: tasks[side].copies,
            wall_ns: nanoseconds(surveys[side].wall),
            cpu_ns: nanoseconds(surveys[side].cpu),
        });
        self.journal.append(Entry::Turns(Turns {
            dataset: key.0.into(),
            variant: key.1.into(),
            round,
            length: turn_length,
            own,
            partner,
        }))
    }

    fn pair(&mut self, dataset: &DatasetInfo, ends: [&Variant; 2], method: TimingMethod) -> Result<()> {
        let [own, its] = ends.map(|end| self.surveys.get(&(dataset.name.as_str(), end.name.as_str())));
        let is_unlike = own.zip(its).is_some_and(|(own, its)| !own.is_like(its));
        let [variant, partner] = ends.map(|end| end.name.clone());
        self.journal.append(Entry::Pairing(Pairing {
            dataset: dataset.name.clone(),
            variant,
            partner,
            method,
            is_unlike,
        }))
    }

    /// Records `observation`, unless the variant already has an observation of the same kind.
    fn observe(&mut self, observation: Observation) -> Result<()> {
        let kind = std::mem::discriminant::<Observed>;
        let is_known = |it: &Observation| {
            it.variant == observation.variant && kind(&it.observed) == kind(&observation.observed)
        };
        if self.journal.run.observations.iter().any(is_known) {
            return Ok(());
        }
        self.journal.append(Entry::Observation(observation))
    }

    /// Returns the measurement in `attempt`. If the attempt failed, records the failure, which excludes the
    /// variant from the run, and returns `None`. Also records pending observations, and each variant's first
    /// message on standard error.
    fn accept<T>(&mut self, dataset: &DatasetInfo, attempt: Measured<T>) -> Result<Option<T>> {
        for observation in self.instrument.observations() {
            self.observe(observation)?;
        }
        for remark in self.instrument.remarks() {
            let is_control = self.plan.variant(&remark.variant).is_some_and(|it| it.role == Role::Control);
            if !is_control && self.journal.run.remarks.iter().all(|earlier| earlier.variant != remark.variant)
            {
                self.journal.append(Entry::Remark(remark))?;
            }
        }
        let RunFault { variant, reason, command, details } = match attempt {
            Ok(measurement) => return Ok(Some(measurement)),
            Err(fault) => fault,
        };
        let place = if self.plan.is_race() { String::new() } else { format!("on {} ", dataset.name) };
        command.inspect(|command| self.observer.note(&format!("$ {command}")));
        self.observer.note(&format!("{variant} is out: {place}it {reason}"));
        details.iter().for_each(|line| self.observer.note(&format!("  {line}")));
        self.journal.append(Entry::Failure(Failure { dataset: dataset.name.clone(), variant, reason }))?;
        Ok(None)
    }

    fn task(&self, dataset: &'a DatasetInfo, variant: &'a Variant) -> Task<'a> {
        Task {
            dataset,
            variant,
            copies: self.copies.get(&self.program_key(dataset, variant)).copied().unwrap_or(1),
        }
    }

    fn program_key(&self, dataset: &'a DatasetInfo, variant: &'a Variant) -> Key<'a> {
        let variant = if variant.role == Role::Control { self.plan.baseline() } else { variant };
        (&dataset.name, self.plan.program(variant))
    }

    /// Returns the variants in a pseudo-random order for this dataset and round. Sorting by a seeded hash
    /// gives the same order again when a run is resumed.
    fn shuffled(&self, dataset: &DatasetInfo, round: u32) -> Vec<&'a Variant> {
        let mut order: Vec<&Variant> = self.plan.variants.iter().collect();
        order.sort_by_cached_key(|variant| self.hash(dataset, variant, round));
        order
    }

    fn hash(&self, dataset: &DatasetInfo, variant: &Variant, round: u32) -> u64 {
        xxh3_64_with_seed(format!("{round}\n{}\n{}", dataset.name, variant.name).as_bytes(), self.plan.seed)
    }
}

#[cfg(test)]
mod fake;
#[cfg(test)]
mod tests;
