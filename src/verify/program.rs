//! Someone's own solution, run on one case at a time.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::finding::Mistake;
use super::{Case, Checker, Finding};
use gridrush_engines::Board;
use gridrush_harness::command::{self, Ending, Finished, Limits, Script, Words};
use gridrush_harness::interrupt;

#[derive(Clone, Debug)]
pub struct Program {
    pub script: Script,
    pub timeout: Duration,
    /// Whether its input begins with a count line.
    pub wants_count: bool,
}

impl Program {
    /// A dataset of one board, as this program reads it.
    pub fn input(&self, board: &Board) -> Vec<u8> {
        let mut text = if self.wants_count { b"1\n".to_vec() } else { Vec::new() };
        board.write_case(&mut text);
        text
    }

    pub(super) fn run(&self, dataset: &Path, cases: u64) -> Result<Finished> {
        let limits = Limits::for_output(cases.saturating_mul(2), self.timeout);
        let finished = self.script.on(dataset).and_then(|process| command::run(process, limits));
        let finished = finished.context("cannot run the program")?;
        // With these two statuses the shell says that there was no program to blame.
        ensure!(
            !matches!(finished.ending, Ending::Exited(126 | 127)),
            "cannot run the program: {}",
            finished.last_words()
        );
        Ok(finished)
    }

    /// What the program does wrong when it is given this case alone.
    pub(super) fn mistake_on(&self, case: &Case) -> Result<Option<Mistake>> {
        let input = TemporaryFile::new(|file| file.write_all(&self.input(&case.board)))?;
        let finished = self.run(input.path(), 1)?;
        if let Some(complaint) = finished.complaint() {
            return Ok(Some(Mistake::Failed { ending: finished.ending, complaint }));
        }
        let mut words = Words::new(finished.output);
        Ok(match words.next_word()? {
            None => Some(Mistake::PrintedNothing),
            Some(word) if !case.is_answered_by(&word.text) => Some(Mistake::Printed(word.text)),
            Some(_) => words.next_word()?.map(|word| Mistake::PrintedMore(word.text)),
        })
    }
}

impl Checker for Program {
    fn check(&mut self, case: &Case) -> Result<Option<Finding>> {
        Ok(self.mistake_on(case)?.map(|mistake| Finding::against(self, case, &mistake)))
    }
}

/// A file for a program to read, which is removed even if we are interrupted.
pub struct TemporaryFile {
    file: NamedTempFile,
    _on_interrupt: interrupt::Guard,
}

impl TemporaryFile {
    pub fn new(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let made = interrupt::temporary_file(|| NamedTempFile::with_prefix("gridrush-"));
        let filled =
            made.and_then(|(mut file, _on_interrupt)| fill(&mut file).map(|()| Self { file, _on_interrupt }));
        filled.context("cannot write the program's input to a temporary file")
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }
}
