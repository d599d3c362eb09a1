//! Proves a dataset's answers, and holds other people's answers and programs against them.
//!
//! Every case first goes before a panel of our own independent solvers. Only an answer that they all give
//! is used to judge anyone else. Like `cmp`, a run stops at its first finding.

mod cases;
mod counterexample;
mod finding;
mod panel;
mod program;
mod shrink;
mod transcript;
mod whole_run;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
pub use cases::{Case, Observer, find_case};
pub use counterexample::{Counterexample, counterexample};
pub use finding::Finding;
pub use panel::shortest_path;
pub use program::Program;
use transcript::AnswerFile;
use whole_run::{PlainDataset, WholeRun};

use crate::command::Script;
use crate::input::Source;

/// What is to be verified, and against what.
pub struct Plan<'a> {
    pub dataset: &'a Path,
    pub answers: Option<&'a Path>,
    pub against: Option<&'a Script>,
    pub per_case: bool,
    /// For each run of the program.
    pub timeout: Duration,
    /// For the search for the one case that makes a whole run crash.
    pub patience: Duration,
}

pub enum Verdict {
    Agreed { cases: u64, paths: u64 },
    Found(Finding),
}

/// Someone else who has an answer for each case, in order.
trait Witness {
    fn hear(&mut self, case: &Case) -> Result<Option<Finding>>;

    /// There are no more cases.
    fn dismiss(&mut self) -> Result<Option<Finding>> {
        Ok(None)
    }
}

pub fn run(plan: &Plan<'_>, observer: &dyn Observer) -> Result<Verdict> {
    let mut witnesses: Vec<Box<dyn Witness>> = Vec::new();
    if let Some(answers) = plan.answers {
        witnesses.push(Box::new(AnswerFile::open(answers)?));
    }
    let Some(script) = plan.against else {
        return examine(Source::argument(plan.dataset), witnesses, observer);
    };
    let program = Program { script: script.clone(), timeout: plan.timeout, wants_count: false };
    if plan.per_case {
        witnesses.push(Box::new(program));
        return examine(Source::argument(plan.dataset), witnesses, observer);
    }
    let dataset = PlainDataset::of(plan.dataset)?;
    witnesses.push(Box::new(WholeRun::of(program, &dataset, plan.patience)?));
    examine(Source::file(&dataset.path), witnesses, observer)
}

fn examine(source: Source, mut witnesses: Vec<Box<dyn Witness>>, observer: &dyn Observer) -> Result<Verdict> {
    let (mut cases, mut paths) = (0, 0);
    let mut found = cases::search(source, observer, |bundle| {
        if let Some(finding) = panel::first_dissent(bundle) {
            return Ok(Some(finding));
        }
        for case in bundle {
            for witness in &mut witnesses {
                if let Some(finding) = witness.hear(case)? {
                    return Ok(Some(finding));
                }
            }
            cases += 1;
            paths += u64::from(case.moves.is_some());
        }
        Ok(None)
    })?;
    while let (None, Some(mut witness)) = (&found, witnesses.pop()) {
        found = witness.dismiss()?;
    }
    Ok(found.map_or(Verdict::Agreed { cases, paths }, Verdict::Found))
}
