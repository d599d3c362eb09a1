//! Computes trusted answers for a dataset, and checks answer files and external programs against them.
//!
//! Every case is first solved by several independent solvers of gridrush, and an answer is trusted only if
//! they all agree. Like `cmp`, verification stops at the first discrepancy, which is called a finding.

mod answer_file;
mod bill;
mod cases;
mod counterexample;
mod cross_check;
mod finding;
mod package;
mod program;
mod shrink;
mod whole_run;

use std::path::{Path, PathBuf};
use std::time::Duration;

use answer_file::AnswerFile;
use anyhow::Result;
pub use bill::{Bill, ProgramCost};
pub use cases::SolvedCase;
pub use counterexample::{Counterexample, counterexample};
pub use finding::Finding;
use gridrush_engines::{Ends, Problem};
pub use package::{TestFiles, tests_under};
pub use program::{CannotRun, TestedProgram};
use whole_run::WholeRun;

use crate::dataset::{JudgesText, TemporaryFile};
use crate::files::{self, ReadObserver};
use crate::input::Source;
use crate::judge;

/// What is to be verified, and against what.
#[derive(Clone, Copy)]
pub struct VerifyPlan<'a> {
    pub dataset: &'a Path,
    pub problem: Option<Problem>,
    pub answers: &'a [PathBuf],
    /// Whether the dataset must have exactly the input format of its problem's online judge.
    pub strict: bool,
    pub against: Option<&'a TestedProgram>,
    pub per_case: bool,
    /// The time limit for finding the single case that made the program crash on the whole dataset.
    pub time_limit: Duration,
}

pub enum VerifyOutcome {
    Agreed { cases: u64, paths: u64 },
    Found(Finding),
}

/// An external source of answers, such as an answer file or a tested program. It is checked one case at a
/// time, in order.
trait Checker {
    fn check(&mut self, case: &SolvedCase) -> Result<Option<Finding>>;

    /// Called after the last case, to report remaining problems such as surplus answers.
    fn finish(&mut self) -> Result<Option<Finding>> {
        Ok(None)
    }
}

pub fn run(plan: &VerifyPlan<'_>, observer: &dyn ReadObserver) -> Result<VerifyOutcome> {
    let mut checkers: Vec<Box<dyn Checker>> = Vec::new();
    for answers in plan.answers {
        checkers.push(Box::new(AnswerFile::open(answers, observer)?));
    }
    // A pipe can be read only once, so the first step that reads it saves a temporary copy for the later
    // steps.
    let is_pipe = plan.dataset == Path::new("-") || !plan.dataset.is_file();
    let mut dataset = plan.dataset;
    let mut source = files::source_of(dataset);
    let checked_copy;
    if plan.strict {
        let text = judge::checked_text(dataset, plan.problem)?;
        if is_pipe {
            checked_copy = TemporaryFile::new(|file| file.write_all(&text))?;
            dataset = checked_copy.path();
        }
        source = Source::bytes(&source.name, text);
    }
    let text;
    match plan.against.cloned() {
        Some(program) if plan.per_case => checkers.push(Box::new(program)),
        Some(program) => {
            text = JudgesText::of(dataset, plan.problem)?;
            checkers.push(Box::new(WholeRun::of(program, &text, plan.time_limit)?));
            if is_pipe {
                source = files::source_of(&text.path);
            }
        }
        None => {}
    }
    examine(source, plan.problem, checkers, observer)
}

fn examine(
    source: Source,
    problem: Option<Problem>,
    mut checkers: Vec<Box<dyn Checker>>,
    observer: &dyn ReadObserver,
) -> Result<VerifyOutcome> {
    let mut cases = 0;
    let mut paths = 0;
    let mut found = cases::examine(source, problem, observer, |case| {
        cases += 1;
        paths += u64::from(case.moves.is_some() && case.ends == Ends::Apart);
        checkers.iter_mut().find_map(|checker| checker.check(case).transpose()).transpose()
    })?;
    while let (None, Some(mut checker)) = (&found, checkers.pop()) {
        found = checker.finish()?;
    }
    Ok(found.map_or(VerifyOutcome::Agreed { cases, paths }, VerifyOutcome::Found))
}
