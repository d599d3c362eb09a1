//! The public `Answer` to a case, and the compact `Record` in which a worker stores an answer.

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
    /// The problem that the case was solved as.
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

/// Extra information about a case, which is collected only if the options request it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Details {
    /// The start and the goal. If the board has several goals, `ends[1]` is the one that a shortest path
    /// reaches, or `None` if no goal is reachable.
    pub ends: [Option<Cell>; 2],
    pub timing: CaseTimes,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CaseTimes {
    /// The time spent checking the cells and building the engine's board. For a memory-mapped file, this
    /// includes reading the case's pages for the first time. If the case's path is traced, that time is
    /// counted in `search` instead, and this is zero. It is also zero for a query from a `.scen` file.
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

/// An iterator that converts records into `Answer`s. It covers one range of records at a time, such as the
/// records between two input errors. `up_to` selects the range.
pub struct RecordAnswers<'a> {
    records: &'a [Record],
    /// The concatenated paths of the remaining records. It is empty if paths were not requested.
    paths: &'a [Cell],
    details: &'a [Details],
    left: Range<usize>,
    place: Place,
}

impl<'a> RecordAnswers<'a> {
    pub(super) fn new(records: &'a [Record], paths: &'a [Cell], details: &'a [Details]) -> Self {
        Self { records, paths, details, left: 0..0, place: Place::default() }
    }

    /// Selects the range of `records` to iterate over next, which must directly follow the previous range.
    /// `place` identifies the case of the first record.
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
