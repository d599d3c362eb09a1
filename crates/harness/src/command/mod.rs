//! Runs external programs, such as the commands that a user wants to time.
//!
//! A [`Script`] turns a command line that the user typed into a process for one dataset. [`run`] supervises
//! any process until it ends, and then kills all of its descendants, whether or not it succeeded. Among Unix
//! systems, only Linux also kills descendants that have left the process group.

mod answers;
mod ending;
mod excerpt;
mod group;
#[cfg(target_os = "linux")]
mod orphans;
mod script;
mod shell;
#[cfg(target_os = "linux")]
mod tether;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::Command;
use std::time::{Duration, Instant};

pub use answers::{Word, Words, first_mistake};
pub use ending::Ending;
use group::Group;
pub use group::kill_running;
#[cfg(unix)]
pub use group::{is_signal_ignored, keep_exit_statuses};
pub use script::Script;
pub use shell::Shell;

/// How often a running program is checked against its [`RunLimits`].
const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// When standard output is being discarded, its file is truncated whenever a check of the limits finds it
/// larger than this.
const DISCARDED_BYTES: u64 = 64 << 20;

/// The time and output limits of a program. A program that exceeds either is killed.
#[derive(Clone, Copy, Debug)]
pub struct RunLimits {
    pub time: Duration,
    /// The limit on standard output and standard error combined, which stops a runaway loop from filling the
    /// disk.
    pub output_bytes: u64,
    /// Whether standard output is discarded, in which case it does not count towards `output_bytes`. It is
    /// still written to a file, because programs such as `grep` and `tar` skip work when their output is
    /// `/dev/null`.
    pub discards_output: bool,
}

impl RunLimits {
    /// Returns limits for a program that is expected to print about `bytes` bytes of answers. The output
    /// limit is much higher than that, and leaves room for logging to standard error.
    pub fn for_output(bytes: u64, time: Duration) -> Self {
        Self {
            time,
            output_bytes: bytes.saturating_mul(32).saturating_add(256 << 20),
            discards_output: false,
        }
    }
}

/// The outcome and the captured output of a program that has ended.
#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    /// The program's standard output, rewound to the start.
    pub output: File,
    /// The first and last lines of the program's standard error, without control characters.
    pub errors: Vec<String>,
    /// The name of a process that the program left running, if any. That process has since been killed.
    pub leftover: Option<String>,
}

impl Finished {
    /// Returns the last unindented line of standard error. For a Python or Java stack trace this is the line
    /// that names the exception, because the stack frames are indented.
    pub fn last_words(&self) -> &str {
        let unindented = self.errors.iter().rfind(|line| !line.starts_with(' '));
        unindented.or(self.errors.last()).map_or("", String::as_str)
    }

    /// Describes the failure as a phrase to print after the program's name. Returns `None` if the program
    /// succeeded.
    pub fn complaint(&self) -> Option<String> {
        match (self.ending, self.last_words()) {
            (Ending::Success, _) => None,
            (ending, "") => Some(ending.to_string()),
            (ending, words) => Some(format!("{ending}: {words}")),
        }
    }
}

/// Runs `process` until it exits or exceeds one of its `limits`, then kills every process that it has
/// started.
pub fn run(process: Command, limits: RunLimits) -> io::Result<Finished> {
    run_unless(process, limits, || false)?.ok_or(io::ErrorKind::Interrupted.into())
}

/// Like [`run`], but kills the program and returns `None` if `is_cancelled` returns true. It calls
/// `is_cancelled` every `WATCH_INTERVAL`.
pub fn run_unless(
    process: Command,
    limits: RunLimits,
    is_cancelled: impl Fn() -> bool,
) -> io::Result<Option<Finished>> {
    let mut running = Running::start(process, limits)?;
    let started = Instant::now();
    while !is_cancelled() {
        let left = limits.time.saturating_sub(started.elapsed());
        if let Some(ending) = running.wait(left.min(WATCH_INTERVAL))? {
            return running.finish(ending).map(Some);
        } else if let Some(ending) = running.breach(started.elapsed())? {
            return running.finish(ending).map(Some);
        }
    }
    Ok(None)
}

/// Runs a set-up, prepare or clean-up command. If the command fails, the error names `option` (the flag that
/// specified the command) and quotes an excerpt of its standard error.
///
/// A background process that the command starts, such as a server, keeps running until the returned value is
/// dropped.
pub fn run_untimed(option: &str, process: Command) -> anyhow::Result<Running> {
    let limits = RunLimits { time: Duration::MAX, output_bytes: u64::MAX, discards_output: true };
    let mut running = Running::start(process, limits)
        .map_err(|error| anyhow::anyhow!("cannot run the {option} command: {error}"))?;
    let ending = Ending::from(running.group.wait_unreaped()?);
    if ending != Ending::Success {
        let errors: String =
            excerpt::of(&running.errors)?.iter().map(|line| format!("\n  | {line}")).collect();
        anyhow::bail!("the {option} command {ending}{errors}");
    }
    Ok(running)
}

/// A program that has been started. Dropping this value kills the program and all its descendants.
///
/// The program's output goes to unnamed temporary files, because a pipe would block the program whenever the
/// harness was slow to read it.
pub struct Running {
    group: Group,
    limits: RunLimits,
    output: File,
    errors: File,
}

impl Running {
    pub fn start(mut process: Command, limits: RunLimits) -> io::Result<Self> {
        let output = nameless_file()?;
        let errors = nameless_file()?;
        process.stdout(output.try_clone()?).stderr(errors.try_clone()?);
        Ok(Self { group: Group::spawn(process)?, limits, output, errors })
    }

    /// Returns the ID of the program's first process. On Unix this is also the ID of its process group.
    pub fn id(&self) -> u32 {
        self.group.id()
    }

    /// Waits up to `timeout` for the program to end. Returns `None` if it is still running.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<Ending>> {
        Ok(self.group.wait(timeout)?.map(Ending::from))
    }

    /// Checks the limits of a program that has run for `time`. Returns `TimedOut` or `Flooded` if it has
    /// exceeded one.
    pub fn breach(&self, time: Duration) -> io::Result<Option<Ending>> {
        if time >= self.limits.time {
            return Ok(Some(Ending::TimedOut(self.limits.time)));
        }
        let output_bytes = self.output.metadata()?.len();
        let mut printed = self.errors.metadata()?.len();
        if !self.limits.discards_output {
            printed += output_bytes;
        } else if output_bytes > DISCARDED_BYTES {
            // The program shares this file offset, so rewinding makes it continue writing at the start of the
            // file.
            (&self.output).rewind()?;
            self.output.set_len(0)?;
        }
        Ok((printed > self.limits.output_bytes).then_some(Ending::Flooded))
    }

    pub fn finish(self, ending: Ending) -> io::Result<Finished> {
        let Self { group, mut output, errors, .. } = self;
        let leftover =
            matches!(ending, Ending::Success | Ending::Exited(_)).then(|| group.leftover()).flatten();
        drop(group);

        // Check that the temporary folder still has free space. If it is full, the program may have been
        // unable to write its output, and that must not be reported as the program's failure.
        nameless_file()?.write_all(&[0; 4096]).map_err(in_temporary_folder)?;

        output.rewind()?;
        Ok(Finished { ending, output, errors: excerpt::of(&errors)?, leftover })
    }
}

fn nameless_file() -> io::Result<File> {
    tempfile::tempfile().map_err(in_temporary_folder)
}

fn in_temporary_folder(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::new(
        error.kind(),
        format!("cannot write to the temporary folder {}: {error}", folder.display()),
    )
}

#[cfg(all(test, unix))]
mod tests;
