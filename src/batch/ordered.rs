//! Takes the workers' results in input order, numbers them, and feeds the sink.

use std::ops::Range;
use std::time::{Duration, Instant};

use gridrush_engines::Cell;

use super::result::{Record, SegmentResult};
use super::{Answer, Options, Sink, Summary};
use crate::Error;
use crate::input::{Notice, Numbering};

/// Answers from a mapped file are flushed about this often.
const FLUSH_EVERY: Duration = Duration::from_millis(100);

pub struct OrderedOutput<'a, S> {
    numbering: Numbering,
    options: &'a Options,
    sink: &'a mut S,
    summary: Summary,
    flushed_at: Instant,
}

impl<'a, S: Sink> OrderedOutput<'a, S> {
    pub fn new(numbering: Numbering, options: &'a Options, sink: &'a mut S) -> Self {
        Self { numbering, options, sink, summary: Summary::default(), flushed_at: Instant::now() }
    }

    pub fn summary(&self) -> Summary {
        Summary {
            cases: self.numbering.cases,
            #[cfg(feature = "cli")]
            boundary: self.numbering.boundary,
            ..self.summary
        }
    }

    /// Passes a result on, and leaves it empty. It may be only the first part of its segment's.
    pub fn write(&mut self, result: &mut SegmentResult) -> Result<(), Error> {
        if let Some(error) = result.unopened.take() {
            return Err(self.numbering.unopened(result.source, error));
        }
        let mut events = std::mem::take(&mut result.events);
        let (mut answered, mut paths) = (0, &result.paths[..]);
        for (position, event) in events.drain(..) {
            self.answers(result, answered..position, &mut paths)?;
            answered = position;
            let notice = self.numbering.add_event(result.source, event);
            self.report(notice)?;
        }
        self.answers(result, answered..result.records.len(), &mut paths)?;
        result.events = events;
        let end = result.end.take();
        result.clear();

        let Some(end) = end else { return Ok(()) };
        self.summary.bytes += end.bytes;
        self.sink.advance(end.raw_bytes);
        let is_awaited = end.is_streamed || end.ends_source();
        let notice = self.numbering.end_segment(result.source, end)?;
        self.report(notice)?;
        if is_awaited || self.flushed_at.elapsed() >= FLUSH_EVERY {
            self.flushed_at = Instant::now();
            self.sink.flush().map_err(Error::Output)?;
        }
        Ok(())
    }

    fn answers(
        &mut self,
        result: &SegmentResult,
        range: Range<usize>,
        paths: &mut &[Cell],
    ) -> Result<(), Error> {
        let first_case = self.numbering.add_cases(range.len() as u64);
        for (case, index) in (first_case..).zip(range) {
            let Record { problem, moves, rows, cols } = result.records[index];
            let (rows, cols) = (rows as usize, cols as usize);
            let path =
                moves.filter(|_| self.options.paths).and_then(|moves| paths.split_off(..=moves as usize));
            self.summary.cells += (rows * cols) as u64;
            self.sink.answer(&Answer { case, problem, rows, cols, moves, path }).map_err(Error::Output)?;
            result.timings.get(index).inspect(|&&timing| self.sink.timing(timing));
        }
        Ok(())
    }

    fn report(&mut self, notice: Option<Notice>) -> Result<(), Error> {
        match notice {
            None => {}
            Some(Notice::Note(note)) => self.sink.note(&note),
            Some(Notice::Fault { error, .. }) if !self.options.keep_going => {
                return Err(Error::Input(error.into()));
            }
            Some(Notice::Fault { error, replaces }) => {
                self.summary.faults += 1;
                self.sink.fault(&error, replaces).map_err(Error::Output)?;
            }
        }
        Ok(())
    }
}
