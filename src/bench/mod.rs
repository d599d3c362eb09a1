//! Sets up the experiments that `bench` and `race` run. The measuring is the harness's.

mod allocator;
mod build;
mod generated;
mod glossary;
mod matrix;
mod profile;
mod programs;
mod race;
mod read;
mod request;
mod workload;

use std::time::Duration;

pub use allocator::AllocatorChoice;
use anyhow::Result;
pub use build::binary;
pub use generated::Sweep;
pub use glossary::glossary;
use gridrush_engines::instruction_sets;
use gridrush_harness::measure::{Environment, Experiment, Program, Workload, machine};
use gridrush_harness::record::{Axis, Glossary, Goal, Length, Timing};
pub use matrix::{Choices, on_or_off};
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
    glossary: Glossary,
    explains: bool,
}

impl Subject {
    fn experiment(self, sampling: &Sampling) -> Result<Experiment> {
        let Self { programs, workloads, environment, words, warnings, glossary, explains } = self;
        let Sampling { goal, timing, seed, timeout, .. } = *sampling;
        let is_set = |axis: &Axis| programs.iter().any(|program| program.variant.value(axis).is_some());
        Ok(Experiment {
            axes: axes().into_iter().filter(|axis| Axis::implied().contains(axis) || is_set(axis)).collect(),
            programs,
            workloads,
            glossary,
            explains,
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

/// The flags of `solve` that a run can vary. Those of the first release have their columns in every run.
fn axes() -> Vec<Axis> {
    let for_each_engine =
        |name, topic| Axis { depends_on: vec![matrix::ENGINE.into()], ..Axis::new(name, topic) };
    let phrases = [("on", "huge pages"), ("off", "small pages")]
        .map(|(value, phrase)| (value.into(), phrase.into()))
        .into();
    let huge_pages = Axis { tag: "huge-{}".into(), phrases, ..for_each_engine(matrix::HUGE_PAGES, "Pages") };
    Axis::implied().into_iter().chain([for_each_engine("simd", "Vector set"), huge_pages]).collect()
}
