//! Sets up the experiments that `bench` and `race` run. The `gridrush-harness` crate does the measuring.

mod allocator;
mod axes;
mod build;
mod generated;
mod glossary;
mod matrix;
mod preload;
mod profile;
mod programs;
mod race;
mod read;
mod request;
mod stored;
mod workload;

use std::process::{Command, Stdio};
use std::time::Duration;

pub use allocator::AllocatorChoice;
use anyhow::Result;
pub use build::binary;
pub use generated::Sweep;
use gridrush_engines::instruction_sets;
use gridrush_harness::measure::{Environment, Experiment, Program, Workload, machine, quoted};
use gridrush_harness::record::{Axis, Glossary, Goal, Length, Timing, plain_text};
pub use matrix::{Choices, on_or_off};
pub use profile::profile;
pub use programs::launcher;
pub use race::Race;
pub use read::read;
pub use request::Request;
pub use stored::upgrade;

/// The environment variable that selects the instruction set when `--simd` is not given.
pub const SIMD_VARIABLE: &str = "GRIDRUSH_SIMD";

/// The options that control how samples are taken, shared by `bench` and `race`.
pub struct Sampling {
    pub goal: Goal,
    pub timing: Timing,
    /// Whether to resume a run that is already in the output folder.
    pub resume: bool,
    pub seed: u64,
    /// The time limit for each process.
    pub timeout: Option<Duration>,
    /// The name that the user has given the run.
    pub label: Option<String>,
}

/// What to measure.
struct Subject {
    programs: Vec<Program>,
    workloads: Vec<Workload>,
    environment: Environment,
    /// The arguments of the command line that repeats the run, except for those that `Sampling::words`
    /// appends.
    words: Vec<String>,
    warnings: Vec<String>,
    glossary: Glossary,
    explains: bool,
}

impl Subject {
    fn experiment(self, sampling: &Sampling) -> Result<Experiment> {
        let Self { programs, workloads, environment, words, warnings, glossary, explains } = self;
        let Sampling { goal, timing, seed, timeout, .. } = *sampling;
        let is_set = |axis: &Axis| programs.iter().any(|program| program.variant.value(axis).is_some());
        Ok(Experiment {
            axes: axes::standard().into_iter().chain(axes::optional().into_iter().filter(is_set)).collect(),
            programs,
            workloads,
            glossary,
            explains,
            configured_command: axes::COMMAND.into(),
            goal,
            timing,
            environment,
            seed,
            timeout,
            ignores_failure: false,
            memory_limit: crate::memory_limit::bytes(),
            label: sampling.label.clone().or_else(current_commit).map(|label| plain_text(&label)),
            binary: build::binary()?,
            launcher: programs::launcher(),
            command: [words, sampling.words()].concat().join(" "),
            machine: machine::describe(instruction_sets()[0].0),
            build: build::describe()?,
            warnings,
        })
    }
}

impl Sampling {
    /// Returns the command-line flags that reproduce these options.
    fn words(&self) -> Vec<String> {
        let percent = |share: f64| (share * 100.0) as f32;
        let mut words = vec![match self.goal.length {
            Length::Fixed { rounds } => format!("--rounds {rounds}"),
            Length::Until { precision, seconds } => {
                format!("--precision {}% --time {seconds}s", percent(precision))
            }
        }];
        words.extend((self.timing != Timing::Auto).then(|| format!("--timing {}", self.timing.name())));
        words.extend(self.goal.fail_above.map(|share| format!("--fail-above {}%", percent(share))));
        words.extend(
            self.timeout
                .map(|time| format!("--timeout {}", quoted(&humantime::format_duration(time).to_string()))),
        );
        words.push(format!("--seed {} --out DIR", self.seed));
        words
    }
}

/// Returns the HEAD commit of the git repository that contains the current folder, if there is one.
fn current_commit() -> Option<String> {
    let output =
        Command::new("git").args(["rev-parse", "--short=12", "HEAD"]).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
