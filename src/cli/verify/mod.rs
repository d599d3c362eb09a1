mod folder;
mod follow_up;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use gridrush_engines::Problem;
use gridrush_harness::command::Script;
use indicatif::ProgressBar;

use super::inputs::{self, Inputs};
use super::output::Output;
use super::{Outcome, progress, tell, values};
use crate::files::ReadObserver;
use crate::input::InputRemark;
use crate::verify::{self, Bill, TestFiles, TestedProgram, VerifyOutcome, VerifyPlan};
use follow_up::follow_up;

const EXAMPLES: &str = "\
Examples:
  gridrush verify boards.txt
  gridrush verify boards.txt --answers judge.out
  gridrush verify boards.txt --against './queen {}'
  gridrush verify tests/ --against 'python3 maze.py'
  gridrush verify tests/ --strict
  gridrush generate maze-small --cases 2000 | gridrush verify - --against 'python3 maze.py' --per-case";

/// Check every answer with independent solvers, and against an answer file or your own program
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The dataset or .scen file, `-` for standard input, or a folder of tests such as 1.in and 1.out
    #[arg(value_name = "PATH")]
    file: PathBuf,
    /// Read every case as this problem [default: recognised from its cells; queen for scenarios]
    #[arg(long, value_parser = values::problem())]
    problem: Option<Problem>,
    /// Compare with this file of answers, one for each case
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Accept only the judge's exact format and limits: LF line ends, no stray white space, sides of up to 1000 or 50
    #[arg(long)]
    strict: bool,
    /// Test this shell command. `{}` stands for the dataset's path; without it, the dataset is its input. `{{}}` gives `{}`
    #[arg(long, value_name = "COMMAND")]
    against: Option<Script>,
    /// Run the command once for each case: a queen board under the count 1, a maze without a count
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
    let tests = if args.file.is_dir() {
        ensure!(
            args.answers.is_none(),
            "in a folder, each test's answers lie beside it; leave out --answers"
        );
        verify::tests_under(&args.file, |note| tell(format_args!("note: {note}")))?
    } else {
        vec![TestFiles { input: args.file.clone(), answers: Vec::from_iter(args.answers.clone()) }]
    };
    let inputs = Inputs::list(&tests.iter().map(|test| test.input.clone()).collect::<Vec<_>>())?;
    let read = [&inputs.all[..], &inputs::existing(tests.iter().flat_map(|test| &test.answers))].concat();
    let chosen = args.save.as_deref().map(|path| Output::open(Some(path), &read)).transpose()?;
    let bill = Arc::new(Bill::new(None));
    let program = args.against.clone().map(|script| TestedProgram {
        script,
        timeout: args.timeout,
        has_count_line: None,
        bill: Some(bill.clone()),
    });
    let plan = VerifyPlan {
        dataset: &args.file,
        problem: args.problem,
        answers: args.answers.as_slice(),
        strict: args.strict,
        against: program.as_ref(),
        per_case: args.per_case,
        time_limit: args.shrink_for,
    };
    if args.file.is_dir() {
        let (outcome, first) = folder::verify(&tests, plan)?;
        return first.map_or(Ok(()), |finding| follow_up(&finding, &args, chosen)).map(|()| outcome);
    }
    let verdict = verify::run(&plan, &progress::bytes(inputs.length()))?;
    match verdict {
        VerifyOutcome::Agreed { cases, paths } => {
            let answers = if args.answers.is_some() { ", the answer file" } else { "" };
            let program = if plan.against.is_some() { ", the program" } else { "" };
            say(format_args!(
                "ok: the engines{answers}{program} and the path finder agree (cases: {cases}, paths replayed: {paths})"
            ))?;
            bill.settle().and_then(|cost| cost.slowest).inspect(|slowest| tell(slowest));
            Ok(Outcome::Done)
        }
        VerifyOutcome::Found(finding) => {
            say(&finding)?;
            follow_up(&finding, &args, chosen).map(|()| Outcome::Finding)
        }
    }
}

/// Prints a line of the verdict to standard output. A broken pipe is ignored here, because `main` treats that
/// error as success, which would hide a failed verification.
fn say(line: impl std::fmt::Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the verdict")
        }
        _ => Ok(()),
    }
}

impl ReadObserver for ProgressBar {
    fn advance(&self, bytes: u64) {
        self.inc(bytes);
    }

    fn remark(&self, remark: &InputRemark) {
        self.suspend(|| tell(remark));
    }
}
