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

/// The environment variable through which scripts receive the path of `Experiment::binary`.
pub(super) const BINARY_VARIABLE: &str = "GRIDRUSH";

pub struct Experiment {
    /// The programs, of which the first is the baseline.
    pub programs: Vec<Program>,
    pub workloads: Vec<Workload>,
    /// The axes (kinds of setting, such as the allocator) that the programs' settings refer to.
    pub axes: Vec<Axis>,
    /// The command that accepts the programs' settings as flags, such as `gridrush solve`.
    pub configured_command: String,
    pub goal: Goal,
    pub timing: Timing,
    pub environment: Environment,
    pub seed: u64,
    /// The time limit for each process. If `None`, the limit is derived from `Workload::reference_time`.
    pub timeout: Option<Duration>,
    /// Whether a non-zero exit status or a crash is accepted instead of being treated as a failure.
    pub ignores_failure: bool,
    /// The memory available to processes on this machine, in bytes, taking any cgroup limit into account.
    pub memory_limit: u64,
    /// The path of the binary that runs the harness. [`Invocation::own`] starts this binary.
    pub binary: PathBuf,
    /// An invocation of `binary` that calls [`launch::serve`](super::launch::serve) with the arguments
    /// appended to it.
    pub launcher: Invocation,
    /// The command line that repeats the run.
    pub command: String,
    pub label: Option<String>,
    pub machine: Machine,
    pub build: Build,
    pub warnings: Vec<String>,
    pub glossary: Glossary,
    /// Whether to count instructions, cache misses and branch misses. Cachegrind is used if the machine has
    /// no hardware counters.
    pub explains: bool,
}

/// A variant (one of the programs or configurations being compared), and the commands that run it.
#[derive(Clone)]
pub struct Program {
    pub variant: Variant,
    pub timed: Invocation,
    /// The command for an extra, instrumented run. It takes the number of cases and the dataset as arguments,
    /// and prints a [`Profile`](crate::record::Profile) as JSON.
    pub profiled: Option<Invocation>,
    /// The command to run under cachegrind. It does the same work as `timed`, but must be a single process.
    pub simulated: Option<Invocation>,
    /// The command for measuring start-up time. It loads the same libraries as `timed`, gets no dataset, and
    /// exits without doing any work.
    pub start_up: Option<Invocation>,
    /// An untimed command to run before each run of the program.
    pub prepare: Option<Script>,
    /// Whether the program might write files. This is assumed of every external program.
    pub may_write_files: bool,
}

impl Program {
    /// Creates a program that has only a `timed` command and writes no files.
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

/// A dataset, together with the output that a correct program prints for it.
pub struct Workload {
    pub dataset: DatasetInfo,
    /// `None` for programs that take no input.
    pub path: Option<PathBuf>,
    /// A file with the first part of the dataset, short enough to run under cachegrind in a few seconds.
    pub excerpt: Option<PathBuf>,
    pub expected: Expected,
    /// How long a simple reference program takes for this dataset on one thread. The default time limit is
    /// derived from it. If both this and `Experiment::timeout` are `None`, there is no time limit.
    pub reference_time: Option<Duration>,
}

/// How to start a process on some datasets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invocation {
    command: ProgramKind,
    /// Extra environment variables for the process.
    pub(super) variables: Vec<(String, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum ProgramKind {
    Own(Vec<String>),
    Script(Script),
}

impl Invocation {
    /// Creates an invocation of `Experiment::binary` with `arguments`, followed by the paths of the datasets.
    /// The arguments must not need shell quoting.
    pub fn own(arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            command: ProgramKind::Own(arguments.into_iter().map(Into::into).collect()),
            variables: Vec::new(),
        }
    }

    /// Creates an invocation of a shell command that takes one dataset.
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

    /// Wraps the invocation in a shell, unless it is a script already. A script's time includes starting a
    /// shell, so a program that is compared with a script must pay the same cost.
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

    /// Runs the invocation once in `environment`, without a dataset. If it fails, the error is the last line
    /// of its standard error, or else its exit status.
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

    /// Builds the process, without setting `self.variables`. A script gets only the first of the `operands`,
    /// as its dataset.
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
