//! Verifies that a user's command really uses the `malloc` of a preloaded library.
//!
//! `LD_PRELOAD` has no effect on a statically linked program, and a program that defines its own `malloc`
//! keeps using it. To detect these cases, the command is run once with `LD_DEBUG=bindings`, which makes
//! glibc's dynamic loader log where it found each symbol.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gridrush_harness::command::{self, RunLimits, Script, Shell};

use crate::cleanup::temporary;

/// A program that the dynamic loader has started, according to the loader's log.
#[derive(Debug, PartialEq)]
struct Loaded {
    program: String,
    /// The library or executable that provides the program's `malloc`.
    malloc: String,
}

/// Runs `script` with `library` preloaded, and fails unless every program in the loader's log, other than the
/// shell, gets its `malloc` from `library`. It also fails if the log has no such program, as when the command
/// is statically linked.
pub fn prove(script: &Script, input: Option<&Path>, library: &Path, timeout: Option<Duration>) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "an allocator can be preloaded only on Linux");
    let (logs, _guard) = temporary::folder()?;
    let mut process = script.process(input)?;
    let shell = (*script.shell() != Shell::None).then(|| process.get_program().to_owned());
    process
        .env("LD_PRELOAD", library)
        .env("LD_DEBUG", "bindings")
        .env("LD_DEBUG_OUTPUT", logs.path().join("log"));
    let limits =
        RunLimits { time: timeout.unwrap_or(Duration::MAX), output_bytes: 4 << 30, discards_output: true };
    let finished = command::run(process, limits).context("cannot run the command")?;

    let mut programs = Vec::new();
    for log in fs::read_dir(logs.path())? {
        programs.extend(parse(&String::from_utf8_lossy(&fs::read(log?.path())?)));
    }
    programs.retain(|it| shell.as_ref().is_none_or(|shell| *shell != *it.program));
    if let Some(other) = programs.iter().find(|it| Path::new(&it.malloc) != library) {
        bail!(
            "{} has not been loaded, or has no malloc: that of {} comes from {}",
            library.display(),
            other.program,
            other.malloc
        );
    }
    match finished.complaint() {
        _ if !programs.is_empty() => Ok(()),
        Some(complaint) => bail!("the command {complaint}"),
        None => bail!(
            "the command runs no program that is dynamically linked with glibc, so nothing loads the library"
        ),
    }
}

/// Parses the loader's log for one process. The log can cover several programs, because each `exec` starts a
/// new one. The loader logs the binding of `malloc` before it transfers control to each program.
fn parse(log: &str) -> Vec<Loaded> {
    let mut programs = Vec::new();
    let mut malloc = "";
    for line in log.lines() {
        if let Some((binding, _)) = line.split_once(": normal symbol `malloc'") {
            let provider = binding.rsplit_once("] to ").and_then(|(_, provider)| provider.rsplit_once(" ["));
            malloc = provider.map_or(malloc, |(file, _)| file);
        } else if let Some((_, program)) = line.split_once("transferring control: ") {
            programs.push(Loaded { program: program.into(), malloc: std::mem::take(&mut malloc).into() });
        }
    }
    programs
}
