//! Sets up the experiment that `bench` runs: gridrush's own variants on its own kind of dataset. The measuring
//! is the harness's.

mod build;
mod matrix;
mod profile;
mod programs;
mod read;
mod workload;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use gridrush_engines::instruction_sets;
use gridrush_harness::interrupt;
use gridrush_harness::measure::{self, Contender, Experiment, Observer, RunFolder, machine, quoted};
use gridrush_harness::record::{Axis, Run};
pub use matrix::Choices;
pub use profile::profile;
pub use read::read;

/// What to measure.
pub struct Request {
    /// Without any files, the datasets are the standard suite.
    pub files: Vec<PathBuf>,
    /// Multiplies the cases of the standard suite.
    pub scale: Option<f64>,
    pub choices: Choices,
    pub contenders: Vec<Contender>,
    pub rounds: u32,
    pub seed: u64,
    /// The most that a process may take. If `None`, it follows from how long the reference took.
    pub timeout: Option<Duration>,
}

/// Measures into `folder`, which must be new or empty unless it holds a run to `resume`.
pub fn run(request: &Request, folder: &Path, resume: bool, observer: &mut dyn Observer) -> Result<Run> {
    let folder = RunFolder::claim(folder, resume)?;
    let (scratch, _guard) = interrupt::temporary_folder().context("cannot make a temporary folder")?;

    let mut warnings = Vec::from_iter(build::warning());
    warnings.extend(machine::warnings(request.choices.threads.iter().copied().max().unwrap_or(1)));
    warnings.iter().for_each(|warning| observer.note(&format!("warning: {warning}")));
    measure::withheld().for_each(|name| observer.note(&format!("note: the samples run without your {name}")));

    let workloads = workload::prepare(request, scratch.path())?;
    let variants =
        matrix::variants(request, &workloads, &mut |note| observer.note(&format!("note: {note}")))?;
    let experiment = Experiment {
        programs: programs::all(variants, &request.contenders)?,
        workloads,
        axes: axes(),
        configured_command: "gridrush solve".into(),
        rounds: request.rounds,
        seed: request.seed,
        timeout: request.timeout,
        binary: build::binary()?,
        launcher: programs::launcher(),
        command: request.command_line(),
        machine: machine::describe(instruction_sets()[0].0),
        build: build::describe()?,
        warnings,
    };
    measure::run(&experiment, folder, scratch.path(), observer)
}

/// The flags of `solve` that a run can vary, which are still those of the first release.
fn axes() -> Vec<Axis> {
    Axis::implied()
}

impl Request {
    /// Without any variant named, a run takes the default matrix.
    fn is_default(&self) -> bool {
        self.contenders.is_empty() && self.choices.lists().iter().all(|list| list.asked.is_empty())
    }

    /// The command that asks for the same, without the paths of this machine.
    fn command_line(&self) -> String {
        let mut words = vec!["gridrush bench".to_owned()];
        words.extend(self.files.iter().map(|file| quoted(&file.to_string_lossy())));
        for list in self.choices.lists().iter().filter(|list| !list.asked.is_empty()) {
            words.push(format!("--{} {}", list.axis, list.asked.join(",")));
        }
        for Contender { name, script } in &self.contenders {
            words.push(format!("--against {}={}", quoted(name), quoted(script.text())));
        }
        words.extend(self.scale.map(|scale| format!("--scale {scale}")));
        words.push(format!("--rounds {} --seed {} --out DIR", self.rounds, self.seed));
        words.join(" ")
    }
}
