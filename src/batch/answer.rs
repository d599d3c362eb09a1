//! The answer to a case, and the compact form in which a worker keeps it.

use std::ops::Range;
use std::time::Duration;

use gridrush_engines::{Cell, Problem};

use crate::input::Place;

/// The answer to one case.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// The case's number in the dataset, from 1.
    pub case: u64,
    /// The problem that it poses.
    pub problem: Problem,
    /// The board's height.
    pub rows: usize,
    /// The board's width.
    pub cols: usize,
    /// The fewest moves, or `None` if there is no path.
    pub moves: Option<u32>,
    /// One shortest path of `moves + 1` cells, start first, if paths were asked for and there is one.
    pub path: Option<&'a [Cell]>,
    pub(crate) place: Place,
    pub(crate) details: Option<&'a Details>,
}

/// What is found out about a case only on request.
#[derive(Clone, Copy, Debug, Default)]
pub struct Details {
    /// The start and the goal. Of several goals it is the one that a shortest path reaches, if any does.
    pub ends: [Option<Cell>; 2],
    pub timing: CaseTimes,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CaseTimes {
    /// The time for checking the cells and building the engine's board. For a mapped file this is also where its pages
    /// are first read.
    pub parse: Duration,
    pub search: Duration,
}

#[derive(Clone, Copy)]
pub struct Record {
    pub problem: Problem,
    pub moves: Option<u32>,
    pub rows: u32,
    pub cols: u32,
}

const _: () = assert!(gridrush_engines::MAX_CELLS <= u32::MAX as usize, "a side fits into 32 bits");

/// The records between two events, as answers.
pub struct RecordAnswers<'a> {
    records: &'a [Record],
    /// The paths of the records that are still to come. It is empty if none were asked for.
    paths: &'a [Cell],
    details: &'a [Details],
    left: Range<usize>,
    place: Place,
}

impl<'a> RecordAnswers<'a> {
    pub(super) fn new(records: &'a [Record], paths: &'a [Cell], details: &'a [Details]) -> Self {
        Self { records, paths, details, left: 0..0, place: Place::default() }
    }

    /// Goes on with these records, which follow the last ones. The first has this place.
    pub(super) fn up_to(&mut self, place: Place, records: Range<usize>) -> &mut Self {
        self.place = place;
        self.left = records;
        self
    }
}

impl<'a> Iterator for RecordAnswers<'a> {
    type Item = Answer<'a>;

    #[inline]
    fn next(&mut self) -> Option<Answer<'a>> {
        let index = self.left.next()?;
        let place = self.place;
        let Record { problem, moves, rows, cols } = self.records[index];
        let path = moves.and_then(|moves| self.paths.split_off(..=moves as usize));
        let details = self.details.get(index);
        self.place = place.after(1);
        Some(Answer {
            case: place.case,
            problem,
            rows: rows as usize,
            cols: cols as usize,
            moves,
            path,
            place,
            details,
        })
    }
}
