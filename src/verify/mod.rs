//! Proves a dataset's answers, and holds other people's answers and programs against them.
//!
//! Every case is first cross-checked by our own independent solvers. Only an answer that they all give
//! is used to judge anyone else. Like `cmp`, a run stops at its first finding.

mod answer_file;
mod cases;
mod counterexample;
mod cross_check;
mod finding;
mod program;
mod shrink;
mod whole_run;

use std::path::Path;
use std::time::Duration;

use answer_file::AnswerFile;
use anyhow::Result;
pub use cases::Case;
pub use counterexample::{Counterexample, counterexample};
pub use finding::Finding;
pub use program::Program;
use whole_run::{PlainDataset, WholeRun};

use crate::input::{Observer, Source};
use gridrush_harness::command::Script;

/// What is to be verified, and against what.
pub struct Plan<'a> {
    pub dataset: &'a Path,
    pub answers: Option<&'a Path>,
    pub against: Option<&'a Script>,
    pub per_case: bool,
    /// The most that one run of the program may take.
    pub timeout: Duration,
    /// The most time for the search for the one case that makes a whole run crash.
    pub time_limit: Duration,
}

pub enum Verdict {
    Agreed { cases: u64, paths: u64 },
    Found(Finding),
}

/// Someone else who has an answer for each case, in order.
trait Checker {
    fn check(&mut self, case: &Case) -> Result<Option<Finding>>;

    /// There are no more cases.
    fn finish(&mut self) -> Result<Option<Finding>> {
        Ok(None)
    }
}

pub fn run(plan: &Plan<'_>, observer: &dyn Observer) -> Result<Verdict> {
    let mut checkers: Vec<Box<dyn Checker>> = Vec::new();
    if let Some(answers) = plan.answers {
        checkers.push(Box::new(AnswerFile::open(answers)?));
    }
    let Some(script) = plan.against else {
        return examine(Source::argument(plan.dataset), checkers, observer);
    };
    let program = Program { script: script.clone(), timeout: plan.timeout, wants_count: false };
    if plan.per_case {
        checkers.push(Box::new(program));
        return examine(Source::argument(plan.dataset), checkers, observer);
    }
    let dataset = PlainDataset::of(plan.dataset)?;
    checkers.push(Box::new(WholeRun::of(program, &dataset, plan.time_limit)?));
    examine(Source::file(&dataset.path), checkers, observer)
}

fn examine(source: Source, mut checkers: Vec<Box<dyn Checker>>, observer: &dyn Observer) -> Result<Verdict> {
    let (mut cases, mut paths) = (0, 0);
    let mut found = cases::examine(source, observer, |case| {
        (cases, paths) = (cases + 1, paths + u64::from(case.moves.is_some()));
        checkers.iter_mut().find_map(|checker| checker.check(case).transpose()).transpose()
    })?;
    while let (None, Some(mut checker)) = (&found, checkers.pop()) {
        found = checker.finish()?;
    }
    Ok(found.map_or(Verdict::Agreed { cases, paths }, Verdict::Found))
}
