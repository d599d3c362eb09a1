//! The one place that sees a dataset in order. It numbers cases and lines, and holds count lines to their word.

use std::io;

use super::cases::Event;
use super::fault::{Cause, Fault, InputError};
use super::feed::SegmentEnd;
use super::source::Source;
use super::stream::End;
use crate::Error;

/// A count line, and how many cases have followed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeclaredCount {
    /// How many lines stand above it.
    pub line: u64,
    pub counted: u64,
    pub found: u64,
}

impl DeclaredCount {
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
pub struct ShardBoundary {
    pub lines: u64,
    /// The cases before the first count line, or all if there is none.
    pub leading_cases: u64,
    pub last_count: Option<DeclaredCount>,
}

/// Something to tell the user, with its place in the whole dataset.
pub enum Notice {
    Note(String),
    /// A fault that reading can go on after. If it `replaces` a case, this is that case's number.
    Fault {
        error: InputError,
        replaces: Option<u64>,
    },
}

pub struct Numbering {
    names: Vec<String>,
    /// Whether the source is one range of a file, whose count lines reach beyond it.
    is_partial: bool,
    /// The cases so far, broken ones included.
    pub cases: u64,
    /// How far the source under way has come, and how the one before it ended.
    current: ShardBoundary,
    pub boundary: ShardBoundary,
    has_title: bool,
}

impl Numbering {
    pub fn new(sources: &[Source], is_partial: bool) -> Self {
        let names = sources.iter().map(|source| source.name.clone()).collect();
        let (cases, current, boundary, has_title) = Default::default();
        Self { names, is_partial, cases, current, boundary, has_title }
    }

    /// Counts so many cases, and gives the number of the first.
    pub fn add_cases(&mut self, cases: u64) -> u64 {
        match &mut self.current.last_count {
            Some(count) => count.found += cases,
            None => self.current.leading_cases += cases,
        }
        self.cases += cases;
        self.cases - cases + 1
    }

    pub fn add_event(&mut self, source: usize, event: Event) -> Option<Notice> {
        match event {
            Event::Title { line } => (!std::mem::replace(&mut self.has_title, true)).then(|| {
                let (file, line) = (&self.names[source], self.current.lines + line + 1);
                Notice::Note(format!("{file}:{line}: skipped the title above the first header"))
            }),
            Event::Count { cases, line } => {
                let broken = self.settle_count(source);
                self.current.last_count =
                    Some(DeclaredCount { line: self.current.lines + line, counted: cases, found: 0 });
                broken
            }
            Event::Fault(fault) => {
                let case = self.add_cases(1);
                Some(Notice::Fault { error: self.locate(source, case, *fault), replaces: Some(case) })
            }
        }
    }

    /// Fails if the source has broken off, so that nothing can go on.
    pub fn end_segment(&mut self, source: usize, end: SegmentEnd) -> Result<Option<Notice>, Error> {
        self.current.lines += end.lines;
        let notice = match end.source_end {
            None => return Ok(None),
            Some(End::Failed(fault)) => {
                return Err(Error::Input(self.locate(source, self.cases + 1, fault).into()));
            }
            Some(End::Clean) if self.is_partial => None,
            Some(End::Clean) if self.current.leading_cases == 0 && self.current.last_count.is_none() => {
                let fault = Fault::of_line(0, "", if self.has_title { Cause::NoCase } else { Cause::Empty });
                let error = InputError { file: self.names[source].clone(), case: None, fault };
                Some(Notice::Fault { error, replaces: None })
            }
            Some(End::Clean) => self.settle_count(source),
        };
        (self.boundary, self.has_title) = (std::mem::take(&mut self.current), false);
        Ok(notice)
    }

    pub fn unopened(&self, source: usize, error: io::Error) -> Error {
        Error::Open { file: self.names[source].clone(), source: error }
    }

    fn settle_count(&self, source: usize) -> Option<Notice> {
        let error = self.current.last_count?.broken(&self.names[source], self.cases)?;
        Some(Notice::Fault { error, replaces: None })
    }

    fn locate(&self, source: usize, case: u64, mut fault: Fault) -> InputError {
        fault.line += self.current.lines;
        InputError { file: self.names[source].clone(), case: Some(case), fault }
    }
}
