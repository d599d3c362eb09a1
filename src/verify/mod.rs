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
use gridrush_engines::{Ends, Problem};
pub use program::{Bill, CannotRun, Cost, Program};
use whole_run::WholeRun;

use crate::dataset::JudgesText;
use crate::files::{self, Observer};
use crate::input::Source;

/// What is to be verified, and against what.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub dataset: &'a Path,
    pub problem: Option<Problem>,
    pub answers: Option<&'a Path>,
    pub against: Option<&'a Program>,
    pub per_case: bool,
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
    let mut text = None;
    match plan.against.cloned() {
        Some(program) if plan.per_case => checkers.push(Box::new(program)),
        Some(program) => {
            let text = text.insert(JudgesText::of(plan.dataset, plan.problem)?);
            checkers.push(Box::new(WholeRun::of(program, text, plan.time_limit)?));
        }
        None => {}
    }
    // A pipe has been used up by now.
    let is_pipe = plan.dataset == Path::new("-") || !plan.dataset.is_file();
    let dataset = text.as_ref().filter(|_| is_pipe).map_or(plan.dataset, |text| &text.path);
    examine((files::source_of(dataset), plan.problem), checkers, observer)
}

fn examine(
    source: (Source, Option<Problem>),
    mut checkers: Vec<Box<dyn Checker>>,
    observer: &dyn Observer,
) -> Result<Verdict> {
    let (mut cases, mut paths) = (0, 0);
    let mut found = cases::examine(source, observer, |case| {
        (cases, paths) = (cases + 1, paths + u64::from(case.moves.is_some() && case.ends == Ends::Apart));
        checkers.iter_mut().find_map(|checker| checker.check(case).transpose()).transpose()
    })?;
    while let (None, Some(mut checker)) = (&found, checkers.pop()) {
        found = checker.finish()?;
    }
    Ok(found.map_or(Verdict::Agreed { cases, paths }, Verdict::Found))
}
