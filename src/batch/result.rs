//! What a worker makes of one segment. Results are emptied and used again, so a warm run allocates nothing.

use std::io;

use gridrush_engines::{Cell, Problem};

use super::Timing;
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
        (self.end, self.unopened) = (None, None);
    }

    /// About how many bytes it holds.
    pub fn weight(&self) -> usize {
        let events = self.events.len() * EVENT_BYTES;
        size_of::<Self>() + size_of_val(&self.records[..]) + size_of_val(&self.paths[..]) + events
    }
}
