//! The cases of one segment, each of them checked.
//!
//! The cells are checked by whoever takes the case, since an engine does that as it loads them at no further
//! cost. Only a case that is refused is read again, to say what is wrong with it.

use gridrush_engines::{Grid, Problem};

use super::declined::Declined;
use super::reader::{Clean, Item, RawCase, Reader};
use super::segment::Segment;
use crate::input::end::UnitEnd;
use crate::input::errors::{Cause, Fault, Resemblance};

/// A mapped file's pages are given back this often while one segment goes on and on.
const RELEASE_EVERY: usize = 16 << 20;

#[derive(Clone, Copy)]
pub struct ReadOptions {
    /// Every case is held to this problem's rules, if there is one.
    pub problem: Option<Problem>,
    /// The engine that checks the cells, for the message when it is a specialist and declines.
    pub engine: &'static str,
}

pub enum Found<T> {
    /// A valid case, and what its taker has made of it.
    Case(T),
    Event(Event),
}

/// Anything but a valid case. Lines count from the segment's start.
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
    /// Something that is worth saying once in a run.
    Remark(&'static str),
    /// Why the source may be incomplete.
    Warning(&'static str),
}

pub struct Cases<'a> {
    segment: &'a Segment,
    reader: Reader<'a>,
    options: ReadOptions,
    /// Room for the rows of a case that is not clean, without their padding.
    tidied: &'a mut Vec<u8>,
    /// A header promised rows up to here that did not turn out to be its own. Until then cases are read line
    /// by line, or a file of false headers would be looked through once for each of them.
    doubtful_until: usize,
    start: usize,
    released: usize,
    has_fault: bool,
}

impl<'a> Cases<'a> {
    /// `buffer` is the one that the feed has filled.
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

    /// The next case or event. `take` is given each board of the right shape, and may be given it twice if it refuses.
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

    /// Other segments need to know only of doubts that reach into them.
    fn doubt(&mut self, until: usize) {
        self.doubtful_until =
            if self.reader.is_beyond(until) { self.segment.share_doubt(until) } else { until };
    }

    /// Reads line by line. `take` is given the next case and room for its rows, and fails with `None` if their shape is wrong.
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

    /// Lets go of the text, wherever reading has stopped.
    pub fn finish(self) -> UnitEnd {
        let reached = self.reader.offset();
        self.segment.finish(self.start..reached, self.reader.lines_passed(), self.has_fault)
    }
}
