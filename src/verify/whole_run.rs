//! Runs a user's solution program once on a whole dataset, and checks its answers.
//!
//! A program that crashes loses its buffered output, so the output does not show which case caused the crash.
//! To find that case, the program is run again on each unanswered case separately, until it fails on one or
//! `time_limit` has passed. A run that timed out is not retried.

use std::fs::File;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrush_engines::Ends;
use gridrush_harness::command::{Ending, Finished, Words};

use super::finding::Mistake;
use super::{Checker, Finding, SolvedCase, TestedProgram};
use crate::dataset::JudgesText;

pub struct WholeRun {
    program: TestedProgram,
    words: Words<File>,
    answered: u64,
    ending: Ending,
    /// A description of how the run failed (such as a crash or a timeout), or `None` if it ended normally.
    complaint: Option<String>,
    errors: Vec<String>,
    time_limit: Duration,
    retrying_since: Option<Instant>,
}

impl WholeRun {
    pub fn of(program: TestedProgram, dataset: &JudgesText, time_limit: Duration) -> Result<Self> {
        let program = TestedProgram { has_count_line: Some(dataset.has_count_line), ..program };
        let finished = program.run(&dataset.path, dataset.cases, None)?;
        let complaint = finished.complaint();
        let Finished { ending, output, errors, .. } = finished;
        let words = Words::new(output);
        Ok(Self { program, words, answered: 0, ending, complaint, errors, time_limit, retrying_since: None })
    }

    /// Runs the program separately on a case that the failed run left unanswered. If that run timed out, or
    /// the retries have used up `time_limit`, reports that run's failure instead.
    fn retry(&mut self, case: &SolvedCase) -> Result<Option<Finding>> {
        let out_of_time = self.retrying_since.get_or_insert_with(Instant::now).elapsed() >= self.time_limit;
        if out_of_time || matches!(self.ending, Ending::TimedOut(_)) {
            return Ok(self.failure());
        }
        // Set `bill` to `None`, so that retries do not add to the time and memory reported for the whole run.
        TestedProgram { bill: None, ..self.program.clone() }.check(case)
    }

    fn failure(&self) -> Option<Finding> {
        let complaint = self.complaint.as_ref()?;
        let message = format!("the program {complaint} (right answers until then: {})", self.answered);
        let mut finding = Finding::in_general(message);
        finding.errors = self.errors.clone();
        Some(finding)
    }
}

impl Checker for WholeRun {
    fn check(&mut self, case: &SolvedCase) -> Result<Option<Finding>> {
        if case.ends != Ends::Apart {
            return Ok(None);
        }
        let failed = self.complaint.is_some();
        let mistake = match self.words.next_word()?.filter(|word| word.is_closed || !failed) {
            Some(word) if case.is_answered_by(&word.text) => {
                self.answered += 1;
                return Ok(None);
            }
            Some(word) => Mistake::Printed(word.text),
            None if failed => return self.retry(case),
            None => Mistake::PrintedNothing,
        };
        let stops_after_one = self.answered == 1 && matches!(mistake, Mistake::PrintedNothing);
        let mut finding = Finding::against(&self.program, case, &mistake);
        finding.stops_after_one = stops_after_one;
        Ok(Some(finding))
    }

    fn finish(&mut self) -> Result<Option<Finding>> {
        let surplus = self
            .words
            .next_word()?
            .map(|word| format!("the program printed {} after the last answer", word.text));
        Ok(self.failure().or(surplus.map(Finding::in_general)))
    }
}
