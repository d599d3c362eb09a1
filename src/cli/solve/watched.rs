//! Shows a run's progress, warnings and input errors to the user, and saves checkpoints for `--resume`.

use std::io;

use indicatif::ProgressBar;

use super::super::tell;
use crate::batch::{Answer, Formatter, Record, ResumePoint, Sink};
use crate::input::{InputError, InputRemark, Place};
use crate::solve::distribution::Distribution;
use crate::solve::resume::ProgressFile;

/// The state of a run's display on standard error.
pub struct Console {
    pub bar: ProgressBar,
    /// The number of input errors shown so far.
    pub faults: u64,
    /// The distribution of the answers so far. It is collected only with `--summary`.
    pub distribution: Option<Distribution>,
}

/// Wraps a `Sink`, and shows the run's progress, warnings and input errors to the user.
pub struct WatchedOutput<'a, S> {
    pub sink: S,
    pub console: &'a mut Console,
    pub saving: Option<Saving<'a>>,
}

/// Where a run with `--resume` saves its checkpoints.
pub struct Saving<'a> {
    pub file: &'a mut ProgressFile,
    /// The number of input files. A checkpoint is always saved at the end of the last file.
    pub sources: usize,
}

impl<S: Sink> Sink for WatchedOutput<'_, S> {
    #[inline]
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        self.sink.answer(answer)
    }

    fn formatter(&self) -> Option<Box<dyn Formatter>> {
        self.sink.formatter()
    }

    fn text(&mut self, text: &[u8]) -> io::Result<()> {
        self.sink.text(text)
    }

    fn records(&mut self, first_case: u64, records: &[Record]) {
        if let Some(distribution) = &mut self.console.distribution {
            distribution.add(first_case, records.iter().map(|record| record.moves));
        }
    }

    fn fault(&mut self, error: &InputError, replaces: Option<Place>) -> io::Result<()> {
        self.console.faults += 1;
        self.console.bar.suspend(|| tell(format_args!("error: {error}")));
        self.sink.fault(error, replaces)
    }

    fn reach(&mut self, position: &ResumePoint) -> io::Result<()> {
        match &mut self.saving {
            Some(Saving { file, sources }) if file.is_due() || position.source == *sources => {
                self.sink.flush().and_then(|()| file.note(*position, self.console.bar.position()))
            }
            _ => Ok(()),
        }
    }

    fn remark(&mut self, remark: &InputRemark) {
        self.console.bar.suspend(|| tell(remark));
    }

    fn advance(&mut self, bytes: u64) {
        self.console.bar.inc(bytes);
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}
