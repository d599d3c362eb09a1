//! Sets up the experiments that `bench` and `race` run. The measuring is the harness's.

mod build;
mod matrix;
mod profile;
mod programs;
mod race;
mod read;
mod request;
mod workload;

use std::time::Duration;

use anyhow::Result;
pub use build::binary;
use gridrush_engines::instruction_sets;
use gridrush_harness::measure::{Environment, Experiment, Program, Workload, machine};
use gridrush_harness::record::{Axis, Goal, Length, Timing};
pub use matrix::Choices;
pub use profile::profile;
pub use programs::launcher;
pub use race::Race;
pub use read::read;
pub use request::Request;

/// How to measure.
pub struct Sampling {
    pub goal: Goal,
    pub timing: Timing,
    /// Whether the folder may hold a run to go on with.
    pub resume: bool,
    pub seed: u64,
    /// The most that a process may take.
    pub timeout: Option<Duration>,
}

/// What to measure.
struct Subject {
    programs: Vec<Program>,
    workloads: Vec<Workload>,
    environment: Environment,
    /// The start of the command line that repeats the run.
    words: Vec<String>,
    warnings: Vec<String>,
}

impl Subject {
    fn experiment(self, sampling: &Sampling) -> Result<Experiment> {
        let Self { programs, workloads, environment, words, warnings } = self;
        let Sampling { goal, timing, seed, timeout, .. } = *sampling;
        Ok(Experiment {
            programs,
            workloads,
            axes: axes(),
            configured_command: "gridrush solve".into(),
            goal,
            timing,
            environment,
            seed,
            timeout,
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
    /// The flags that ask for the same.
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
        words.push(format!("--seed {} --out DIR", self.seed));
        words
    }
}

/// The flags of `solve` that a run can vary, which are still those of the first release.
fn axes() -> Vec<Axis> {
    Axis::implied()
}
