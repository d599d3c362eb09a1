//! Starts the real processes, in a controlled environment, and checks what they print.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};

use super::experiment::BINARY_VARIABLE;
use super::launch::Job;
use super::schedule::{Attempt, Instrument};
use super::{Experiment, Invocation, Program, Workload, privacy};
use crate::command::{self, Limits, first_mistake};
use crate::record::{DatasetInfo, Profile, Role, Usage, Variant, plain_text};

/// All that a measured process inherits: what it takes to find and load a program.
const INHERITED: [&str; 11] = [
    "PATH",
    "HOME",
    "TMPDIR",
    "LD_LIBRARY_PATH",
    "JAVA_HOME",
    "SystemRoot",
    "ComSpec",
    "PATHEXT",
    "TEMP",
    "TMP",
    "USERPROFILE",
];
/// Variables that start like this would change what is measured, so their loss is worth a note.
const TUNING: [&str; 6] =
    ["GRIDRUSH_ALLOCATOR", "GRIDRUSH_SIMD", "MIMALLOC_", "MALLOC_", "GLIBC_TUNABLES", "LD_PRELOAD"];

/// Unless told otherwise, a process gets a minute, or this many times as long as the reference.
const TIMEOUT_FACTOR: u32 = 50;

/// The user's tuning variables, which the samples will not see.
pub fn withheld() -> impl Iterator<Item = String> {
    let names = env::vars_os().map(|(name, _)| plain_text(&name.to_string_lossy()));
    names.filter(|name| TUNING.iter().any(|start| name.starts_with(start)))
}

pub struct Sampler<'a> {
    experiment: &'a Experiment,
    /// Where the launcher leaves its measurements.
    usage_file: PathBuf,
}

impl<'a> Sampler<'a> {
    pub fn new(experiment: &'a Experiment, scratch: &Path) -> Self {
        Self { experiment, usage_file: scratch.join("usage.json") }
    }

    fn find(&self, dataset: &DatasetInfo, variant: &Variant) -> Result<(&'a Workload, &'a Program)> {
        let Experiment { workloads, programs, .. } = self.experiment;
        let workload = workloads.iter().find(|workload| workload.dataset == *dataset);
        let program = programs.iter().find(|program| program.variant == *variant);
        workload.zip(program).context("the plan was not made from this experiment")
    }

    /// What the process printed, if it ended well.
    fn output_of(
        &self,
        invocation: &Invocation,
        operands: &[PathBuf],
        workload: &Workload,
        copies: u32,
    ) -> Result<Attempt<Vec<u8>>> {
        let binary = &self.experiment.binary;
        let mut process = invocation.process(binary, operands)?;
        process.env_clear().envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        process.env("LC_ALL", "C").env(BINARY_VARIABLE, binary).envs(invocation.variables.clone());
        process.stdin(Stdio::null());

        let usual = Duration::from_secs((workload.reference_time * TIMEOUT_FACTOR).as_secs().max(60));
        let expected_bytes = workload.answers.len() as u64 * u64::from(copies);
        let limits = Limits::for_output(expected_bytes, self.experiment.timeout.unwrap_or(usual));
        let mut finished = command::run(process, limits).context("cannot run a process to measure")?;
        if let Some(complaint) = finished.complaint() {
            return Ok(Err(plain_text(&privacy::without_folders(&complaint))));
        }
        let mut output = Vec::new();
        finished.output.read_to_end(&mut output)?;
        Ok(Ok(output))
    }
}

impl Instrument for Sampler<'_> {
    fn time(&mut self, dataset: &DatasetInfo, variant: &Variant, copies: u32) -> Result<Attempt<Usage>> {
        let ((workload, program), launcher) = (self.find(dataset, variant)?, &self.experiment.launcher);
        let unset = launcher.variables.iter().map(|(name, _)| name.clone()).collect();
        let job = serde_json::to_string(&Job { program: program.timed.clone(), unset })?;
        let mut operands = vec![job.into(), self.usage_file.clone()];
        operands.extend((0..copies).map(|_| workload.path.clone()));

        let mistake = match self.output_of(launcher, &operands, workload, copies)? {
            Err(complaint) => Some(complaint),
            Ok(_) if variant.role == Role::ReadLimit => None,
            Ok(output) => first_mistake(&workload.answers, copies, &output)?,
        };
        if let Some(mistake) = mistake {
            return Ok(Err(mistake));
        }
        let usage = fs::read(&self.usage_file).context("the launcher left no measurements")?;
        fs::remove_file(&self.usage_file)?;
        Ok(Ok(serde_json::from_slice(&usage)?))
    }

    fn profile(&mut self, dataset: &DatasetInfo, variant: &Variant) -> Result<Option<Attempt<Profile>>> {
        let (workload, program) = self.find(dataset, variant)?;
        let Some(profiled) = &program.profiled else { return Ok(None) };
        let operands = [dataset.cases.unwrap_or(0).to_string().into(), workload.path.clone()];
        let (dataset, variant) = (dataset.name.clone(), variant.name.clone());
        Ok(Some(match self.output_of(profiled, &operands, workload, 1)? {
            Ok(json) => Ok(Profile { dataset, variant, ..serde_json::from_slice(&json)? }),
            Err(reason) => Err(reason),
        }))
    }
}
