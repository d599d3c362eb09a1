//! Runs a user's solution program and checks its answers, one case at a time.
//!
//! A count line declares how many cases follow it. The judge is the online judge (SPOJ or Baekjoon) that the
//! problem comes from.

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
    /// Whether the program's input begins with a count line. `None` follows the format of the problem's
    /// judge.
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

    /// Formats `board` as a one-case input for this program.
    pub fn input(&self, problem: Problem, board: &Board) -> Vec<u8> {
        let mut text = if self.gets_count_line(problem) { b"1\n".to_vec() } else { Vec::new() };
        write_for_judge(problem, board.grid(), &mut text).expect("a vector takes all that is written");
        text
    }

    /// Runs the program on a trivial 2x2 board, and describes its mistake if it fails. Any real solution
    /// passes, so a failure means that the program is not being invoked as it expects, and that a
    /// counterexample would be meaningless.
    pub fn mistake_on_trivial_case(&self, problem: Problem) -> Result<Option<String>> {
        let mut board = Board::filled(2, 2, 0);
        board.cells_mut().copy_from_slice(
            &[Tile::Start, Tile::Goal, Tile::Floor, Tile::Floor].map(Descriptor::of(problem).spelling_of),
        );
        let case = SolvedCase { number: 1, problem, board, ends: Ends::Apart, moves: Some(1) };
        Ok(self.mistake_on(&case)?.map(|mistake| mistake.on(&case)))
    }

    /// Whether the program fails on `case` only because its input has a count line that the problem's judge
    /// would not write. The trivial case can miss this, because a program that reads the count as a board
    /// size may pass it by luck.
    pub fn stumbles_on_count_line(&self, case: &SolvedCase) -> Result<bool> {
        let as_judged = Self { has_count_line: None, ..self.clone() };
        Ok(self.gets_count_line(case.problem)
            && !as_judged.gets_count_line(case.problem)
            && as_judged.mistake_on(case)?.is_none()
            && self.mistake_on(case)?.is_some())
    }

    /// Runs the program on the file `dataset`, which holds `cases` cases. If the file holds a single case
    /// from a larger dataset, `number` is that case's number.
    pub(super) fn run(&self, dataset: &Path, cases: u64, number: Option<u64>) -> Result<Finished> {
        let limits = RunLimits::for_output(cases.saturating_mul(2), self.timeout);
        let process = match self.bill.as_ref().and_then(|bill| bill.meter.as_ref()) {
            Some(meter) => meter.process(&self.script, dataset),
            None => self.script.on(dataset),
        };
        let began = Instant::now();
        let finished = process.and_then(|process| command::run(process, limits)).context(CannotRun)?;
        self.bill.as_ref().inspect(|bill| bill.add_run(began.elapsed(), number));
        // The shell exits with 126 or 127 if it cannot execute or find the command. Report that as an error,
        // not as a mistake of the program.
        if matches!(finished.ending, Ending::Exited(126 | 127)) {
            return Err(anyhow!("{}", finished.last_words()).context(CannotRun));
        }
        Ok(finished)
    }

    /// Runs the program on `case` alone, and returns its mistake, or `None` if it answers correctly.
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
