//! Someone's own solution, run once on a whole dataset.
//!
//! A program that crashes loses the answers in its buffers, so its output does not tell which case did it.
//! The cases that it left unanswered are then given to it one at a time, until one fails.

use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::cases::with_boards;
use super::finding::Mistake;
use super::program::TemporaryFile;
use super::transcript::Transcript;
use super::{Case, Finding, Program, Witness};
use crate::batch::{self, Answer, Options, Summary};
use crate::command::Ending;
use crate::input::Source;

/// A valid dataset in a plain file: the user's own, or an unpacked copy of an archive or a pipe.
pub struct PlainDataset {
    pub path: PathBuf,
    summary: Summary,
    _copy: Option<TemporaryFile>,
}

impl PlainDataset {
    pub fn of(dataset: &Path) -> Result<Self> {
        let source = Source::argument(dataset);
        if dataset != Path::new("-") && dataset.is_file() && Source::file(dataset).map().is_ok() {
            let summary = batch::run(vec![source], &Options::default(), &mut |_: &Answer<'_>| Ok(()))?;
            // A name such as /dev/stdin would mean something else to the program.
            let path = if dataset.is_symlink() { dataset.canonicalize()? } else { dataset.to_owned() };
            return Ok(Self { path, summary, _copy: None });
        }
        let mut cases = BufWriter::new(tempfile::tempfile().context("cannot make a temporary file")?);
        let summary = batch::run(vec![source], &with_boards(), &mut |answer: &Answer<'_>| {
            answer.board.iter().try_for_each(|board| write!(cases, "{board}"))
        })?;
        let copy = TemporaryFile::new(|file| {
            if begins_with_count(&summary) {
                writeln!(file, "{}", summary.cases)?;
            }
            cases.rewind()?;
            io::copy(cases.get_mut(), file).map(drop)
        })?;
        Ok(Self { path: copy.path().to_owned(), summary, _copy: Some(copy) })
    }
}

fn begins_with_count(summary: &Summary) -> bool {
    summary.seam.leading_cases == 0
}

pub struct WholeRun {
    program: Program,
    transcript: Transcript,
    answered: u64,
    ending: Ending,
    /// Set if the run went wrong.
    complaint: Option<String>,
    patience: Duration,
    hunting_since: Option<Instant>,
}

impl WholeRun {
    pub fn of(program: Program, dataset: &PlainDataset, patience: Duration) -> Result<Self> {
        let program = Program { wants_count: begins_with_count(&dataset.summary), ..program };
        let finished = program.run(&dataset.path, dataset.summary.cases)?;
        let (ending, complaint) = (finished.ending, finished.complaint());
        let transcript = Transcript::new(finished.output);
        Ok(Self { program, transcript, answered: 0, ending, complaint, patience, hunting_since: None })
    }

    /// Tries a case that the failed run left unanswered.
    fn hunt(&mut self, case: &Case) -> Result<Option<Finding>> {
        let out_of_patience = self.hunting_since.get_or_insert_with(Instant::now).elapsed() >= self.patience;
        if out_of_patience || matches!(self.ending, Ending::TimedOut(_)) {
            return Ok(self.failure());
        }
        self.program.hear(case)
    }

    fn failure(&self) -> Option<Finding> {
        let complaint = self.complaint.as_ref()?;
        Some(Finding::in_general(format!(
            "the program {complaint} (right answers until then: {})",
            self.answered
        )))
    }
}

impl Witness for WholeRun {
    fn hear(&mut self, case: &Case) -> Result<Option<Finding>> {
        let failed = self.complaint.is_some();
        let mistake = match self.transcript.next_word()?.filter(|word| word.is_closed || !failed) {
            Some(word) if word.answers(case) => {
                self.answered += 1;
                return Ok(None);
            }
            Some(word) => Mistake::Printed(word.text),
            None if failed => return self.hunt(case),
            None => Mistake::PrintedNothing,
        };
        Ok(Some(Finding::against(&self.program, case, &mistake)))
    }

    fn dismiss(&mut self) -> Result<Option<Finding>> {
        let surplus = self
            .transcript
            .next_word()?
            .map(|word| format!("the program printed {} after the last answer", word.text));
        Ok(self.failure().or(surplus.map(Finding::in_general)))
    }
}
