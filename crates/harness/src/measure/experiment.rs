//! What is to be measured: programs, and the datasets that they run on.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{Environment, Expected};
use crate::command::Script;
use crate::record::{Axis, Build, DatasetInfo, Glossary, Goal, Machine, Timing, Variant};

/// Tells a script where the measuring binary is.
pub(super) const BINARY_VARIABLE: &str = "GRIDRUSH";

pub struct Experiment {
    /// The programs, of which the first is the baseline.
    pub programs: Vec<Program>,
    pub workloads: Vec<Workload>,
    /// The axes that the programs' settings name.
    pub axes: Vec<Axis>,
    /// The command that the settings are flags of.
    pub configured_command: String,
    pub goal: Goal,
    pub timing: Timing,
    pub environment: Environment,
    pub seed: u64,
    /// The most that a process may take. If `None`, it follows from the workload's reference time.
    pub timeout: Option<Duration>,
    /// Whether a program may end with any status.
    pub ignores_failure: bool,
    /// The memory that processes may use here, which a control group may limit.
    pub memory_limit: u64,
    /// The binary that is measuring, which [`Invocation::own`] starts.
    pub binary: PathBuf,
    /// Makes that binary call [`launch::serve`](super::launch::serve) with the arguments that follow.
    pub launcher: Invocation,
    /// The command line that repeats the run.
    pub command: String,
    pub label: Option<String>,
    pub machine: Machine,
    pub build: Build,
    pub warnings: Vec<String>,
    pub glossary: Glossary,
    /// Whether to count instructions and misses, by simulation if need be.
    pub explains: bool,
}

/// A variant, and how it is started.
#[derive(Clone)]
pub struct Program {
    pub variant: Variant,
    pub timed: Invocation,
    /// Prints a [`Profile`](crate::record::Profile) as JSON, given the number of cases and the dataset.
    pub profiled: Option<Invocation>,
    /// The same as `timed` in a single process, which cachegrind can follow.
    pub simulated: Option<Invocation>,
    /// Starts as `timed` does, with the same libraries, and ends without any work. It gets no dataset.
    pub start_up: Option<Invocation>,
    /// Runs before each of its runs, and is not timed.
    pub prepare: Option<Script>,
    /// Whether it is someone else's, and so might write files.
    pub may_write_files: bool,
}

impl Program {
    /// A program that is only timed, and writes no files.
    pub fn new(variant: Variant, timed: Invocation) -> Self {
        Self {
            variant,
            timed,
            profiled: None,
            simulated: None,
            start_up: None,
            prepare: None,
            may_write_files: false,
        }
    }
}

/// A dataset, with what a right program prints for it.
pub struct Workload {
    pub dataset: DatasetInfo,
    /// `None` for programs that take no input.
    pub path: Option<PathBuf>,
    /// As much of its start as can be simulated in a few seconds.
    pub excerpt: Option<PathBuf>,
    pub expected: Expected,
    /// How long a plain program takes for it on one thread. Without this or a time-out, there is no limit.
    pub reference_time: Option<Duration>,
}

/// How to start a process on some datasets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invocation {
    command: ProgramKind,
    /// What is added to the process's environment.
    pub(super) variables: Vec<(String, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum ProgramKind {
    Own(Vec<String>),
    Script(Script),
}

impl Invocation {
    /// The measuring binary with these arguments, which must be plain words, and then the datasets.
    pub fn own(arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            command: ProgramKind::Own(arguments.into_iter().map(Into::into).collect()),
            variables: Vec::new(),
        }
    }

    /// A command for the shell, which takes one dataset.
    pub fn script(script: Script) -> Self {
        Self { command: ProgramKind::Script(script), variables: Vec::new() }
    }

    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub(super) fn as_script(&self) -> Option<&Script> {
        if let ProgramKind::Script(script) = &self.command { Some(script) } else { None }
    }

    /// The same, started by the shell. A script pays for a shell, so a program that is held against one must.
    pub fn through_shell(self) -> Self {
        let ProgramKind::Own(arguments) = &self.command else { return self };
        let binary = if cfg!(windows) {
            format!("\"%{BINARY_VARIABLE}%\"")
        } else {
            format!("\"${BINARY_VARIABLE}\"")
        };
        Self {
            command: ProgramKind::Script(Script::new(format!("{binary} {} {{}}", arguments.join(" ")))),
            ..self
        }
    }

    /// Runs it without a dataset in the environment that samples get, and fails with what it says.
    pub fn check(&self, binary: &Path, environment: Environment) -> anyhow::Result<()> {
        let mut process = self.process(binary, &[])?;
        environment.apply(&mut process);
        let output = process.envs(self.variables.clone()).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        let reason = said
            .lines()
            .last()
            .map_or_else(|| output.status.to_string(), |line| line.trim_start_matches("error: ").into());
        anyhow::ensure!(output.status.success(), "{reason}");
        Ok(())
    }

    /// The process, without its variables. A script gets the first of the `operands` as its dataset.
    pub(super) fn process(&self, binary: &Path, operands: &[PathBuf]) -> io::Result<Command> {
        match &self.command {
            ProgramKind::Script(script) => script.process(operands.first().map(PathBuf::as_path)),
            ProgramKind::Own(arguments) => {
                let mut process = Command::new(binary);
                process.args(arguments).args(operands).stdin(Stdio::null());
                Ok(process)
            }
        }
    }
}

/// The XXH3 hash of a file's contents, in hexadecimal.
pub fn hash_file(path: &Path) -> io::Result<String> {
    let mut file = BufReader::with_capacity(1 << 18, File::open(path)?);
    let mut hash = Xxh3::new();
    while let block @ [_, ..] = file.fill_buf()? {
        hash.update(block);
        let length = block.len();
        file.consume(length);
    }
    Ok(format!("{:016x}", hash.digest()))
}
