//! The one place that sees a dataset in order. It numbers cases and lines, and holds count lines to their word.

use std::io;

use super::cases::Event;
use super::fault::{Cause, Fault, InputError};
use super::segment::SegmentEnd;
use super::stream::End;
use crate::Error;

/// A count line, and how many cases have followed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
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
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct ShardBoundary {
    pub lines: u64,
    /// The cases before the first count line, or all if there is none.
    pub leading_cases: u64,
    pub last_count: Option<DeclaredCount>,
}

/// Which case something is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub source: usize,
    /// Its number in the whole dataset and in its source, each from 1.
    pub case: u64,
    pub case_in_file: u64,
}

impl Place {
    /// The place so many cases further on in the same source.
    #[inline]
    pub fn after(self, cases: u64) -> Self {
        Self { case: self.case + cases, case_in_file: self.case_in_file + cases, ..self }
    }
}

/// How far a dataset has been numbered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Count {
    /// The cases so far, broken ones included.
    pub cases: u64,
    /// Those of them that belong to the source under way.
    pub cases_in_file: u64,
    /// How far that source has come.
    pub file: ShardBoundary,
}

/// Something to tell the user, with its place in the whole dataset.
pub enum Notice {
    Note(String),
    /// A fault that reading can go on after. If it `replaces` a case, this is that case.
    Fault {
        error: InputError,
        replaces: Option<Place>,
    },
}

pub struct Numbering {
    names: Vec<String>,
    /// Whether the sources may be ranges of files, whose count lines reach beyond them.
    is_partial: bool,
    pub count: Count,
    /// How the last source ended.
    pub ended: Count,
    has_title: bool,
    has_remarked: bool,
}

impl Numbering {
    /// It goes on from `count`.
    pub fn new(names: Vec<String>, is_partial: bool, count: Count) -> Self {
        let (ended, has_title, has_remarked) = Default::default();
        Self { names, is_partial, count, ended, has_title, has_remarked }
    }

    /// Counts so many cases, and gives the place of the first.
    pub fn add_cases(&mut self, source: usize, cases: u64) -> Place {
        let count = &mut self.count;
        let first = Place { source, case: count.cases + 1, case_in_file: count.cases_in_file + 1 };
        match &mut count.file.last_count {
            Some(declared) => declared.found += cases,
            None => count.file.leading_cases += cases,
        }
        (count.cases, count.cases_in_file) = (count.cases + cases, count.cases_in_file + cases);
        first
    }

    pub fn add_event(&mut self, source: usize, event: Event) -> Option<Notice> {
        match event {
            Event::Title { line } => (!std::mem::replace(&mut self.has_title, true)).then(|| {
                let (file, line) = (&self.names[source], self.count.file.lines + line + 1);
                Notice::Note(format!("{file}:{line}: skipped the title above the first header"))
            }),
            Event::Remark(remark) => (!std::mem::replace(&mut self.has_remarked, true))
                .then(|| Notice::Note(format!("{}: {remark}", self.names[source]))),
            Event::Count { cases, line } => {
                let broken = self.settle_count(source);
                self.count.file.last_count =
                    Some(DeclaredCount { line: self.count.file.lines + line, counted: cases, found: 0 });
                broken
            }
            Event::Fault(fault) => {
                let place = self.add_cases(source, 1);
                Some(Notice::Fault { error: self.locate(source, place.case, *fault), replaces: Some(place) })
            }
        }
    }

    /// Fails if the source has broken off, so that nothing can go on.
    pub fn end_segment(&mut self, source: usize, end: SegmentEnd) -> Result<Option<Notice>, Error> {
        self.count.file.lines += end.lines;
        let notice = match end.source_end {
            None => return Ok(None),
            Some(End::Failed(fault)) => {
                return Err(Error::Input(self.locate(source, self.count.cases + 1, fault).into()));
            }
            Some(End::Clean) if self.is_partial => None,
            Some(End::Clean) if self.count.cases_in_file == 0 && self.count.file.last_count.is_none() => {
                let fault = Fault::of_line(0, "", if self.has_title { Cause::NoCase } else { Cause::Empty });
                let error = InputError { file: self.names[source].clone(), case: None, fault };
                Some(Notice::Fault { error, replaces: None })
            }
            Some(End::Clean) => self.settle_count(source),
        };
        let next = Count { cases: self.count.cases, ..Count::default() };
        (self.ended, self.has_title) = (std::mem::replace(&mut self.count, next), false);
        Ok(notice)
    }

    pub fn unopened(&self, source: usize, error: io::Error) -> Error {
        open_error(&self.names[source], error)
    }

    fn settle_count(&self, source: usize) -> Option<Notice> {
        let error = self.count.file.last_count?.broken(&self.names[source], self.count.cases)?;
        Some(Notice::Fault { error, replaces: None })
    }

    fn locate(&self, source: usize, case: u64, mut fault: Fault) -> InputError {
        fault.line += self.count.file.lines;
        InputError { file: self.names[source].clone(), case: Some(case), fault }
    }
}

/// Scenarios are read as their file is opened, so the error of that may be one of the input.
pub fn open_error(file: &str, error: io::Error) -> Error {
    match error.downcast::<InputError>() {
        Ok(malformed) => Error::Input(malformed.into()),
        Err(source) => Error::Open { file: file.into(), source },
    }
}
