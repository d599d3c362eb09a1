//! Assigns numbers to cases and lines, and checks count lines (lines that declare how many cases follow).
//!
//! Workers read their units (parts of the input) independently, so this is the only part of the input code
//! that sees a dataset in order. A source is one input file or stream.

use std::collections::VecDeque;
use std::fmt;

use super::cases::Event;
use super::end::{End, UnitEnd};
use super::errors::{Cause, Fault, InputError, Resemblance};

/// A count line, which declares that at least `counted` cases follow, and the number of cases `found` after
/// it so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeclaredCount {
    /// The zero-based line number of the count line.
    pub line: u64,
    pub counted: u64,
    pub found: u64,
}

impl DeclaredCount {
    /// Returns an error if fewer cases were found than the count line declared. Call this when no more cases
    /// can belong to the count line. `cases` is the total number of cases seen in the dataset.
    pub fn broken(self, file: &str, cases: u64) -> Option<InputError> {
        let Self { line, counted, found } = self;
        (found < counted).then(|| InputError {
            file: file.into(),
            case: Some(cases + 1),
            fault: Fault::of_line(line, &counted.to_string(), Cause::FewerCases { counted, found }),
        })
    }
}

/// The line and case counts of a file, or of one shard's byte range of a file. They allow count lines to be
/// checked even when the cases that they declare are spread over several shards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShardBoundary {
    pub lines: u64,
    /// The number of cases before the first count line, or of all cases if there is no count line.
    pub leading_cases: u64,
    pub last_count: Option<DeclaredCount>,
}

/// Identifies a case by its source and its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub source: usize,
    /// The case's number in the whole dataset (`case`) and in its source (`case_in_file`). Both start at 1.
    pub case: u64,
    pub case_in_file: u64,
}

impl Place {
    /// Returns the `Place` of the case that comes `cases` cases later in the same source.
    #[inline]
    pub fn after(self, cases: u64) -> Self {
        Self { case: self.case + cases, case_in_file: self.case_in_file + cases, ..self }
    }
}

/// Running totals of the cases and lines that have been numbered so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// The number of cases so far, including malformed cases.
    pub cases: u64,
    /// The number of cases so far in the current source.
    pub cases_in_file: u64,
    /// The number of lines read from the current source, and the state of its count lines.
    pub file: ShardBoundary,
}

/// A remark or an error to report to the user, with its location resolved within the whole dataset.
pub enum Notice {
    Remark(InputRemark),
    /// An input error. If the error is reported instead of a case's answer, `replaces` identifies that case.
    /// If `is_fatal` is true, reading cannot continue.
    Fault {
        error: InputError,
        replaces: Option<Place>,
        is_fatal: bool,
    },
}

/// A note or warning that affects neither the answers nor the exit status.
pub enum InputRemark {
    Note(String),
    Warning(String),
    /// A case seems to be meant for a different problem than the one it was solved as.
    Hint(String),
}

impl fmt::Display for InputRemark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Note(text) | Self::Hint(text) => write!(f, "note: {text}"),
            Self::Warning(text) => write!(f, "warning: {text}"),
        }
    }
}

/// The text above a source's first case. It may be a harmless title, or the start of a file in another
/// format. Only the text that follows can decide which.
#[derive(Clone, Copy)]
struct Title {
    line: u64,
    /// The first other file format that a line of the title resembles, and the number of that line.
    resembles: Option<(Resemblance, u64)>,
}

#[derive(Default)]
pub struct Numbering {
    names: Vec<String>,
    /// Whether the sources may be byte ranges of files. A count line may then declare cases outside its
    /// range.
    is_partial: bool,
    pub count: Count,
    /// The totals at the end of the most recently finished source.
    pub ended: Count,
    /// A title that has not been reported to the user yet.
    title: Option<Title>,
    has_remarked: bool,
    notices: VecDeque<Notice>,
}

impl Numbering {
    /// Creates a `Numbering` that continues from the totals in `count`.
    pub fn new(names: Vec<String>, is_partial: bool, count: Count) -> Self {
        Self { names, is_partial, count, ..Self::default() }
    }

    /// Removes and returns the oldest notice that the other methods have queued.
    pub fn next_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// Adds `cases` cases to the totals, and returns the `Place` of the first of them.
    pub fn add_cases(&mut self, source: usize, cases: u64) -> Place {
        if cases > 0 {
            self.note_title(source);
        }
        let count = &mut self.count;
        let first = Place { source, case: count.cases + 1, case_in_file: count.cases_in_file + 1 };
        match &mut count.file.last_count {
            Some(declared) => declared.found += cases,
            None => count.file.leading_cases += cases,
        }
        count.cases += cases;
        count.cases_in_file += cases;
        first
    }

    pub fn add_event(&mut self, source: usize, event: Event) {
        let lines = self.count.file.lines;
        match event {
            Event::Title { line, resembles } => {
                let title = self.title.get_or_insert(Title { line: lines + line, resembles: None });
                title.resembles = title.resembles.or(resembles.map(|format| (format, lines + line)));
            }
            Event::Remark(remark) => {
                if !std::mem::replace(&mut self.has_remarked, true) {
                    self.remark(InputRemark::Hint(format!("{}: {remark}", self.names[source])));
                }
            }
            Event::Warning(warning) => {
                self.remark(InputRemark::Warning(format!("{}: {warning}", self.names[source])))
            }
            Event::Count { cases, line } => {
                self.settle_count(source);
                self.count.file.last_count =
                    Some(DeclaredCount { line: lines + line, counted: cases, found: 0 });
            }
            Event::Fault(mut fault) => {
                fault.line += lines;
                let fault = self.explained(*fault);
                let place = self.add_cases(source, 1);
                let is_fatal = !fault.cause.is_local();
                let case = (!matches!(fault.cause, Cause::Resembles(_))).then_some(place.case);
                let error = InputError { file: self.names[source].clone(), case, fault };
                self.notices.push_back(Notice::Fault { error, replaces: Some(place), is_fatal });
            }
        }
    }

    pub fn end_unit(&mut self, source: usize, end: UnitEnd) {
        self.count.file.lines += end.lines;
        match end.source_end {
            None => {}
            Some(End::Reached { .. }) => self.end_source(source),
            Some(End::Failed(mut fault)) => {
                self.note_title(source);
                fault.line += self.count.file.lines;
                let error =
                    InputError { file: self.names[source].clone(), case: Some(self.count.cases + 1), fault };
                self.notices.push_back(Notice::Fault { error, replaces: None, is_fatal: true });
            }
        }
    }

    fn end_source(&mut self, source: usize) {
        let has_nothing =
            !self.is_partial && self.count.cases_in_file == 0 && self.count.file.last_count.is_none();
        let cause = if self.title.is_some() { Cause::NoCase } else { Cause::Empty };
        let fault = has_nothing.then(|| self.explained(Fault::of_line(0, "", cause)));
        self.note_title(source);
        match fault {
            Some(fault) => self.fault_of_file(InputError::in_file(self.names[source].clone(), fault)),
            None if self.is_partial => {}
            None => self.settle_count(source),
        }
        let next = Count { cases: self.count.cases, ..Count::default() };
        self.ended = std::mem::replace(&mut self.count, next);
    }

    /// If the source's title resembles another file format, and that format would explain `fault`, returns an
    /// error that names the format. Otherwise returns `fault` unchanged. Only a source's first error can be
    /// replaced, and only if no valid case precedes it.
    fn explained(&mut self, fault: Fault) -> Fault {
        match self
            .title
            .and_then(|title| title.resembles)
            .filter(|&(format, _)| fault.is_explained_by(format))
        {
            Some((format, line)) => {
                self.title = None;
                Fault::of_line(line, "", Cause::Resembles(format))
            }
            None => fault,
        }
    }

    fn note_title(&mut self, source: usize) {
        if let Some(title) = self.title.take() {
            let place = format!("{}:{}", self.names[source], title.line + 1);
            self.remark(InputRemark::Note(format!("{place}: skipped the title above the first header")));
        }
    }

    fn settle_count(&mut self, source: usize) {
        if let Some(error) =
            self.count.file.last_count.and_then(|count| count.broken(&self.names[source], self.count.cases))
        {
            self.fault_of_file(error);
        }
    }

    fn remark(&mut self, remark: InputRemark) {
        self.notices.push_back(Notice::Remark(remark));
    }

    /// Queues a non-fatal error about the whole file. Unlike an error in a case, it is not reported in place
    /// of an answer.
    fn fault_of_file(&mut self, error: InputError) {
        self.notices.push_back(Notice::Fault { error, replaces: None, is_fatal: false });
    }
}
