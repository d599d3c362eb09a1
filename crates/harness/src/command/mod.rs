//! Runs other people's programs.
//!
//! A [`Script`] turns the text that a user typed into a process for one dataset. [`run`] watches any
//! process to its end and leaves nothing of it behind, however it goes.

mod answers;
mod ending;
mod group;
mod script;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::Command;
use std::time::{Duration, Instant};

pub use answers::{Word, Words, first_mistake};
pub use ending::Ending;
use group::Group;
pub use script::Script;

/// How often a running program is held against its [`Limits`].
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// What a program may use before it is killed.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    /// Standard output and error together, so that a printing loop cannot fill the disk.
    pub output_bytes: u64,
}

impl Limits {
    /// Leaves ample room for about so many bytes of answers, and for chatter on standard error.
    pub fn for_output(bytes: u64, time: Duration) -> Self {
        Self { time, output_bytes: bytes.saturating_mul(32).saturating_add(256 << 20) }
    }
}

/// What is left of a program that has ended.
#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    /// All that it wrote to standard output, to be read from the start.
    pub output: File,
    /// The last line that it wrote to standard error, without control characters.
    pub last_words: String,
}

impl Finished {
    /// What went wrong, worded to follow the program's name, or `None` after a clean exit.
    pub fn complaint(&self) -> Option<String> {
        match (self.ending, self.last_words.as_str()) {
            (Ending::Success, _) => None,
            (ending, "") => Some(ending.to_string()),
            (ending, words) => Some(format!("{ending}: {words}")),
        }
    }
}

/// Runs `process` to its end or to one of its `limits`, then kills whatever it has started.
///
/// The output goes to nameless files: a pipe would stall the program whenever we were slow to read it.
pub fn run(mut process: Command, limits: Limits) -> io::Result<Finished> {
    let (mut output, mut errors) = (nameless_file()?, nameless_file()?);
    process.stdout(output.try_clone()?).stderr(errors.try_clone()?);

    let started = Instant::now();
    let mut group = Group::spawn(process)?;
    let ending = loop {
        let left = limits.time.saturating_sub(started.elapsed());
        if let Some(status) = group.wait(left.min(WATCH_INTERVAL))? {
            break Ending::from(status);
        } else if left.is_zero() {
            break Ending::TimedOut(limits.time);
        } else if output.metadata()?.len() + errors.metadata()?.len() > limits.output_bytes {
            break Ending::Flooded;
        }
    };
    drop(group);

    // A program that found no room for its output has done nothing wrong, and must not be blamed.
    nameless_file()?.write_all(&[0; 4096]).map_err(in_temporary_folder)?;

    output.rewind()?;
    Ok(Finished { ending, output, last_words: last_line(&mut errors)? })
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

fn last_line(file: &mut File) -> io::Result<String> {
    const LONGEST: u64 = 300;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LONGEST)))?;
    let mut tail = Vec::new();
    file.take(LONGEST).read_to_end(&mut tail)?;
    let tail = String::from_utf8_lossy(&tail);
    Ok(tail.trim().lines().last().unwrap_or_default().replace(char::is_control, " "))
}

#[cfg(all(test, unix))]
mod tests;
