//! The one place that sees everything in order: it numbers cases and lines, holds count lines to their
//! word, and feeds the sink.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::harvest::{Event, Harvest};
use super::{Answer, Error, Options, Sink, Summary};
use crate::grid::Cell;
use crate::input::{Cause, End, Fault, InputError};

/// Answers from a mapped file are flushed about this often.
const FLUSH_EVERY: Duration = Duration::from_millis(100);

/// A count line, and how many cases have followed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Promise {
    /// How many lines stand above it.
    pub line: u64,
    pub counted: u64,
    pub found: u64,
}

impl Promise {
    /// The error, if the run of cases ends here. `cases` have been seen in all.
    pub fn broken(self, file: &str, cases: u64) -> Option<InputError> {
        let Self { line, counted, found } = self;
        (found < counted).then(|| InputError {
            file: file.into(),
            case: Some(cases + 1),
            fault: Fault::of_line(line, &counted.to_string(), Cause::FewerCases { counted, found }),
        })
    }
}

/// What it takes to check a file's count lines across the ranges that it was solved in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seam {
    pub lines: u64,
    /// The cases before the first count line, or all if there is none.
    pub leading_cases: u64,
    pub last_promise: Option<Promise>,
}

pub struct Ledger<'a, S> {
    names: Vec<String>,
    options: &'a Options,
    sink: &'a mut S,
    pub summary: Summary,
    /// Of the source being read.
    seam: Seam,
    titled: bool,
    flushed_at: Instant,
}

impl<'a, S: Sink> Ledger<'a, S> {
    pub fn new(names: Vec<String>, options: &'a Options, sink: &'a mut S) -> Self {
        let (summary, seam) = Default::default();
        Self { names, options, sink, summary, seam, titled: false, flushed_at: Instant::now() }
    }

    pub fn enter(&mut self, harvest: &mut Harvest) -> Result<(), Error> {
        let mut events = std::mem::take(&mut harvest.events);
        let (mut answered, mut paths) = (0, &harvest.paths[..]);
        for (position, event) in events.drain(..) {
            self.answers(harvest, answered..position, &mut paths)?;
            answered = position;
            self.event(harvest.source, event)?;
        }
        self.answers(harvest, answered..harvest.records.len(), &mut paths)?;
        harvest.events = events;

        self.seam.lines += harvest.lines;
        self.summary.bytes += harvest.bytes;
        self.sink.advance(harvest.raw_bytes);
        if let Some(end) = harvest.end.take() {
            self.end_source(harvest.source, end)?;
        } else if !harvest.streamed && self.flushed_at.elapsed() < FLUSH_EVERY {
            return Ok(());
        }
        self.flushed_at = Instant::now();
        self.sink.flush().map_err(Error::Output)
    }

    fn answers(&mut self, harvest: &Harvest, range: Range<usize>, paths: &mut &[Cell]) -> Result<(), Error> {
        let first_case = self.summary.cases + 1;
        self.count_cases(range.len() as u64);
        for (case, index) in (first_case..).zip(range) {
            let record = harvest.records[index];
            let (rows, cols, moves) = (record.rows as usize, record.cols as usize, record.solution.moves);
            let path =
                moves.filter(|_| self.options.paths).and_then(|moves| paths.split_off(..=moves as usize));
            let (board, timing) = (harvest.boards.get(index), harvest.timings.get(index).copied());
            let answer =
                Answer { case, problem: record.solution.problem, rows, cols, moves, path, board, timing };
            self.summary.cells += (rows * cols) as u64;
            self.sink.answer(&answer).map_err(Error::Output)?;
        }
        Ok(())
    }

    fn count_cases(&mut self, cases: u64) {
        self.summary.cases += cases;
        match &mut self.seam.last_promise {
            Some(promise) => promise.found += cases,
            None => self.seam.leading_cases += cases,
        }
    }

    fn event(&mut self, source: usize, event: Event) -> Result<(), Error> {
        match event {
            Event::Title { line } if !self.titled => {
                self.titled = true;
                let (file, line) = (&self.names[source], self.seam.lines + line + 1);
                self.sink.note(&format!("{file}:{line}: skipped the title above the first header"));
            }
            Event::Title { .. } => {}
            Event::Count { cases, line } => {
                self.settle_promise(source)?;
                self.seam.last_promise =
                    Some(Promise { line: self.seam.lines + line, counted: cases, found: 0 });
            }
            Event::Fault(fault) => {
                self.count_cases(1);
                let case = Some(self.summary.cases);
                self.report(self.locate(source, case, *fault), case)?;
            }
            Event::Unopened(error) => {
                return Err(Error::Open { file: self.names[source].clone(), source: error });
            }
        }
        Ok(())
    }

    fn end_source(&mut self, source: usize, end: End) -> Result<(), Error> {
        if let End::Failed(fault) = end {
            return Err(Error::Input(self.locate(source, Some(self.summary.cases + 1), fault).into()));
        }
        if !self.options.partial {
            self.settle_promise(source)?;
            if self.seam.leading_cases == 0 && self.seam.last_promise.is_none() {
                let fault = Fault::of_line(0, "", if self.titled { Cause::NoCase } else { Cause::Empty });
                self.report(InputError { file: self.names[source].clone(), case: None, fault }, None)?;
            }
        }
        self.summary.seam = std::mem::take(&mut self.seam);
        self.titled = false;
        Ok(())
    }

    fn settle_promise(&mut self, source: usize) -> Result<(), Error> {
        match self
            .seam
            .last_promise
            .and_then(|promise| promise.broken(&self.names[source], self.summary.cases))
        {
            Some(error) => self.report(error, None),
            None => Ok(()),
        }
    }

    fn locate(&self, source: usize, case: Option<u64>, mut fault: Fault) -> InputError {
        fault.line += self.seam.lines;
        InputError { file: self.names[source].clone(), case, fault }
    }

    fn report(&mut self, error: InputError, replaces: Option<u64>) -> Result<(), Error> {
        if !self.options.keep_going {
            return Err(Error::Input(error.into()));
        }
        self.summary.faults += 1;
        self.sink.fault(&error, replaces).map_err(Error::Output)
    }
}
