//! Starts the real processes, and checks how they end and what they print.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result};

use super::experiment::BINARY_VARIABLE;
use super::instrument::{Attempt, Fault, Instrument, Task};
use super::launch::Job;
use super::output::FirstOutput;
use super::turns::{self, Rules, Survey, Watched};
use super::{Environment, Experiment, Invocation, Program, Workload, cachegrind, privacy};
use crate::command::{self, Finished, Limits};
use crate::record::{Profile, Remark, Role, Simulated, Usage, plain_text};

/// Unless told otherwise, a process gets a minute, or this many times as long as the reference.
const TIMEOUT_FACTOR: u32 = 50;

/// The loader says this when `LD_PRELOAD` fails, and then runs the program as if nothing had happened.
const PRELOAD_FAILURE: &str = "cannot be preloaded";

const LONGEST_SIMULATION: Duration = Duration::from_secs(600);

const CANNOT_RUN: &str = "cannot run a process to measure";

pub struct Sampler<'a> {
    experiment: &'a Experiment,
    /// Where the launcher leaves its measurements.
    usage_file: PathBuf,
    /// The first outputs, by the name of their dataset.
    first_outputs: BTreeMap<&'a str, Option<FirstOutput>>,
    remarks: Vec<Remark>,
    elapsed: Duration,
    /// When the time was last added to, and how often the harness had been resumed by then.
    last_reading: (Instant, usize),
}

impl<'a> Sampler<'a> {
    pub fn new(experiment: &'a Experiment, scratch: &Path) -> Self {
        let (first_outputs, remarks, elapsed) = Default::default();
        let (usage_file, last_reading) = (scratch.join("usage.json"), (Instant::now(), turns::resumptions()));
        Self { experiment, usage_file, first_outputs, remarks, elapsed, last_reading }
    }

    fn find(&self, task: Task) -> Result<(&'a Workload, &'a Program)> {
        let Experiment { workloads, programs, .. } = self.experiment;
        let workload = workloads.iter().find(|workload| workload.dataset == *task.dataset);
        let program = programs.iter().find(|program| program.variant == *task.variant);
        workload.zip(program).context("the plan was not made from this experiment")
    }

    /// The process for a task, which gets the task's datasets after the `leading` operands.
    fn process(&self, task: Task, invocation: &Invocation, leading: &[PathBuf]) -> Result<(Command, Limits)> {
        let (Experiment { binary, environment, timeout, .. }, workload) =
            (self.experiment, self.find(task)?.0);
        let datasets = (0..task.copies).flat_map(|_| workload.path.clone());
        let mut process =
            invocation.process(binary, &leading.iter().cloned().chain(datasets).collect::<Vec<_>>())?;
        environment.apply(&mut process);
        process.env(BINARY_VARIABLE, binary).envs(invocation.variables.clone());

        let usual = |reference: Duration| Duration::from_secs((reference * TIMEOUT_FACTOR).as_secs().max(60));
        let time = timeout.or(workload.reference_time.map(usual)).unwrap_or(Duration::MAX);
        Ok((process, workload.expected.limits(task.copies, time)))
    }

    fn timed_process(&self, task: Task) -> Result<(Command, Limits)> {
        self.process(task, &self.find(task)?.1.timed, &[])
    }

    /// Checks how a timed process has ended, and what it has printed.
    fn judge(&mut self, task: Task, finished: Finished) -> Result<Attempt<()>> {
        let workload = self.find(task)?.0;
        let failed_preload = finished.errors.iter().find(|line| line.contains(PRELOAD_FAILURE));
        let complaint =
            finished.complaint().or(failed_preload.map(|line| format!("ran without its library: {line}")));
        let mistake = match complaint {
            None if task.variant.role != Role::ReadLimit => {
                let first = self.first_outputs.entry(&workload.dataset.name).or_default();
                workload.expected.mistake(&task.variant.name, finished.output, task.copies, first)?
            }
            complaint => complaint,
        };
        if let Some(mistake) = mistake {
            return Ok(Err(self.fault(task, &mistake, &finished.errors)));
        }
        self.remarks.extend(finished.errors.first().map(|line| Remark {
            dataset: task.dataset.name.clone(),
            variant: task.variant.name.clone(),
            text: plain_text(&privacy::without_folders(line)),
        }));
        Ok(Ok(()))
    }

    fn fault(&self, task: Task, reason: &str, errors: &[String]) -> Fault {
        let mut details: Vec<String> = errors.iter().map(|line| format!("| {}", plain_text(line))).collect();
        if task.variant.is_contender() {
            let withheld = self.experiment.environment.withheld_libraries();
            let hint = |name| format!("hint: it ran without your {name}; set that in its command");
            details.extend(withheld.iter().map(hint));
        }
        let reason = plain_text(&privacy::without_folders(reason));
        Fault { variant: task.variant.name.clone(), reason, details }
    }

    /// Measures again until the harness has not been suspended meanwhile.
    fn undisturbed<T>(&mut self, measure: impl Fn(&Self) -> Result<Option<T>>) -> Result<T> {
        loop {
            self.elapsed();
            let resumptions = turns::resumptions();
            if let Some(result) = measure(self)?.filter(|_| turns::resumptions() == resumptions) {
                return Ok(result);
            }
        }
    }
}

impl Instrument for Sampler<'_> {
    fn time(&mut self, task: Task) -> Result<Attempt<Usage>> {
        let Experiment { launcher, environment, .. } = self.experiment;
        let job =
            Job::spelt(self.find(task)?.1.timed.clone(), launcher, *environment == Environment::Inherited)?;
        let finished = self.undisturbed(|sampler| {
            let (process, limits) =
                sampler.process(task, launcher, &[job.clone().into(), sampler.usage_file.clone()])?;
            command::run(process, limits).map(Some).context(CANNOT_RUN)
        })?;
        if let Err(fault) = self.judge(task, finished)? {
            return Ok(Err(fault));
        }
        let usage = fs::read(&self.usage_file).context("the launcher left no measurements")?;
        fs::remove_file(&self.usage_file)?;
        Ok(Ok(serde_json::from_slice(&usage)?))
    }

    fn profile(&mut self, task: Task) -> Result<Option<Attempt<Profile>>> {
        let Some(profiled) = &self.find(task)?.1.profiled else { return Ok(None) };
        let cases = task.dataset.cases.unwrap_or(0).to_string();
        let (process, limits) = self.process(Task { copies: 1, ..task }, profiled, &[cases.into()])?;
        let finished = command::run(process, limits).context(CANNOT_RUN)?;
        if let Some(complaint) = finished.complaint() {
            return Ok(Some(Err(self.fault(task, &complaint, &finished.errors))));
        }
        let (dataset, variant) = (task.dataset.name.clone(), task.variant.name.clone());
        Ok(Some(Ok(Profile {
            dataset,
            variant,
            ..serde_json::from_str(&io::read_to_string(finished.output)?)?
        })))
    }

    fn simulate(&mut self, task: Task) -> Result<Option<Simulated>> {
        let (Experiment { binary, environment, .. }, (workload, program)) =
            (self.experiment, self.find(task)?);
        let Some((invocation, excerpt)) = program.simulated.as_ref().zip(workload.excerpt.clone()) else {
            return Ok(None);
        };
        let mut process = invocation.process(binary, &[excerpt])?;
        process.envs(invocation.variables.clone());
        let (limits, file) = (
            workload.expected.limits(1, LONGEST_SIMULATION),
            self.usage_file.with_file_name("cachegrind.out"),
        );
        cachegrind::simulate(&process, *environment, limits, &file).map(Some).context(CANNOT_RUN)
    }

    fn survey(&mut self, task: Task) -> Result<Attempt<Survey>> {
        let Watched { finished, survey } = self.undisturbed(|sampler| {
            let (process, limits) = sampler.timed_process(task)?;
            turns::watch(process, limits).map(Some).context(CANNOT_RUN)
        })?;
        Ok(self.judge(task, finished)?.map(|()| survey))
    }

    fn time_in_turns(&mut self, tasks: [Task; 2], rules: Rules) -> Result<Attempt<[Survey; 2]>> {
        let [one, other] = self.undisturbed(|sampler| {
            let processes = [sampler.timed_process(tasks[0])?, sampler.timed_process(tasks[1])?];
            turns::alternate(processes, rules).context(CANNOT_RUN)
        })?;
        let surveys = [one.survey, other.survey];
        Ok(self.judge(tasks[0], one.finished)?.and(self.judge(tasks[1], other.finished)?).map(|()| surveys))
    }

    fn remarks(&mut self) -> Vec<Remark> {
        std::mem::take(&mut self.remarks)
    }

    fn elapsed(&mut self) -> Duration {
        let now = (Instant::now(), turns::resumptions());
        let (then, resumptions) = std::mem::replace(&mut self.last_reading, now);
        if resumptions == now.1 {
            self.elapsed += now.0 - then;
        }
        self.elapsed
    }
}
