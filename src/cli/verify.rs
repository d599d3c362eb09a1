use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use indicatif::ProgressBar;

use super::output::Output;
use super::{Outcome, progress, tell};
use crate::batch;
use crate::input::{Observer, Source};
use crate::verify::{self, Case, Counterexample, Plan, Program, Verdict};
use gridrush_engines::family::FREE;
use gridrush_harness::command::Script;
use gridrush_harness::interrupt;

const EXAMPLES: &str = "\
Examples:
  gridrush verify boards.txt
  gridrush verify boards.txt --answers judge.out
  gridrush verify boards.txt --against './queen {}'
  gridrush generate maze-small --cases 2000 | gridrush verify - --against 'python3 maze.py' --per-case";

/// A counterexample with a longer side is saved, but not printed.
const LONGEST_PRINTED_SIDE: usize = 100;

/// Check every answer with independent solvers, and against an answer file or your own program
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The dataset, or `-` for standard input
    file: PathBuf,
    /// Compare with this file of answers, one for each case
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Test this shell command. `{}` stands for the dataset's path; without it, the dataset is its input
    #[arg(long, value_name = "COMMAND")]
    against: Option<Script>,
    /// Run the command once for each case, with no count line
    #[arg(long, requires = "against")]
    per_case: bool,
    /// Stop a run of the command after this long
    #[arg(long, value_name = "TIME", default_value = "60s", requires = "against", value_parser = humantime::parse_duration)]
    timeout: Duration,
    /// Spend about this long on making a failing case smaller
    #[arg(long, value_name = "TIME", default_value = "60s", requires = "against", value_parser = humantime::parse_duration)]
    shrink_for: Duration,
    /// Save the failing case here [default: counterexample.txt, numbered if that exists]
    #[arg(long, value_name = "OUT", requires = "against")]
    save: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let inputs: Vec<PathBuf> = [args.file.clone()].into_iter().chain(args.answers.clone()).collect();
    let chosen = args.save.as_deref().map(|path| Output::open(Some(path), &inputs)).transpose()?;
    let _watching = interrupt::watch_mapped(&inputs)?;
    let plan = Plan {
        dataset: &args.file,
        answers: args.answers.as_deref(),
        against: args.against.as_ref(),
        per_case: args.per_case,
        timeout: args.timeout,
        time_limit: args.shrink_for,
    };
    let length = batch::total_length(&[Source::argument(&args.file)])?;
    let verdict = verify::run(&plan, &progress::bytes(length))?;
    match verdict {
        Verdict::Agreed { cases, paths } => {
            let answers = if plan.answers.is_some() { ", the answer file" } else { "" };
            let program = if plan.against.is_some() { ", the program" } else { "" };
            say(format_args!(
                "ok: the engines{answers}{program} and the path finder agree (cases: {cases}, paths replayed: {paths})"
            ))?;
            Ok(Outcome::Done)
        }
        Verdict::Found(finding) => {
            say(&finding)?;
            if let Some((program, case)) = &finding.suspect {
                follow_up(program, case, &args, chosen)?;
            }
            Ok(Outcome::Finding)
        }
    }
}

/// Shrinks the case that a program failed on, prints it and saves it.
fn follow_up(program: &Program, case: &Case, args: &Args, chosen: Option<Output>) -> anyhow::Result<()> {
    let Some(Counterexample { board, mistake, is_minimal }) =
        verify::counterexample(program, case, args.shrink_for)?
    else {
        return say("The program gets this case right on its own, so look for state left by earlier cases.");
    };
    let (rows, cols, input) = (board.rows(), board.cols(), program.input(&board));
    let label = if is_minimal { "shrunk to" } else { "not fully shrunk, at" };
    say(format_args!("{label} {rows}x{cols}: {mistake}"))?;
    if rows.max(cols) <= LONGEST_PRINTED_SIDE {
        say(format_args!("\n{}", String::from_utf8_lossy(&input)))?;
    }

    let path = args.save.clone().unwrap_or_else(unused_name);
    let mut output = chosen.map_or_else(|| Output::open(Some(&path), &[]), Ok)?;
    output.write_all(&input).with_context(|| format!("cannot write {}", path.display()))?;
    output.commit()?;
    say(format_args!("saved as {}", path.display()))?;
    if rows.min(cols) == 1 && board.grid().cells().filter(|&(_, byte)| byte != FREE).count() <= 2 {
        let remedy = match program.wants_count {
            true => "began with a count line; if it expects a single case, add --per-case",
            false => {
                "had no count line; if it expects one, give it a dataset that has one, without --per-case"
            }
        };
        tell(format_args!("note: the program fails on a bare corridor. Its input {remedy}"));
    }
    Ok(())
}

fn unused_name() -> PathBuf {
    let numbered = (2_u64..).map(|number| format!("counterexample-{number}.txt"));
    let mut names = ["counterexample.txt".to_owned()].into_iter().chain(numbered).map(PathBuf::from);
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not run out")
}

/// Prints a line of the verdict. A reader that has gone away must not turn a finding into success.
fn say(line: impl std::fmt::Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the verdict")
        }
        _ => Ok(()),
    }
}

impl Observer for ProgressBar {
    fn advance(&self, bytes: u64) {
        self.inc(bytes);
    }

    fn note(&self, note: &str) {
        self.suspend(|| tell(format_args!("note: {note}")));
    }
}
