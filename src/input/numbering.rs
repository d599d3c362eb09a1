//! The one place that sees a dataset in order. It numbers cases and lines, and holds count lines to their word.

use std::collections::VecDeque;
use std::fmt;

use super::cases::Event;
use super::end::{End, UnitEnd};
use super::errors::{Cause, Fault, InputError, Resemblance};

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
    Remark(InputRemark),
    /// If the fault `replaces` a case, this is that case. Reading cannot go on after one that `is_fatal`.
    Fault {
        error: InputError,
        replaces: Option<Place>,
        is_fatal: bool,
    },
}

/// A message that changes no answer and no exit status.
pub enum InputRemark {
    Note(String),
    Warning(String),
    /// A case looks as if it was meant for other rules than it was solved by.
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

/// The text above a source's first header. Only what follows it tells whether it is a title, or a file of another format.
#[derive(Clone, Copy)]
struct Title {
    line: u64,
    /// The first format that one of its lines resembles, and that line.
    resembles: Option<(Resemblance, u64)>,
}

#[derive(Default)]
pub struct Numbering {
    names: Vec<String>,
    /// Whether the sources may be ranges of files, whose count lines reach beyond them.
    is_partial: bool,
    pub count: Count,
    /// How the last source ended.
    pub ended: Count,
    /// A title that has not been noted yet.
    title: Option<Title>,
    has_remarked: bool,
    notices: VecDeque<Notice>,
}

impl Numbering {
    /// It goes on from `count`.
    pub fn new(names: Vec<String>, is_partial: bool, count: Count) -> Self {
        Self { names, is_partial, count, ..Self::default() }
    }

    /// The oldest notice that the other methods have left.
    pub fn next_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// Counts so many cases, and gives the place of the first.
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

    /// Replaces a source's first fault with the format that the source resembles, if that explains the fault.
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

    /// Leaves a fault that takes the place of no case.
    fn fault_of_file(&mut self, error: InputError) {
        self.notices.push_back(Notice::Fault { error, replaces: None, is_fatal: false });
    }
}
