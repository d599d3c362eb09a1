//! The result of solving one unit of work. Results are cleared and reused, so they need no new allocations
//! once their buffers have grown.
//!
//! A unit is the part of the input that one worker takes at a time. A `Record` is the compact form of one
//! answer. An `Event` is anything else that reading produces, such as an error or a warning.

use gridrush_engines::{Cell, Grid, MethodCounts, Problem};

use super::answer::{Details, Record, RecordAnswers};
use super::sink::Formatter;
use crate::Error;
use crate::input::{Event, Place, UnitEnd};

/// The approximate size of an event in bytes, including an error's message and its excerpt of the input.
const EVENT_BYTES: usize = 256;

#[derive(Default)]
pub struct UnitResult {
    pub source: usize,
    pub records: Vec<Record>,
    /// The errors and other items that are not answers. Each is paired with the number of records that
    /// precede it.
    pub events: Vec<(usize, Event)>,
    /// The paths of all records, concatenated.
    pub paths: Vec<Cell>,
    /// One entry per record if timings or starts and goals were requested. Otherwise empty.
    pub details: Vec<Details>,
    /// `cells` is the total number of cells in the solved boards. `faults` is the number of malformed cases
    /// in `events`.
    pub cells: u64,
    pub faults: u64,
    pub finished_by: MethodCounts,
    /// The formatted records. `cuts` holds the offset in `text` at which each event occurs, and then the
    /// length of `text`.
    pub text: Vec<u8>,
    pub cuts: Vec<usize>,
    /// Set once the whole unit has been read, and `None` in a partial result.
    pub end: Option<UnitEnd>,
    /// Set if a source could not be opened, or a map is unreadable or malformed. The result then contains
    /// nothing else.
    pub failure: Option<Error>,
}

impl UnitResult {
    pub fn clear(&mut self) {
        self.records.clear();
        self.events.clear();
        self.paths.clear();
        self.details.clear();
        self.text.clear();
        self.cuts.clear();
        self.cells = 0;
        self.faults = 0;
        self.finished_by = MethodCounts::default();
        self.end = None;
        self.failure = None;
    }

    #[inline(always)]
    pub fn push_answer(&mut self, problem: Problem, grid: Grid<'_>, moves: Option<u32>) {
        self.cells += grid.area() as u64;
        self.records.push(Record { problem, moves, rows: grid.rows() as u32, cols: grid.cols() as u32 });
    }

    pub fn push_event(&mut self, event: Event) {
        self.faults += u64::from(matches!(event, Event::Fault(_)));
        self.events.push((self.records.len(), event));
    }

    /// Returns the number of cases in the result, both solved and malformed.
    pub fn cases(&self) -> u64 {
        self.records.len() as u64 + self.faults
    }

    /// Formats the records into `text`. `first` gives the number of the result's first case.
    pub fn format(&mut self, formatter: &dyn Formatter, first: Place) {
        let mut answers = RecordAnswers::new(&self.records, &self.paths, &self.details);
        let mut place = first;
        let mut done = 0;
        let events =
            self.events.iter().map(|(position, event)| (*position, matches!(event, Event::Fault(_))));
        for (position, is_case) in events.chain([(self.records.len(), false)]) {
            formatter.format(answers.up_to(place, done..position), &mut self.text);
            self.cuts.push(self.text.len());
            place = place.after((position - done) as u64 + u64::from(is_case));
            done = position;
        }
        self.paths.clear();
    }

    /// Returns the approximate memory use of the result, in bytes.
    pub fn weight(&self) -> usize {
        let events = self.events.len() * EVENT_BYTES;
        size_of::<Self>()
            + size_of_val(&self.records[..])
            + size_of_val(&self.paths[..])
            + size_of_val(&self.details[..])
            + self.text.len()
            + events
    }
}
