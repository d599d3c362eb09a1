//! Iterates over the cases of one segment, and reports an error for each invalid case.
//!
//! The caller's callback validates the cells, because an engine can do so at no extra cost while it loads
//! them. If the callback rejects a case, the case is read again to find out what is wrong.
//!
//! A segment is a run of whole cases that one worker reads. A case's header is its `rows cols` line. The fast
//! path borrows a case's rows from the text, and the slow path reads them line by line.

use gridrush_engines::{Grid, Problem};

use super::declined::Declined;
use super::reader::{Clean, Item, RawCase, Reader};
use super::segment::Segment;
use crate::input::end::UnitEnd;
use crate::input::errors::{Cause, Fault, Resemblance};

/// Within one long segment, the slow path releases the pages of a memory-mapped file each time the reader has
/// advanced by this many bytes.
const RELEASE_EVERY: usize = 16 << 20;

#[derive(Clone, Copy)]
pub struct ReadOptions {
    /// If set, every case is validated against this problem's rules.
    pub problem: Option<Problem>,
    /// The name of the engine that checks the cells. It appears in the error message if the engine supports
    /// only some boards and rejects a valid case.
    pub engine: &'static str,
}

pub enum Found<T> {
    /// A valid case, with the value that the callback returned for it.
    Case(T),
    Event(Event),
}

/// Anything that a segment yields other than a valid case. Line numbers are relative to the start of the
/// segment.
pub enum Event {
    Title {
        line: u64,
        resembles: Option<Resemblance>,
    },
    Count {
        cases: u64,
        line: u64,
    },
    Fault(Box<Fault>),
    /// A note for the user. Only the first remark of a run is shown.
    Remark(&'static str),
    /// A warning that explains why the source may be incomplete.
    Warning(&'static str),
}

pub struct Cases<'a> {
    segment: &'a Segment,
    reader: Reader<'a>,
    options: ReadOptions,
    /// A buffer for the rows of a case that cannot be used in place. They are copied here without their
    /// padding.
    tidied: &'a mut Vec<u8>,
    /// Cases before this offset are read line by line, because the fast path already failed on a header whose
    /// declared rows would extend to here. Without this limit, a file full of bad headers would be rescanned
    /// once per header.
    doubtful_until: usize,
    start: usize,
    released: usize,
    has_fault: bool,
}

impl<'a> Cases<'a> {
    /// Creates an iterator over the cases of `segment`. `buffer` must be the text buffer that the feed filled
    /// for it.
    pub fn new(
        segment: &'a Segment,
        buffer: &'a [u8],
        tidied: &'a mut Vec<u8>,
        options: ReadOptions,
    ) -> Self {
        let reader = segment.reader(buffer);
        let start = reader.offset();
        let doubtful_until = segment.share_doubt(0);
        Self { segment, reader, options, tidied, doubtful_until, start, released: start, has_fault: false }
    }

    /// Returns the next case or event. Calls `take` on each board whose rows match its header. If `take`
    /// rejects a board, it may be called a second time for the same case.
    #[inline(always)]
    pub fn next<T>(&mut self, mut take: impl FnMut(Grid<'_>) -> Result<T, Declined>) -> Option<Found<T>> {
        if self.reader.offset() >= self.doubtful_until {
            let looked_to = match self.reader.clean_case() {
                Clean::Case(grid, after) => match take(grid) {
                    Ok(taken) => {
                        self.reader = after;
                        return Some(Found::Case(taken));
                    }
                    Err(Declined::Refused(_)) => after.offset(),
                    Err(shortage @ Declined::NoMemory(_)) => {
                        return self.next_carefully(|_, _| Err(Some(shortage)));
                    }
                },
                Clean::No { looked_to } => looked_to,
            };
            self.doubt(looked_to);
        }
        self.next_carefully(|case, tidied| {
            let grid = case.tidy(tidied).map_err(Declined::NoMemory)?.ok_or(None)?;
            Ok(take(grid)?)
        })
    }

    /// Disables the fast path up to offset `until`. If `until` is past the end of this segment, the workers
    /// that read the file's other segments are told to do the same.
    fn doubt(&mut self, until: usize) {
        self.doubtful_until =
            if self.reader.is_beyond(until) { self.segment.share_doubt(until) } else { until };
    }

    /// The slow path of `next`, which reads line by line. Calls `take` with the next case and a buffer for
    /// its rows. `take` returns `Err(None)` if the rows do not match the header.
    #[inline(never)]
    fn next_carefully<T>(
        &mut self,
        take: impl FnOnce(RawCase<'_>, &mut Vec<u8>) -> Result<T, Option<Declined>>,
    ) -> Option<Found<T>> {
        let event = loop {
            if self.reader.offset() > self.released + RELEASE_EVERY {
                self.segment.release_up_to(self.reader.offset());
                self.released = self.reader.offset();
            }
            match self.reader.next()? {
                Item::Skipped => {}
                Item::Title { line, resembles } => break Event::Title { line, resembles },
                Item::Count { cases, line } => break Event::Count { cases, line },
                Item::Stray(fault) => break Event::Fault(fault.into()),
                Item::Case(case) => match take(case, self.tidied) {
                    Ok(taken) => return Some(Found::Case(taken)),
                    Err(declined) => break Event::Fault(self.explain(case, declined).into()),
                },
            }
        };
        self.has_fault |= matches!(event, Event::Fault(_));
        Some(Found::Event(event))
    }

    fn explain(&self, case: RawCase<'_>, declined: Option<Declined>) -> Fault {
        case.diagnose(self.options.problem).unwrap_or_else(|| {
            case.fault_at_header(
                declined.map_or(Cause::Changed, |declined| declined.cause(self.options.engine)),
            )
        })
    }

    /// Ends reading at the current position, releases the text that was read, and returns the segment's
    /// `UnitEnd`.
    pub fn finish(self) -> UnitEnd {
        let reached = self.reader.offset();
        self.segment.finish(self.start..reached, self.reader.lines_passed(), self.has_fault)
    }
}
