//! What a worker makes of one unit. Results are emptied and used again, so a warm run allocates nothing.

use gridrush_engines::{Cell, Grid, MethodCounts, Problem};

use super::answer::{Details, Record, RecordAnswers};
use super::sink::Formatter;
use crate::Error;
use crate::input::{Event, Place, UnitEnd};

/// About the bytes of an event, with a fault's message and excerpt.
const EVENT_BYTES: usize = 256;

#[derive(Default)]
pub struct UnitResult {
    pub source: usize,
    pub records: Vec<Record>,
    /// Everything that is no answer, each with the number of records before it.
    pub events: Vec<(usize, Event)>,
    /// The records' paths, end to end.
    pub paths: Vec<Cell>,
    /// One for each record, if they were asked for.
    pub details: Vec<Details>,
    /// The cells of all records, and the number of events that stand for a broken case.
    pub cells: u64,
    pub faults: u64,
    pub finished_by: MethodCounts,
    /// The records as the formatter has spelt them. It is cut at each event, and at its end.
    pub text: Vec<u8>,
    pub cuts: Vec<usize>,
    /// This is set once the whole unit has been read.
    pub end: Option<UnitEnd>,
    /// This is set, and nothing else, if a source or a map could not be opened.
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

    /// How many case numbers it takes up.
    pub fn cases(&self) -> u64 {
        self.records.len() as u64 + self.faults
    }

    /// Spells the records out, given the place of the first case.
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

    /// About how many bytes it holds.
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
