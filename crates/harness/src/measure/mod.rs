//! Measures programs against each other.
//!
//! ```text
//! Experiment ──▶ Plan ──▶ schedule ──▶ Journal
//!                            │ a fresh process each time
//!                         sampler ──▶ launcher ──▶ the program
//! ```

mod contender;
mod experiment;
mod folder;
pub mod launch;
pub mod machine;
mod privacy;
mod resident;
mod sampler;
mod schedule;

use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use crate::record::{FORMAT, Plan, Run};
pub use contender::Contender;
pub use experiment::{Experiment, Invocation, Program, Workload, hash_file};
pub use folder::RunFolder;
pub use privacy::quoted;
pub use resident::Resident;
use sampler::Sampler;
pub use sampler::withheld;

/// Someone who follows a run as it goes.
pub trait Observer {
    fn note(&mut self, note: &str);

    /// A stage begins, and `steps` processes remain in the whole run.
    fn stage(&mut self, name: &str, steps: usize);

    /// One of those processes is done with.
    fn step(&mut self);
}

/// Takes the samples that `folder` lacks. `scratch` is a folder for temporary files.
pub fn run(
    experiment: &Experiment,
    folder: RunFolder,
    scratch: &Path,
    observer: &mut dyn Observer,
) -> Result<Run> {
    let plan = Plan {
        format: FORMAT,
        started: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
        command: experiment.command.clone(),
        seed: experiment.seed,
        rounds: experiment.rounds,
        machine: experiment.machine.clone(),
        build: experiment.build.clone(),
        datasets: experiment.workloads.iter().map(|workload| workload.dataset.clone()).collect(),
        variants: experiment.programs.iter().map(|program| program.variant.clone()).collect(),
        warnings: experiment.warnings.clone(),
        axes: experiment.axes.clone(),
        configured_command: experiment.configured_command.clone(),
    };
    let mut journal = folder.open(plan)?;
    schedule::carry_out(&mut journal, &mut Sampler::new(experiment, scratch), observer)?;
    Ok(journal.run)
}
