//! Someone's own solution, run on one case at a time.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use gridrush_engines::{Board, Descriptor, Ends, Problem, Tile};
use gridrush_harness::command::{self, Ending, Finished, RunLimits, Script, Words};

use super::finding::Mistake;
use super::{Bill, Checker, Finding, SolvedCase};
use crate::dataset::{TemporaryFile, write_for_judge};

#[derive(Clone, Debug)]
pub struct TestedProgram {
    pub script: Script,
    pub timeout: Duration,
    /// Whether its input begins with a count line. Without a choice, it does if the problem's judge writes one.
    pub has_count_line: Option<bool>,
    pub bill: Option<Arc<Bill>>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot run the program")]
pub struct CannotRun;

impl TestedProgram {
    pub fn gets_count_line(&self, problem: Problem) -> bool {
        self.has_count_line.unwrap_or(Descriptor::of(problem).has_count_line)
    }

    /// A dataset of one board, as this program reads it.
    pub fn input(&self, problem: Problem, board: &Board) -> Vec<u8> {
        let mut text = if self.gets_count_line(problem) { b"1\n".to_vec() } else { Vec::new() };
        write_for_judge(problem, board.grid(), &mut text).expect("a vector takes all that is written");
        text
    }

    /// What it does wrong on a board that any solution gets right, in words. That shows that it is not being run as it
    /// expects, and that no counterexample would mean anything.
    pub fn mistake_on_trivial_case(&self, problem: Problem) -> Result<Option<String>> {
        let mut board = Board::filled(2, 2, 0);
        board.cells_mut().copy_from_slice(
            &[Tile::Start, Tile::Goal, Tile::Floor, Tile::Floor].map(Descriptor::of(problem).spelling_of),
        );
        let case = SolvedCase { number: 1, problem, board, ends: Ends::Apart, moves: Some(1) };
        Ok(self.mistake_on(&case)?.map(|mistake| mistake.on(&case)))
    }

    /// Whether it gets this case wrong only under a count line that the problem's judge would not write. A program that
    /// takes the count for a size may get a trivial case right by luck.
    pub fn stumbles_on_count_line(&self, case: &SolvedCase) -> Result<bool> {
        let as_judged = Self { has_count_line: None, ..self.clone() };
        Ok(self.gets_count_line(case.problem)
            && !as_judged.gets_count_line(case.problem)
            && as_judged.mistake_on(case)?.is_none()
            && self.mistake_on(case)?.is_some())
    }

    /// Runs it on a file of so many `cases`. If that is one case of a dataset, this is its `number`.
    pub(super) fn run(&self, dataset: &Path, cases: u64, number: Option<u64>) -> Result<Finished> {
        let limits = RunLimits::for_output(cases.saturating_mul(2), self.timeout);
        let process = match self.bill.as_ref().and_then(|bill| bill.meter.as_ref()) {
            Some(meter) => meter.process(&self.script, dataset),
            None => self.script.on(dataset),
        };
        let began = Instant::now();
        let finished = process.and_then(|process| command::run(process, limits)).context(CannotRun)?;
        self.bill.as_ref().inspect(|bill| bill.add_run(began.elapsed(), number));
        // With these two statuses the shell says that there was no program to blame.
        if matches!(finished.ending, Ending::Exited(126 | 127)) {
            return Err(anyhow!("{}", finished.last_words()).context(CannotRun));
        }
        Ok(finished)
    }

    /// What the program does wrong when it is given this case alone.
    pub(super) fn mistake_on(&self, case: &SolvedCase) -> Result<Option<Mistake>> {
        let input = TemporaryFile::new(|file| file.write_all(&self.input(case.problem, &case.board)))?;
        let finished = self.run(input.path(), 1, Some(case.number))?;
        if let Some(complaint) = finished.complaint() {
            return Ok(Some(Mistake::Failed { ending: finished.ending, complaint, errors: finished.errors }));
        }
        let mut words = Words::new(finished.output);
        Ok(match words.next_word()? {
            None => Some(Mistake::PrintedNothing),
            Some(word) if !case.is_answered_by(&word.text) => Some(Mistake::Printed(word.text)),
            Some(_) => words.next_word()?.map(|word| Mistake::PrintedMore(word.text)),
        })
    }
}

impl Checker for TestedProgram {
    fn check(&mut self, case: &SolvedCase) -> Result<Option<Finding>> {
        if case.ends != Ends::Apart {
            return Ok(None);
        }
        Ok(self.mistake_on(case)?.map(|mistake| Finding::against(self, case, &mistake)))
    }
}
