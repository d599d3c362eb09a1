//! The launcher: a small process that the harness starts, and that in turn starts and measures the program.
//!
//! The kernel initialises a child's peak memory from its parent's, so a direct child of the harness would
//! appear to be at least as large as the harness. The launcher also has nothing else to do, so it reads the
//! clock as soon as its child exits.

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

/// The request that the harness passes to a launcher: which program to run, and with which variables.
#[derive(Serialize, Deserialize)]
pub(super) struct LaunchJob {
    program: Invocation,
    /// The environment variables that were set only for the launcher, each with the value to restore before
    /// the program starts. `None` means that the variable is removed.
    restored: Vec<(String, Option<String>)>,
}

impl LaunchJob {
    /// Serialises a job that runs `program`, for use as a command-line argument of `launcher`. If `inherits`
    /// is true, the program gets the user's own values of the variables that `launcher` overrides. Otherwise
    /// those variables are removed.
    pub fn spelt(program: Invocation, launcher: &Invocation, inherits: bool) -> serde_json::Result<String> {
        let inherited = |name| env::var(name).ok().filter(|_| inherits);
        let restored = launcher.variables.iter().map(|(name, _)| (name.clone(), inherited(name))).collect();
        serde_json::to_string(&Self { program, restored })
    }
}

/// Measures the time and memory of single runs of a user's command line (a `Script`), without setting up an
/// `Experiment`.
#[derive(Debug)]
pub struct Meter {
    /// The binary that acts as the launcher. The `launcher` invocation makes it call [`serve`].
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

    /// Reads and deletes the measurements of the last run. Returns `None` if that run was killed before it
    /// finished.
    pub fn take_usage(&self) -> Option<Usage> {
        let usage = fs::read(&self.usage_file).ok()?;
        fs::remove_file(&self.usage_file).ok().and(serde_json::from_slice(&usage).ok())
    }
}

/// The launcher's entry point. Runs `job` (a `LaunchJob` as JSON) on `datasets`, writes the resource usage to
/// `usage_file`, and returns the exit code that the launcher should exit with.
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

/// Runs `process` and measures only its wall-clock time.
#[cfg(not(target_os = "linux"))]
fn measure(mut process: Command) -> Result<(std::process::ExitStatus, Usage)> {
    let began = std::time::Instant::now();
    let status = process.status()?;
    Ok((status, Usage { wall_ns: began.elapsed().as_nanos() as u64, ..Default::default() }))
}
