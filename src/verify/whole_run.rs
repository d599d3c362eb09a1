//! Someone's own solution, run once on a whole dataset.
//!
//! A program that crashes loses the answers in its buffers, so its output does not tell which case did it.
//! The cases that it left unanswered are then given to it one at a time, until one fails.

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
    /// What went wrong with the run, if anything did.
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

    /// Tries a case that the failed run left unanswered.
    fn retry(&mut self, case: &SolvedCase) -> Result<Option<Finding>> {
        let out_of_time = self.retrying_since.get_or_insert_with(Instant::now).elapsed() >= self.time_limit;
        if out_of_time || matches!(self.ending, Ending::TimedOut(_)) {
            return Ok(self.failure());
        }
        // The bill is for the whole run alone.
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
