//! The warm-up before the rounds. It chooses how many copies of a dataset each sample processes, profiles the
//! variants, and pairs them up for timing in turns. The pairing relies on *surveys*: runs during which the
//! harness observes a program's threads, memory and file writes.
//!
//! A *variant* is one program with one set of options. In *turns*, two programs run alternately for a few
//! milliseconds each. A *contender* is an external program that the user supplies.

use std::time::Duration;

use anyhow::Result;

use super::super::instrument::Task;
use super::super::turns::{Survey, Writes, choose_method};
use super::Schedule;
use crate::record::{
    DatasetInfo, Entry, Length, Observation, Observed, Plan, Role, Timing, TimingMethod, Variant,
};

/// The shortest target duration of a sample. A shorter sample would mostly measure process start-up.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(20);
/// The longest target duration of a sample. Runs with a large time budget take longer samples, because
/// process start-up also adds noise.
const AMPLE_SAMPLE: Duration = Duration::from_millis(150);
/// The target duration of a sample is the run's time budget divided by this number, clamped to the range from
/// `SHORTEST_SAMPLE` to `AMPLE_SAMPLE`.
const SAMPLES_IN_A_RUN: f64 = 6000.0;
/// The maximum number of dataset copies in a sample. Each copy is an argument, and Windows limits the length
/// of a command line.
const MOST_COPIES: u32 = 100;

/// The maximum number of attempts at a survey. A cold cache or other load can make a program appear to wait
/// or to run in parallel. A survey that shows either is repeated, unless it took longer than
/// `LONGEST_TO_REPEAT`.
const MOST_SURVEYS: usize = 3;
const LONGEST_TO_REPEAT: Duration = Duration::from_secs(1);

impl<'a> Schedule<'a> {
    /// Runs each program on each dataset without recording samples, profiles the programs that support it,
    /// and pairs up the variants.
    pub(super) fn warm_up(&mut self) -> Result<()> {
        self.observer.progress("warming up", 0.0);
        // Run every contender once before any survey. This matters if two commands are builds that make each
        // other's output stale. Each then rewrites its files during its survey, so the writes are detected.
        for (dataset, variant) in self.plan.tasks().filter(|(_, variant)| variant.is_contender()) {
            self.run_first(dataset, variant)?;
        }
        for (dataset, variant) in self.plan.tasks() {
            if self.journal.run.is_abandoned() {
                break;
            }
            let may_take_turns = self.plan.timing != Timing::Whole
                && variant.role != Role::ReadLimit
                && self.plan.variants.len() > 1;
            self.calibrate(dataset, variant, may_take_turns)?;
            self.profile(dataset, variant)?;
            self.time_start_up(dataset, variant)?;
            if may_take_turns && self.is_too_slow_for_turns() {
                self.pair_for_whole_runs(dataset, variant)?;
            } else if may_take_turns {
                self.survey(dataset, variant)?;
                self.find_partner(dataset, variant)?;
            }
        }
        Ok(())
    }

    fn run_first(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant) -> Result<()> {
        if self.journal.run.is_abandoned() || self.journal.run.has_failed(variant) {
            return Ok(());
        }
        let attempt = self.instrument.time(Task { dataset, variant, copies: 1 })?;
        let Some(usage) = self.accept(dataset, attempt)? else { return Ok(()) };
        self.first_runs.insert((&dataset.name, &variant.name), usage);
        self.copies.insert(self.program_key(dataset, variant), 1);
        self.expect_from_first_runs();
        self.observe(observation(dataset, variant, Observed::FirstRunNs(usage.wall_ns)))
    }

    fn time_start_up(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant) -> Result<()> {
        let run = &self.journal.run;
        if !run.has_failed(variant)
            && run.start_up_seconds(variant).is_none()
            && let Some(time) = self.instrument.time_start_up(self.task(dataset, variant))?
        {
            self.observe(observation(dataset, variant, Observed::StartUpNs(time.as_nanos() as u64)))?;
        }
        Ok(())
    }

    fn pair_for_whole_runs(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant) -> Result<()> {
        let baseline = self.plan.baseline();
        if variant == baseline
            || self.journal.run.results(dataset, variant).is_none_or(|it| it.pairing.is_some())
        {
            return Ok(());
        }
        self.pair(dataset, [variant, baseline], TimingMethod::Whole("--time is too short for turns".into()))
    }

    /// Determines how many copies of the dataset make a sample long enough. This is done once per dataset and
    /// program.
    fn calibrate(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant, is_surveyed: bool) -> Result<()> {
        let key = self.program_key(dataset, variant);
        if self.copies.contains_key(&key) || self.journal.run.has_failed(variant) {
            return Ok(());
        }
        let mut kin = self.plan.variants.iter().filter(|other| self.program_key(dataset, other) == key);
        let earlier = kin.find_map(|other| {
            Some(self.journal.run.results(dataset, other)?.samples.values().next()?.copies)
        });
        // A contender accepts only one file, so if there is a contender, every program gets a single copy.
        let fixed = earlier.or(self.plan.variants.iter().any(Variant::is_contender).then_some(1));

        let mut copies = fixed.unwrap_or(1);
        // Skip the calibration runs if the number of copies is already known and a survey follows, because
        // the survey warms the program up.
        while fixed.is_none() || !is_surveyed {
            let attempt = self.instrument.time(Task { dataset, variant, copies })?;
            let Some(usage) = self.accept(dataset, attempt)? else { return Ok(()) };
            // Use the smaller of CPU time and wall-clock time. Other load on the machine inflates wall-clock
            // time, and multiple threads inflate CPU time.
            let time =
                usage.cpu_ns().filter(|&cpu| cpu > 0).map_or(usage.wall_ns, |cpu| cpu.min(usage.wall_ns));
            let wanted = f64::from(copies) * self.sample_seconds() / Duration::from_nanos(time).as_secs_f64();
            let wanted = (wanted.round() as u32).min(MOST_COPIES);
            if fixed.is_some() || wanted <= copies + copies / 8 {
                break;
            }
            copies = wanted;
        }
        self.copies.insert(key, copies);
        Ok(())
    }

    fn sample_seconds(&self) -> f64 {
        let share = match self.plan.goal.length {
            Length::Until { seconds, .. } => seconds / SAMPLES_IN_A_RUN,
            Length::Fixed { .. } => 0.0,
        };
        share.clamp(SHORTEST_SAMPLE.as_secs_f64(), AMPLE_SAMPLE.as_secs_f64())
    }

    fn profile(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant) -> Result<()> {
        if self.journal.run.results(dataset, variant).is_some_and(|results| results.profile.is_none())
            && let Some(attempt) = self.instrument.profile(self.task(dataset, variant))?
            && let Some(profile) = self.accept(dataset, attempt)?
        {
            self.journal.append(Entry::Profile(profile))?;
        }
        Ok(())
    }

    fn survey(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant) -> Result<()> {
        let mut surveys: Vec<Survey> = Vec::new();
        let is_enough = |surveys: &[Survey]| {
            surveys.len() == MOST_SURVEYS
                || surveys.last().is_some_and(|last| last.is_plain() || last.wall > LONGEST_TO_REPEAT)
        };
        while !is_enough(&surveys) && !self.journal.run.has_failed(variant) {
            let attempt = self.instrument.survey(self.task(dataset, variant))?;
            surveys.extend(self.accept(dataset, attempt)?);
        }
        let mut writes = Writes::default();
        surveys.iter().for_each(|survey| writes.add(&survey.writes));
        let best =
            surveys.into_iter().min_by_key(|it| (it.activity.obstacle().is_some(), !it.is_serial(), it.wall));
        let best = best.map(|best| Survey { writes, ..best });
        self.surveys.extend(best.map(|best| ((dataset.name.as_str(), variant.name.as_str()), best)));
        Ok(())
    }

    fn find_partner(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant) -> Result<()> {
        let run = &self.journal.run;
        if run.results(dataset, variant).is_none_or(|results| results.pairing.is_some()) {
            return Ok(());
        }
        let surveyed = |variant: &'a Variant| {
            let survey = self.surveys.get(&(dataset.name.as_str(), variant.name.as_str()))?;
            (!run.has_failed(variant)).then_some((variant.name.as_str(), survey))
        };
        let earlier = self.plan.variants.iter().take_while(|other| *other != variant);
        let partner = earlier
            .filter(|other| surveyed(other).is_some())
            .min_by_key(|other| distance(self.plan, variant, other));
        let Some((partner, (own, its))) =
            partner.and_then(|it| Some((it, surveyed(variant).zip(surveyed(it))?)))
        else {
            return Ok(());
        };
        let is_in_doubt = |one: &Survey, other: &Survey| {
            !one.is_like(other) && one.wall.max(other.wall) <= LONGEST_TO_REPEAT
        };
        let method = match [partner, variant].into_iter().find(|end| run.leftover(end).is_some()) {
            Some(end) => TimingMethod::Whole(format!("{} leaves work running", end.name)),
            None => choose_method(self.plan.timing, [its, own], self.instrument.memory_limit()),
        };
        if matches!(method, TimingMethod::Turns(_)) && is_in_doubt(own.1, its.1) {
            self.survey_memory_again(dataset, variant)?;
            self.survey_memory_again(dataset, partner)?;
        }
        self.pair(dataset, [variant, partner], method)
    }

    /// Surveys `variant` again and keeps the larger figure for anonymous memory. On a busy machine, a
    /// survey's polling can miss the peak. Two programs would then wrongly appear to differ in memory use,
    /// and would be timed only with long turns, which are noisier.
    fn survey_memory_again(&mut self, dataset: &'a DatasetInfo, variant: &'a Variant) -> Result<()> {
        let attempt = self.instrument.survey(self.task(dataset, variant))?;
        if let Some(again) = self.accept(dataset, attempt)?
            && let Some(survey) = self.surveys.get_mut(&(dataset.name.as_str(), variant.name.as_str()))
        {
            survey.anonymous_bytes = survey.anonymous_bytes.max(again.anonymous_bytes);
        }
        Ok(())
    }
}

fn observation(dataset: &DatasetInfo, variant: &Variant, observed: Observed) -> Observation {
    Observation { dataset: dataset.name.clone(), variant: variant.name.clone(), observed }
}

/// Returns a sort key for `other` as the partner that `variant` is timed against. Lower is better. Variants
/// of the same program come first, ordered by the number of settings that differ. All other programs tie, so
/// the caller picks the earliest.
fn distance(plan: &Plan, variant: &Variant, other: &Variant) -> (bool, usize) {
    let differences = plan.settings_of(variant).filter(|&(axis, value)| other.value(axis) != Some(value));
    if plan.program(variant) == plan.program(other) { (false, differences.count()) } else { (true, 0) }
}
