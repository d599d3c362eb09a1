//! The launcher: a small process between the harness and the one that is measured.
//!
//! The kernel starts a child's peak memory at its parent's, so a child of the harness would seem as large as
//! the harness. The launcher also has nothing else to do, and reads the clock the moment that its child ends.

#[cfg(target_os = "linux")]
mod counters;
#[cfg(target_os = "linux")]
mod meter;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Invocation;
use super::experiment::BINARY_VARIABLE;
use crate::command::Ending;
#[cfg(target_os = "linux")]
use meter::measure;

/// What the harness asks of a launcher.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub program: Invocation,
    /// The variables that were set for the launcher alone, each with the value that the program is to get.
    pub restored: Vec<(String, Option<String>)>,
}

/// Runs the `job` on the datasets, writes what it cost to `usage_file`, and gives the status to exit with.
pub fn serve(job: &str, usage_file: &Path, datasets: &[PathBuf]) -> Result<i32> {
    let Job { program, restored } = serde_json::from_str(job)?;
    let binary = env::var_os(BINARY_VARIABLE).context("only the harness starts a launcher")?;
    let mut process = program.process(binary.as_ref(), datasets)?;
    for (name, value) in restored {
        process.env_remove(&name).envs(value.map(|value| (name, value)));
    }
    process.envs(program.variables);
    let (status, usage) = measure(process)?;
    fs::write(usage_file, serde_json::to_vec(&usage)?)?;
    Ok(Ending::shell_status(status))
}

/// Runs `process` and says how long it took.
#[cfg(not(target_os = "linux"))]
fn measure(mut process: std::process::Command) -> Result<(std::process::ExitStatus, crate::record::Usage)> {
    let began = std::time::Instant::now();
    let status = process.status()?;
    Ok((status, crate::record::Usage { wall_ns: began.elapsed().as_nanos() as u64, ..Default::default() }))
}
