//! The launcher: a small process between the harness and the one that is measured.
//!
//! The kernel starts a child's peak memory at its parent's, so a child of the harness would seem as large as
//! the harness. The launcher also has nothing else to do, and reads the clock the moment that its child ends.

#[cfg(target_os = "linux")]
mod counters;
#[cfg(target_os = "linux")]
mod meter;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Invocation;
use super::experiment::BINARY_VARIABLE;
use crate::command::{Ending, Script};
use crate::record::Usage;
#[cfg(target_os = "linux")]
use meter::measure;

/// What the harness asks of a launcher.
#[derive(Serialize, Deserialize)]
pub(super) struct LaunchJob {
    program: Invocation,
    /// The variables that were set for the launcher alone, each with the value that the program is to get.
    restored: Vec<(String, Option<String>)>,
}

impl LaunchJob {
    /// The job as an argument for this `launcher`. Its program gets the user's own values of the launcher's variables if it
    /// `inherits` them.
    pub fn spelt(program: Invocation, launcher: &Invocation, inherits: bool) -> serde_json::Result<String> {
        let inherited = |name| env::var(name).ok().filter(|_| inherits);
        let restored = launcher.variables.iter().map(|(name, _)| (name.clone(), inherited(name))).collect();
        serde_json::to_string(&Self { program, restored })
    }
}

/// Tells what single runs of a script cost, outside any experiment.
#[derive(Debug)]
pub struct Meter {
    /// The binary, and what makes it call [`serve`].
    pub binary: PathBuf,
    pub launcher: Invocation,
    pub usage_file: PathBuf,
}

impl Meter {
    /// The process that runs `script` on `dataset` through the launcher.
    pub fn process(&self, script: &Script, dataset: &Path) -> io::Result<Command> {
        let job = LaunchJob::spelt(Invocation::script(script.clone()), &self.launcher, true)?;
        let operands = [job.into(), self.usage_file.clone(), std::path::absolute(dataset)?];
        let mut process = self.launcher.process(&self.binary, &operands)?;
        process.env(BINARY_VARIABLE, &self.binary).envs(self.launcher.variables.clone());
        Ok(process)
    }

    /// What the last run has cost, unless it was stopped.
    pub fn take_usage(&self) -> Option<Usage> {
        let usage = fs::read(&self.usage_file).ok()?;
        fs::remove_file(&self.usage_file).ok().and(serde_json::from_slice(&usage).ok())
    }
}

/// Runs the `job` on the datasets, writes what it cost to `usage_file`, and gives the status to exit with.
pub fn serve(job: &str, usage_file: &Path, datasets: &[PathBuf]) -> Result<i32> {
    let LaunchJob { program, restored } = serde_json::from_str(job)?;
    let binary = env::var_os(BINARY_VARIABLE).context("only the harness starts a launcher")?;
    let mut process = program.process(binary.as_ref(), datasets)?;
    for (name, value) in restored {
        process.env_remove(&name).envs(value.map(|value| (name, value)));
    }
    process.envs(program.variables);
    let name = process.get_program().to_owned();
    let (status, usage) = measure(process).with_context(|| format!("cannot start {}", name.display()))?;
    fs::write(usage_file, serde_json::to_vec(&usage)?)?;
    Ok(Ending::shell_status(status))
}

/// Runs `process` and says how long it took.
#[cfg(not(target_os = "linux"))]
fn measure(mut process: Command) -> Result<(std::process::ExitStatus, Usage)> {
    let began = std::time::Instant::now();
    let status = process.status()?;
    Ok((status, Usage { wall_ns: began.elapsed().as_nanos() as u64, ..Default::default() }))
}
