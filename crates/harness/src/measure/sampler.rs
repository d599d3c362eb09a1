//! Runs the programs that a benchmark measures, and checks how they end and what they print. It starts each
//! program through the *launcher*, a small helper process that measures the program (see `launch`).

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result};

use super::experiment::BINARY_VARIABLE;
use super::instrument::{Instrument, Measured, RunFault, Task};
use super::launch::LaunchJob;
use super::output::FirstOutput;
use super::suspension::{self, Postponed};
use super::turns::{self, Survey, TurnRules, Watched, Writes};
use super::{Environment, Experiment, Invocation, Program, Workload, cachegrind, privacy};
use crate::command::{self, Ending, Finished, RunLimits, Running};
use crate::record::{Observation, Observed, Profile, Remark, Role, Simulated, Usage, plain_text};

/// The default time limit of a process is this multiple of `Workload::reference_time`, but at least a minute.
const TIMEOUT_FACTOR: u32 = 50;

/// Part of the message that the dynamic loader prints when `LD_PRELOAD` fails. The loader still runs the
/// program, so the exit status does not reveal the failure.
const PRELOAD_FAILURE: &str = "cannot be preloaded";

const LONGEST_SIMULATION: Duration = Duration::from_secs(600);

/// The number of times that a program's start-up is timed. The shortest time is used.
const START_UPS: usize = 5;

const CANNOT_RUN: &str = "cannot run a process to measure";

pub struct Sampler<'a> {
    experiment: &'a Experiment,
    /// The file to which the launcher writes its measurements.
    usage_file: PathBuf,
    /// The first output for each dataset name, with which `Expected::SameAsFirst` compares later outputs.
    first_outputs: BTreeMap<&'a str, Option<FirstOutput>>,
    remarks: Vec<Remark>,
    observations: Vec<Observation>,
    elapsed: Duration,
    /// When `elapsed` was last updated. `resumptions` holds the value of `suspension::resumptions()` at that
    /// time.
    last_reading: Instant,
    resumptions: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(experiment: &'a Experiment, scratch: &Path) -> Self {
        Self {
            experiment,
            usage_file: scratch.join("usage.json"),
            first_outputs: BTreeMap::new(),
            remarks: Vec::new(),
            observations: Vec::new(),
            elapsed: Duration::ZERO,
            last_reading: Instant::now(),
            resumptions: suspension::resumptions(),
        }
    }

    fn find(&self, task: Task) -> Result<(&'a Workload, &'a Program)> {
        let Experiment { workloads, programs, .. } = self.experiment;
        let workload = workloads.iter().find(|workload| workload.dataset == *task.dataset);
        let program = programs.iter().find(|program| program.variant == *task.variant);
        workload.zip(program).context("the plan was not made from this experiment")
    }

    /// Builds the process for `task`, and its limits. The process's last arguments are `leading`, followed by
    /// the dataset's path, repeated `task.copies` times.
    fn process(
        &self,
        task: Task,
        invocation: &Invocation,
        leading: &[PathBuf],
    ) -> Result<(Command, RunLimits)> {
        let Experiment { binary, environment, timeout, .. } = self.experiment;
        let workload = self.find(task)?.0;
        let datasets = (0..task.copies).flat_map(|_| workload.path.clone());
        let mut process =
            invocation.process(binary, &leading.iter().cloned().chain(datasets).collect::<Vec<_>>())?;
        environment.apply(&mut process);
        process.env(BINARY_VARIABLE, binary).envs(invocation.variables.clone());

        let usual = |reference: Duration| Duration::from_secs((reference * TIMEOUT_FACTOR).as_secs().max(60));
        let time = timeout.or(workload.reference_time.map(usual)).unwrap_or(Duration::MAX);
        Ok((process, workload.expected.limits(task.copies, time)))
    }

    fn timed_process(&self, task: Task) -> Result<(Command, RunLimits)> {
        self.process(task, &self.find(task)?.1.timed, &[])
    }

    /// Runs the task's `--prepare` command, if it has one. Background processes that the command starts keep
    /// running until the returned value is dropped.
    fn prepare(&self, task: Task) -> Result<Option<Running>> {
        let (workload, program) = self.find(task)?;
        let Some(script) = &program.prepare else { return Ok(None) };
        command::run_untimed("--prepare", script.process(workload.path.as_deref())?).map(Some)
    }

    /// Runs `invocation` through the launcher. The `Usage` is `None` if the program was killed by the harness
    /// or could not be started.
    fn launch(&mut self, task: Task, invocation: &Invocation) -> Result<(Finished, Option<Usage>)> {
        let Experiment { launcher, environment, .. } = self.experiment;
        let job = LaunchJob::spelt(invocation.clone(), launcher, *environment == Environment::Inherited)?;
        let finished = self.undisturbed(task, |sampler, suspension| {
            let (process, limits) =
                sampler.process(task, launcher, &[job.clone().into(), sampler.usage_file.clone()])?;
            command::run_unless(process, limits, || suspension.is_asked()).context(CANNOT_RUN)
        })?;
        let Ok(usage) = fs::read(&self.usage_file) else { return Ok((finished, None)) };
        fs::remove_file(&self.usage_file)?;
        Ok((finished, serde_json::from_slice(&usage).ok()))
    }

    fn watch(&mut self, task: Task, watches_writes: bool) -> Result<Watched> {
        self.undisturbed(task, |sampler, suspension| {
            let (process, limits) = sampler.timed_process(task)?;
            turns::watch(process, limits, watches_writes, suspension).context(CANNOT_RUN)
        })
    }

    fn observe(&mut self, task: Task, observed: Observed) {
        let dataset = task.dataset.name.clone();
        self.observations.push(Observation { dataset, variant: task.variant.name.clone(), observed });
    }

    /// Returns whether `ending` is a non-zero exit status or a crash, and the experiment ignores such
    /// failures.
    fn is_excused(&self, ending: Ending) -> bool {
        self.experiment.ignores_failure && matches!(ending, Ending::Exited(_) | Ending::Crashed(_))
    }

    /// Checks the exit status and the output of a timed process.
    fn judge(&mut self, task: Task, finished: Finished) -> Result<Measured<()>> {
        let workload = self.find(task)?.0;
        let failed_preload = finished.errors.iter().find(|line| line.contains(PRELOAD_FAILURE));
        let is_excused = self.is_excused(finished.ending);
        let complaint = finished
            .complaint()
            .filter(|_| !is_excused)
            .or(failed_preload.map(|line| format!("ran without its library: {line}")));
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
        if is_excused {
            self.observe(task, Observed::IgnoredFailure(finished.ending.to_string()));
        }
        if let Some(name) = &finished.leftover {
            self.observe(task, Observed::Leftover(plain_text(name)));
        }
        self.remarks.extend(finished.errors.first().map(|line| Remark {
            dataset: task.dataset.name.clone(),
            variant: task.variant.name.clone(),
            text: plain_text(&privacy::without_folders(line)),
        }));
        Ok(Ok(()))
    }

    fn fault(&self, task: Task, reason: &str, errors: &[String]) -> RunFault {
        let mut details: Vec<String> = errors.iter().map(|line| format!("| {}", plain_text(line))).collect();
        let mut command = None;
        if let Ok((workload, program)) = self.find(task)
            && let Some(script) = program.timed.as_script().filter(|_| task.variant.is_contender())
        {
            let lines: Vec<String> =
                script.as_run(workload.path.as_deref()).lines().map(plain_text).collect();
            command = Some(lines.join("\n  "));
            if workload.path.is_some() && script.has_placeholder() {
                details
                    .push("hint: the input's path has replaced {}; to keep a {} as it is, write {{}}".into());
            }
            let withheld = self.experiment.environment.withheld_libraries();
            let hint = |name| format!("hint: it ran without your {name}; set that in its command");
            details.extend(withheld.iter().map(hint));
        }
        let reason = plain_text(&privacy::without_folders(reason));
        RunFault { variant: task.variant.name.clone(), reason, command, details }
    }

    /// Runs the task's `--prepare` command and then `measure`. Repeats both if the harness was suspended (by
    /// Ctrl-Z, for example) during the measurement.
    fn undisturbed<T>(
        &mut self,
        task: Task,
        measure: impl Fn(&Self, &Postponed) -> Result<Option<T>>,
    ) -> Result<T> {
        loop {
            let _prepared = self.prepare(task)?;
            self.elapsed();
            let resumptions = suspension::resumptions();
            let result = measure(self, &Postponed::new())?;
            if let Some(result) = result.filter(|_| suspension::resumptions() == resumptions) {
                return Ok(result);
            }
        }
    }
}

impl Instrument for Sampler<'_> {
    fn time(&mut self, task: Task) -> Result<Measured<Usage>> {
        let (finished, usage) = self.launch(task, &self.find(task)?.1.timed)?;
        // If the program could not be started there is no time to record, so fail even when failures are
        // ignored.
        if usage.is_none()
            && let Some(complaint) = finished.complaint()
        {
            return Ok(Err(self.fault(task, &complaint, &finished.errors)));
        }
        if let Err(fault) = self.judge(task, finished)? {
            return Ok(Err(fault));
        }
        Ok(Ok(usage.context("the launcher left no measurements")?))
    }

    fn time_start_up(&mut self, task: Task) -> Result<Option<Duration>> {
        let Some(invocation) = &self.find(task)?.1.start_up else { return Ok(None) };
        let mut times = Vec::new();
        for _ in 0..START_UPS {
            let (finished, usage) = self.launch(Task { copies: 0, ..task }, invocation)?;
            times.extend(usage.filter(|_| finished.ending == Ending::Success).map(|usage| usage.wall_ns));
        }
        Ok(times.into_iter().min().map(Duration::from_nanos))
    }

    fn memory_limit(&self) -> Option<u64> {
        Some(self.experiment.memory_limit)
    }

    fn profile(&mut self, task: Task) -> Result<Option<Measured<Profile>>> {
        let Some(profiled) = &self.find(task)?.1.profiled else { return Ok(None) };
        let cases = task.dataset.cases.unwrap_or(0).to_string();
        let (process, limits) = self.process(Task { copies: 1, ..task }, profiled, &[cases.into()])?;
        let finished = command::run(process, limits).context(CANNOT_RUN)?;
        if let Some(complaint) = finished.complaint() {
            return Ok(Some(Err(self.fault(task, &complaint, &finished.errors))));
        }
        Ok(Some(Ok(Profile {
            dataset: task.dataset.name.clone(),
            variant: task.variant.name.clone(),
            ..serde_json::from_str(&io::read_to_string(finished.output)?)?
        })))
    }

    fn simulate(&mut self, task: Task) -> Result<Option<Simulated>> {
        let Experiment { binary, environment, .. } = self.experiment;
        let (workload, program) = self.find(task)?;
        let Some((invocation, excerpt)) = program.simulated.as_ref().zip(workload.excerpt.clone()) else {
            return Ok(None);
        };
        let mut process = invocation.process(binary, &[excerpt])?;
        process.envs(invocation.variables.clone());
        let limits = workload.expected.limits(1, LONGEST_SIMULATION);
        let file = self.usage_file.with_file_name("cachegrind.out");
        cachegrind::simulate(&process, *environment, limits, &file).map(Some).context(CANNOT_RUN)
    }

    fn survey(&mut self, task: Task) -> Result<Measured<Survey>> {
        let may_write_files = self.find(task)?.1.may_write_files;
        let mut watched = self.watch(task, may_write_files)?;
        // If the program exited with an error status that is not ignored, run it again without the seccomp
        // filter that detects file writes. The filter alone makes some programs fail, such as `sudo`.
        let ending = watched.finished.ending;
        if may_write_files && matches!(ending, Ending::Exited(_)) && !self.is_excused(ending) {
            watched = self.watch(task, false)?;
            watched.survey.writes = Writes::Unknown;
        }
        Ok(self.judge(task, watched.finished)?.map(|()| watched.survey))
    }

    fn time_in_turns(&mut self, tasks: [Task; 2], rules: TurnRules) -> Result<Measured<[Survey; 2]>> {
        let [one, other] = self.undisturbed(tasks[0], |sampler, suspension| {
            let processes = [sampler.timed_process(tasks[0])?, sampler.timed_process(tasks[1])?];
            turns::alternate(processes, rules, suspension).context(CANNOT_RUN)
        })?;
        let surveys = [one.survey, other.survey];
        Ok(self.judge(tasks[0], one.finished)?.and(self.judge(tasks[1], other.finished)?).map(|()| surveys))
    }

    fn observations(&mut self) -> Vec<Observation> {
        std::mem::take(&mut self.observations)
    }

    fn remarks(&mut self) -> Vec<Remark> {
        std::mem::take(&mut self.remarks)
    }

    fn elapsed(&mut self) -> Duration {
        let then = std::mem::replace(&mut self.last_reading, Instant::now());
        let resumptions = std::mem::replace(&mut self.resumptions, suspension::resumptions());
        if resumptions == self.resumptions {
            self.elapsed += self.last_reading - then;
        }
        self.elapsed
    }
}
