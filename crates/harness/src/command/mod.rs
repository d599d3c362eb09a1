//! Runs other people's programs.
//!
//! A [`Script`] turns the text that a user typed into a process for one dataset. [`run`] watches any
//! process to its end and leaves nothing of it behind, however it goes.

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
/// The file of a discarded output is emptied whenever it has grown past this size.
const DISCARDED_BYTES: u64 = 64 << 20;

/// What a program may use before it is killed.
#[derive(Clone, Copy, Debug)]
pub struct RunLimits {
    pub time: Duration,
    /// Standard output and error together, so that a printing loop cannot fill the disk.
    pub output_bytes: u64,
    /// Whether standard output is thrown away, and so does not count. It still goes to a file, because programs such as `grep`
    /// and `tar` skip their work when it goes to `/dev/null`.
    pub discards_output: bool,
}

impl RunLimits {
    /// Leaves ample room for about so many bytes of answers, and for chatter on standard error.
    pub fn for_output(bytes: u64, time: Duration) -> Self {
        Self {
            time,
            output_bytes: bytes.saturating_mul(32).saturating_add(256 << 20),
            discards_output: false,
        }
    }
}

/// What is left of a program that has ended.
#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    /// All that it wrote to standard output, to be read from the start.
    pub output: File,
    /// The first and the last lines that it wrote to standard error, without control characters.
    pub errors: Vec<String>,
    /// The name of a process that it left running, which has been killed since.
    pub leftover: Option<String>,
}

impl Finished {
    /// The last line of standard error that is not indented. Python and Java indent a stack trace, and not the line that names the
    /// exception.
    pub fn last_words(&self) -> &str {
        let unindented = self.errors.iter().rfind(|line| !line.starts_with(' '));
        unindented.or(self.errors.last()).map_or("", String::as_str)
    }

    /// What went wrong, worded to follow the program's name, or `None` after a clean exit.
    pub fn complaint(&self) -> Option<String> {
        match (self.ending, self.last_words()) {
            (Ending::Success, _) => None,
            (ending, "") => Some(ending.to_string()),
            (ending, words) => Some(format!("{ending}: {words}")),
        }
    }
}

/// Runs `process` to its end or to one of its `limits`, then kills whatever it has started.
pub fn run(process: Command, limits: RunLimits) -> io::Result<Finished> {
    run_unless(process, limits, || false)?.ok_or(io::ErrorKind::Interrupted.into())
}

/// The same as [`run`], but it kills the program and returns `None` as soon as it `is_cancelled`.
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

/// Runs a command that prepares or cleans up, and fails with the end of its standard error unless it succeeds. `option` is the
/// flag that gave it. A server that it starts keeps running until the result is dropped.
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

/// A program that has been started. Dropping it kills all that it has started.
///
/// The output goes to nameless files: a pipe would stall the program whenever we were slow to read it.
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

    /// The number of its first process, and on Unix of its process group.
    pub fn id(&self) -> u32 {
        self.group.id()
    }

    /// How it ended, if it does so within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<Ending>> {
        Ok(self.group.wait(timeout)?.map(Ending::from))
    }

    /// The limit that it has passed, if any, after running for this `time`.
    pub fn breach(&self, time: Duration) -> io::Result<Option<Ending>> {
        if time >= self.limits.time {
            return Ok(Some(Ending::TimedOut(self.limits.time)));
        }
        let output_bytes = self.output.metadata()?.len();
        let mut printed = self.errors.metadata()?.len();
        if !self.limits.discards_output {
            printed += output_bytes;
        } else if output_bytes > DISCARDED_BYTES {
            // The program shares the file's position, so it goes on writing at the start.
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

        // A program that found no room for its output has done nothing wrong, and must not be blamed.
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
