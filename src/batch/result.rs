//! What a worker makes of one segment. Results are emptied and used again, so a warm run allocates nothing.

use std::io;
use std::ops::Range;

use gridrush_engines::{Cell, Grid, Problem};

use super::{Answer, Details, Formatter};
use crate::input::{Event, Place, SegmentEnd};

/// About the bytes of an event, with a fault's message and excerpt.
const EVENT_BYTES: usize = 256;

#[derive(Default)]
pub struct SegmentResult {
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
    /// The records as the formatter has spelt them. It is cut at each event, and at its end.
    pub text: Vec<u8>,
    pub cuts: Vec<usize>,
    /// This is set once the whole segment has been read.
    pub end: Option<SegmentEnd>,
    /// This is set, and nothing else, if the source could not be opened.
    pub unopened: Option<io::Error>,
}

#[derive(Clone, Copy)]
pub struct Record {
    pub problem: Problem,
    pub moves: Option<u32>,
    pub rows: u32,
    pub cols: u32,
}

const _: () = assert!(gridrush_engines::MAX_CELLS <= u32::MAX as usize, "a side fits into 32 bits");

impl SegmentResult {
    pub fn clear(&mut self) {
        self.records.clear();
        self.events.clear();
        self.paths.clear();
        self.details.clear();
        self.text.clear();
        self.cuts.clear();
        (self.cells, self.faults, self.end, self.unopened) = (0, 0, None, None);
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
        let mut answers = Answers::new(&self.records, &self.paths, &self.details);
        let (mut place, mut done) = (first, 0);
        let events =
            self.events.iter().map(|(position, event)| (*position, matches!(event, Event::Fault(_))));
        for (position, is_case) in events.chain([(self.records.len(), false)]) {
            formatter.format(answers.up_to(place, done..position), &mut self.text);
            self.cuts.push(self.text.len());
            (place, done) = (place.after((position - done) as u64 + u64::from(is_case)), position);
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

/// The records between two events, as answers.
pub struct Answers<'a> {
    records: &'a [Record],
    /// The paths of the records that are still to come. It is empty if none were asked for.
    paths: &'a [Cell],
    details: &'a [Details],
    left: Range<usize>,
    place: Place,
}

impl<'a> Answers<'a> {
    pub(super) fn new(records: &'a [Record], paths: &'a [Cell], details: &'a [Details]) -> Self {
        Self { records, paths, details, left: 0..0, place: Place::default() }
    }

    /// Goes on with these records, which follow the last ones. The first has this place.
    pub(super) fn up_to(&mut self, place: Place, records: Range<usize>) -> &mut Self {
        (self.place, self.left) = (place, records);
        self
    }
}

impl<'a> Iterator for Answers<'a> {
    type Item = Answer<'a>;

    #[inline]
    fn next(&mut self) -> Option<Answer<'a>> {
        let (index, place) = (self.left.next()?, self.place);
        let Record { problem, moves, rows, cols } = self.records[index];
        let path = moves.and_then(|moves| self.paths.split_off(..=moves as usize));
        let (rows, cols, details) = (rows as usize, cols as usize, self.details.get(index));
        self.place = place.after(1);
        Some(Answer { case: place.case, problem, rows, cols, moves, path, place, details })
    }
}
