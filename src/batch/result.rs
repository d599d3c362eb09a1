//! What a worker makes of one segment. Results are emptied and used again, so a warm run allocates nothing.

use std::io;
use std::ops::Range;

use gridrush_engines::{Cell, Problem};

use super::{Answer, Formatter, Timing};
use crate::input::{Event, SegmentEnd};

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
    pub timings: Vec<Timing>,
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
        self.timings.clear();
        self.text.clear();
        self.cuts.clear();
        (self.cells, self.faults, self.end, self.unopened) = (0, 0, None, None);
    }

    /// How many case numbers it takes up.
    pub fn cases(&self) -> u64 {
        self.records.len() as u64 + self.faults
    }

    /// Spells the records out, given the number of the first case.
    pub fn format(&mut self, formatter: &dyn Formatter, first_case: u64) {
        let mut answers = Answers::new(&self.records, &self.paths);
        let (mut case, mut done) = (first_case, 0);
        let events =
            self.events.iter().map(|(position, event)| (*position, matches!(event, Event::Fault(_))));
        for (position, is_case) in events.chain([(self.records.len(), false)]) {
            formatter.format(answers.up_to(case, done..position), &mut self.text);
            self.cuts.push(self.text.len());
            (case, done) = (case + (position - done) as u64 + u64::from(is_case), position);
        }
        self.paths.clear();
    }

    /// About how many bytes it holds.
    pub fn weight(&self) -> usize {
        let events = self.events.len() * EVENT_BYTES;
        size_of::<Self>()
            + size_of_val(&self.records[..])
            + size_of_val(&self.paths[..])
            + self.text.len()
            + events
    }
}

/// The records between two events, as answers.
pub struct Answers<'a> {
    records: &'a [Record],
    /// The paths of the records that are still to come. It is empty if none were asked for.
    paths: &'a [Cell],
    left: Range<usize>,
    case: u64,
}

impl<'a> Answers<'a> {
    pub(super) fn new(records: &'a [Record], paths: &'a [Cell]) -> Self {
        Self { records, paths, left: 0..0, case: 0 }
    }

    /// Goes on with these records, which follow the last ones. The first has this case number.
    pub(super) fn up_to(&mut self, case: u64, records: Range<usize>) -> &mut Self {
        (self.case, self.left) = (case, records);
        self
    }
}

impl<'a> Iterator for Answers<'a> {
    type Item = Answer<'a>;

    #[inline]
    fn next(&mut self) -> Option<Answer<'a>> {
        let Record { problem, moves, rows, cols } = self.records[self.left.next()?];
        let path = moves.and_then(|moves| self.paths.split_off(..=moves as usize));
        self.case += 1;
        Some(Answer { case: self.case - 1, problem, rows: rows as usize, cols: cols as usize, moves, path })
    }
}
