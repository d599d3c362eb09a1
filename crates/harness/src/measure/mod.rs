//! Measures programs against each other.
//!
//! ```text
//! Experiment ──▶ Plan ──▶ schedule ──▶ Journal
//!                            │ a fresh process each time
//!                         sampler ─┬─▶ launch: a whole run of one program
//!                                  └─▶ turns: two programs, a few milliseconds at a time
//! ```

mod cachegrind;
mod contender;
mod environment;
mod experiment;
mod folder;
mod instrument;
pub mod launch;
pub mod machine;
mod output;
mod privacy;
mod resident;
mod sampler;
mod schedule;
mod suspension;
mod turns;

use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use crate::record::{FORMAT, Plan, Run, Timing};
pub use contender::Contender;
pub use environment::Environment;
pub use experiment::{Experiment, Invocation, Program, Workload, hash_file};
pub use folder::RunFolder;
pub use output::Expected;
pub use privacy::{quoted, quoted_library};
pub use resident::Resident;
use sampler::Sampler;

/// Receives messages and progress updates during a run.
pub trait Observer {
    fn note(&mut self, note: &str);

    /// Called when a stage of the run begins. `done` is the approximate fraction of the run that is complete.
    fn progress(&mut self, stage: &str, done: f64);
}

/// Runs `experiment` and records its samples in `folder`. When resuming, only the missing samples are taken.
/// `scratch` is a folder for temporary files.
pub fn run(
    experiment: &Experiment,
    folder: RunFolder,
    scratch: &Path,
    observer: &mut dyn Observer,
) -> Result<Run> {
    let is_prepared = experiment.programs.iter().any(|program| program.prepare.is_some());
    let obstacle = (is_prepared.then_some("--prepare must run right before each command"))
        .or_else(turns::unavailable)
        .filter(|_| experiment.timing != Timing::Whole && experiment.programs.len() > 1);
    obstacle.inspect(|obstacle| observer.note(&format!("note: timing whole runs, because {obstacle}")));
    let plan = Plan {
        format: FORMAT,
        started: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
        command: experiment.command.clone(),
        label: experiment.label.clone(),
        seed: experiment.seed,
        goal: experiment.goal,
        timing: if obstacle.is_some() { Timing::Whole } else { experiment.timing },
        ignores_output: experiment.workloads.iter().any(|it| matches!(it.expected, Expected::Anything)),
        machine: experiment.machine.clone(),
        build: experiment.build.clone(),
        datasets: experiment.workloads.iter().map(|workload| workload.dataset.clone()).collect(),
        variants: experiment.programs.iter().map(|program| program.variant.clone()).collect(),
        warnings: experiment.warnings.clone(),
        discounted: Vec::new(),
        axes: experiment.axes.clone(),
        configured_command: experiment.configured_command.clone(),
        glossary: experiment.glossary.clone(),
        explains: experiment.explains,
    };
    let mut journal = folder.open(plan)?;
    schedule::carry_out(&mut journal, &mut Sampler::new(experiment, scratch), observer)?;
    Ok(journal.run)
}
