//! Someone's own solution, run on one case at a time.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::finding::Mistake;
use super::transcript::Transcript;
use super::{Case, Finding, Witness};
use crate::command::{self, Ending, Finished, Limits, Script};
use crate::grid::Board;
use crate::interrupt;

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
        let limits = Limits::for_cases(cases, self.timeout);
        let finished = self.script.on(dataset).and_then(|process| command::run(process, limits));
        let finished = finished.context("cannot run the program")?;
        // With these two statuses the shell says that there was no program to blame.
        ensure!(
            !matches!(finished.ending, Ending::Exited(126 | 127)),
            "cannot run the program: {}",
            finished.last_words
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
        let mut transcript = Transcript::new(finished.output);
        Ok(match transcript.next_word()? {
            None => Some(Mistake::PrintedNothing),
            Some(word) if !word.answers(case) => Some(Mistake::Printed(word.text)),
            Some(_) => transcript.next_word()?.map(|word| Mistake::PrintedMore(word.text)),
        })
    }
}

impl Witness for Program {
    fn hear(&mut self, case: &Case) -> Result<Option<Finding>> {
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
        let made = interrupt::guard(
            || NamedTempFile::with_prefix("gridrush-"),
            |file| {
                let path = file.path().to_owned();
                move || drop(std::fs::remove_file(path))
            },
        );
        let filled =
            made.and_then(|(mut file, _on_interrupt)| fill(&mut file).map(|()| Self { file, _on_interrupt }));
        filled.context("cannot write the program's input to a temporary file")
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }
}
