//! What a worker makes of one segment. Harvests are emptied and used again, so a warm run allocates nothing.

use std::io;

use super::Timing;
use crate::grid::{Board, Cell};
use crate::input::{End, Fault};
use crate::solver::Solution;

#[derive(Default)]
pub struct Harvest {
    pub source: usize,
    pub records: Vec<Record>,
    /// Everything that is no answer, each with the number of records before it.
    pub events: Vec<(usize, Event)>,
    /// The records' paths, end to end.
    pub paths: Vec<Cell>,
    pub boards: Vec<Board>,
    pub timings: Vec<Timing>,
    pub lines: u64,
    pub bytes: u64,
    pub raw_bytes: u64,
    pub streamed: bool,
    pub end: Option<End>,
}

#[derive(Clone, Copy)]
pub struct Record {
    pub solution: Solution,
    pub rows: u32,
    pub cols: u32,
}

/// Lines count from the segment's start.
pub enum Event {
    Title { line: u64 },
    Count { cases: u64, line: u64 },
    Fault(Box<Fault>),
    Unopened(io::Error),
}

impl Harvest {
    pub fn clear(&mut self) {
        self.records.clear();
        self.events.clear();
        self.paths.clear();
        self.boards.clear();
        self.timings.clear();
        (self.lines, self.bytes, self.raw_bytes, self.end) = (0, 0, 0, None);
    }

    pub fn push_event(&mut self, event: Event) {
        self.events.push((self.records.len(), event));
    }

    /// About how many bytes it holds.
    pub fn weight(&self) -> usize {
        let boards: usize = self.boards.iter().map(|board| board.rows() * board.cols()).sum();
        let events = self.events.len() * size_of::<Fault>();
        size_of::<Self>() + size_of_val(&self.records[..]) + size_of_val(&self.paths[..]) + events + boards
    }
}
