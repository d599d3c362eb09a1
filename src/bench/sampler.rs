//! Starts the real processes, in a controlled environment, and checks what they print.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};

use super::schedule::{Attempt, Instrument};
use super::workload::Workload;
use super::{Request, build, privacy};
use crate::command::{self, Limits};
use crate::memory;
use crate::record::{Axis, Dataset, Plan, Profile, Role, Usage, Variant, plain_text};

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

/// Tells a script where this binary is.
const BINARY: &str = "GRIDRUSH";

/// Unless told otherwise, a process gets a minute, or this many times as long as the reference.
const PATIENCE: u32 = 50;

/// The user's tuning variables, which the samples will not see.
pub fn withheld() -> impl Iterator<Item = String> {
    let names = env::vars_os().map(|(name, _)| plain_text(&name.to_string_lossy()));
    names.filter(|name| TUNING.iter().any(|start| name.starts_with(start)))
}

pub struct Sampler<'a> {
    request: &'a Request,
    plan: Plan,
    workloads: &'a [Workload],
    binary: PathBuf,
    /// Where the launcher leaves its measurements.
    usage_file: PathBuf,
}

impl<'a> Sampler<'a> {
    pub fn new(request: &'a Request, plan: &Plan, workloads: &'a [Workload], scratch: &Path) -> Result<Self> {
        let (binary, usage_file) = (build::binary()?, scratch.join("usage.json"));
        Ok(Self { request, plan: plan.clone(), workloads, binary, usage_file })
    }

    fn workload(&self, dataset: &Dataset) -> &'a Workload {
        self.workloads
            .iter()
            .find(|workload| workload.dataset == *dataset)
            .expect("the plan is made from the workloads")
    }

    /// `gridrush probe JOB`, with the given allocator.
    fn probe(&self, job: &str, allocator: &str) -> Command {
        let mut process = Command::new(&self.binary);
        process.env_clear().envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        process.env("LC_ALL", "C").env(BINARY, &self.binary).env(memory::VARIABLE, allocator);
        process.args(["probe", job]).stdin(Stdio::null());
        process
    }

    /// The launcher's arguments that make it run `variant`, but for the datasets.
    fn job(&self, variant: &Variant) -> Vec<String> {
        let words = match &variant.role {
            Role::Control => return self.job(self.plan.baseline()),
            Role::Contender { .. } => {
                let named = self.request.contenders.iter().filter(|contender| contender.name == variant.name);
                return named.map(|contender| format!("--script={}", contender.script.text())).collect();
            }
            Role::Solver(_) => format!("solve {}", flags(variant).join(" ")),
            Role::ReadLimit => {
                let threads = self
                    .plan
                    .levels(Axis::Threads)
                    .into_iter()
                    .filter_map(|level| level.parse::<usize>().ok());
                format!("probe read --threads {}", threads.max().unwrap_or(1))
            }
        };
        // A contender pays for starting a shell, so beside one we do too.
        let binary = if cfg!(windows) { format!("\"%{BINARY}%\"") } else { format!("\"${BINARY}\"") };
        let how = if self.request.contenders.is_empty() {
            format!("--own={words}")
        } else {
            format!("--script={binary} {words} {{}}")
        };
        // With the allocator in its environment, `solve` need not start a second time.
        [how]
            .into_iter()
            .chain(variant.level(Axis::Allocator).map(|name| format!("--allocator={name}")))
            .collect()
    }

    /// What the process printed, if it ended well.
    fn output_of(&self, process: Command, workload: &Workload, copies: u32) -> Result<Attempt<Vec<u8>>> {
        let time = self
            .request
            .timeout
            .unwrap_or(Duration::from_secs((workload.effort * PATIENCE).as_secs().max(60)));
        let limits = Limits::for_cases(workload.dataset.cases * u64::from(copies), time);
        let mut finished = command::run(process, limits).context("cannot start a process to measure")?;
        if let Some(complaint) = finished.complaint() {
            return Ok(Err(plain_text(&privacy::without_folders(&complaint))));
        }
        let mut output = Vec::new();
        finished.output.read_to_end(&mut output)?;
        Ok(Ok(output))
    }
}

impl Instrument for Sampler<'_> {
    fn time(&mut self, dataset: &Dataset, variant: &Variant, copies: u32) -> Result<Attempt<Usage>> {
        let workload = self.workload(dataset);
        // The launcher is the same for every variant, and smallest with the system's allocator.
        let mut launcher = self.probe("launch", "system");
        launcher.args(self.job(variant)).arg(&self.usage_file).args((0..copies).map(|_| &workload.path));

        let checked = self.output_of(launcher, workload, copies)?.and_then(|output| {
            let mistake =
                (variant.role != Role::ReadLimit).then(|| workload.answers.mistake_in(&output, copies));
            mistake.flatten().map_or(Ok(()), Err)
        });
        if let Err(reason) = checked {
            return Ok(Err(reason));
        }
        let usage = fs::read(&self.usage_file).context("the launcher left no measurements")?;
        fs::remove_file(&self.usage_file)?;
        Ok(Ok(serde_json::from_slice(&usage)?))
    }

    fn profile(&mut self, dataset: &Dataset, variant: &Variant) -> Result<Attempt<Profile>> {
        let workload = self.workload(dataset);
        let mut process = self.probe("profile", variant.level(Axis::Allocator).unwrap_or_default());
        process.args(flags(variant)).arg(dataset.cases.to_string()).arg(&workload.path);
        Ok(match self.output_of(process, workload, 1)? {
            Ok(json) => Ok(Profile {
                dataset: dataset.name.clone(),
                variant: variant.name.clone(),
                ..serde_json::from_slice(&json)?
            }),
            Err(reason) => Err(reason),
        })
    }
}

fn flags(variant: &Variant) -> Vec<String> {
    variant
        .settings()
        .into_iter()
        .flatten()
        .map(|(axis, level)| format!("--{}={level}", axis.flag()))
        .collect()
}
