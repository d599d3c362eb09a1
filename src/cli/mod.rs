//! The command-line interface. Each subcommand ("verb") has its own module, which parses the arguments, calls
//! the code that does the work, and prints the result.

mod bench;
mod compare;
mod completions;
mod convert;
mod generate;
mod list;
mod man;
mod merge;
mod probe;
mod race;
mod report;
mod show;
mod solve;
mod verify;

mod format_name;
mod inputs;
mod measuring;
mod output;
mod progress;
mod screen;
mod values;
mod variant;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

pub use crate::memory::Switch as Allocator;

const EXAMPLES: &str = "Examples:
  gridrush generate queen-30 --size 1GB -o boards.txt
  gridrush solve boards.txt -o answers.txt --stats
  gridrush verify boards.txt --against ./my-solution
  gridrush bench --out run --engine textbook --allocator system,mimalloc
  gridrush race './old input' './new input'

Exit status: 0 done; 1 a finding (answers differ, a regression); 2 bad usage, bad input or failed I/O;
3 a gate that is undecided, with an estimate beyond its allowance.";

/// Solve queen boards and key-and-door mazes in bulk, and measure how fast that goes
#[derive(Parser)]
#[command(name = "gridrush", version, max_term_width = 110, after_help = EXAMPLES)]
enum Verb {
    Solve(solve::Args),
    Merge(merge::Args),
    Generate(generate::Args),
    Convert(convert::Args),
    Verify(verify::Args),
    Show(show::Args),
    Bench(Box<bench::Args>),
    Race(race::Args),
    #[command(hide = true)]
    Probe(probe::Args),
    Report(report::Args),
    Compare(compare::Args),
    List(list::Args),
    Completions(completions::Args),
    Man(man::Args),
}

/// The result of a subcommand that ran to completion. The discriminant is the process's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Done = 0,
    /// Answers differ, or a performance regression was found.
    Finding = 1,
    /// Bad usage, bad input or failed I/O. The error has already been printed.
    Failed = 2,
    /// The estimated slowdown exceeds `--fail-above`, but the result is statistically inconclusive.
    Undecided = 3,
}

/// Parses the process's arguments, runs the chosen subcommand, and returns its exit status.
pub fn main() -> ExitCode {
    #[cfg(unix)]
    gridrush_harness::command::keep_exit_statuses();
    let verb = Verb::parse();
    // Do not watch for signals in `probe`: it has nothing to clean up, and the signal-handling thread would
    // be included in its measurements.
    if !matches!(verb, Verb::Probe(_)) {
        crate::cleanup::signals::watch();
    }
    let result = match verb {
        Verb::Solve(args) => solve::run(args),
        Verb::Merge(args) => merge::run(args),
        Verb::Generate(args) => generate::run(args),
        Verb::Convert(args) => convert::run(args),
        Verb::Verify(args) => verify::run(args),
        Verb::Show(args) => show::run(args),
        Verb::Bench(args) => bench::run(*args),
        Verb::Race(args) => race::run(args),
        Verb::Probe(args) => probe::run(args),
        Verb::Report(args) => report::run(args),
        Verb::Compare(args) => compare::run(args),
        Verb::List(args) => list::run(args),
        Verb::Completions(args) => completions::run(args),
        Verb::Man(args) => man::run(args),
    };
    let outcome = match result {
        Ok(outcome) => outcome,
        Err(error) if is_closed_pipe(&error) => Outcome::Done,
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            Outcome::Failed
        }
    };
    ExitCode::from(outcome as u8)
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if standard error is closed.
fn tell(message: impl std::fmt::Display) {
    use std::io::Write;
    // Format the whole message first. Standard error is unbuffered, so each fragment would cost a system
    // call.
    let _ = std::io::stderr().write_all(screen::fit_message(message.to_string()).as_bytes());
}

/// Returns the outcome of a subcommand that has reported `faults` input errors and continued. Any such error
/// makes the outcome `Failed`, even if the output pipe was closed early.
fn outcome_after(faults: u64, result: anyhow::Result<()>) -> anyhow::Result<Outcome> {
    match result {
        Err(error) if !is_closed_pipe(&error) => Err(error),
        _ if faults > 0 => Ok(Outcome::Failed),
        _ => Ok(Outcome::Done),
    }
}

/// Whether `error` is a broken pipe, which means that the reader of the output (such as `head`) has exited.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<std::io::Error>())
        .any(|io| io.kind() == ErrorKind::BrokenPipe)
}
