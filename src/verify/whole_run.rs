//! Someone's own solution, run once on a whole dataset.
//!
//! A program that crashes loses the answers in its buffers, so its output does not tell which case did it.
//! The cases that it left unanswered are then given to it one at a time, until one fails.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use gridrush_engines::Board;
use gridrush_harness::command::{Ending, Words};

use super::finding::Mistake;
use super::program::TemporaryFile;
use super::{Case, Checker, Finding, Program};
use crate::input::{self, Read, Source, Unobserved};

/// A valid dataset in a plain file: the user's own, or an unpacked copy of an archive or a pipe.
pub struct PlainDataset {
    pub path: PathBuf,
    cases: u64,
    begins_with_count: bool,
    _copy: Option<TemporaryFile>,
}

impl PlainDataset {
    pub fn of(dataset: &Path) -> Result<Self> {
        let is_plain = dataset != Path::new("-") && dataset.is_file() && Source::file(dataset).map().is_ok();
        let unpacked =
            (!is_plain).then(tempfile::tempfile).transpose().context("cannot make a temporary file")?;
        let mut unpacked = unpacked.map(BufWriter::new);
        let read = input::read_cases(Source::argument(dataset), &Unobserved, |case| {
            match unpacked.as_mut().map(|file| write!(file, "{}", Board::from(case.grid))) {
                Some(Err(error)) => ControlFlow::Break(error),
                _ => ControlFlow::Continue(()),
            }
        })?;
        let (cases, begins_with_count) = match read {
            Read::Whole { cases, begins_with_count } => (cases, begins_with_count),
            Read::Stopped(error) => {
                return Err(error).context("cannot unpack the dataset into a temporary file");
            }
        };
        let Some(mut unpacked) = unpacked else {
            // A name such as /dev/stdin would mean something else to the program.
            let path = if dataset.is_symlink() { dataset.canonicalize()? } else { dataset.to_owned() };
            return Ok(Self { path, cases, begins_with_count, _copy: None });
        };
        let copy = TemporaryFile::new(|file| {
            if begins_with_count {
                writeln!(file, "{cases}")?;
            }
            unpacked.rewind()?;
            io::copy(unpacked.get_mut(), file).map(drop)
        })?;
        Ok(Self { path: copy.path().to_owned(), cases, begins_with_count, _copy: Some(copy) })
    }
}

pub struct WholeRun {
    program: Program,
    words: Words<File>,
    answered: u64,
    ending: Ending,
    /// What went wrong with the run, if anything did.
    complaint: Option<String>,
    time_limit: Duration,
    retrying_since: Option<Instant>,
}

impl WholeRun {
    pub fn of(program: Program, dataset: &PlainDataset, time_limit: Duration) -> Result<Self> {
        let program = Program { wants_count: dataset.begins_with_count, ..program };
        let finished = program.run(&dataset.path, dataset.cases)?;
        let (ending, complaint) = (finished.ending, finished.complaint());
        let words = Words::new(finished.output);
        Ok(Self { program, words, answered: 0, ending, complaint, time_limit, retrying_since: None })
    }

    /// Tries a case that the failed run left unanswered.
    fn retry(&mut self, case: &Case) -> Result<Option<Finding>> {
        let out_of_time = self.retrying_since.get_or_insert_with(Instant::now).elapsed() >= self.time_limit;
        if out_of_time || matches!(self.ending, Ending::TimedOut(_)) {
            return Ok(self.failure());
        }
        self.program.check(case)
    }

    fn failure(&self) -> Option<Finding> {
        let complaint = self.complaint.as_ref()?;
        Some(Finding::in_general(format!(
            "the program {complaint} (right answers until then: {})",
            self.answered
        )))
    }
}

impl Checker for WholeRun {
    fn check(&mut self, case: &Case) -> Result<Option<Finding>> {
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
        Ok(Some(Finding::against(&self.program, case, &mistake)))
    }

    fn finish(&mut self) -> Result<Option<Finding>> {
        let surplus = self
            .words
            .next_word()?
            .map(|word| format!("the program printed {} after the last answer", word.text));
        Ok(self.failure().or(surplus.map(Finding::in_general)))
    }
}
