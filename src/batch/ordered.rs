//! Receives the workers' results in input order, numbers their cases, and passes them to the sink.
//!
//! The sink is the `Sink` that receives the run's output. A source is one input file or stream.

use std::time::{Duration, Instant};

use super::answer::RecordAnswers;
use super::options::{Options, ResumePoint};
use super::result::UnitResult;
use super::sink::Sink;
use super::summary::Summary;
use crate::Error;
use crate::input::{Notice, Numbering, UnitEnd};

/// The sink is flushed at the end of a unit of work if this much time has passed since the last flush.
const FLUSH_EVERY: Duration = Duration::from_millis(100);

pub struct OrderedOutput<'a, S> {
    numbering: Numbering,
    options: &'a Options,
    sink: &'a mut S,
    summary: Summary,
    /// The number of bytes of the current source's text whose results have been passed to the sink.
    offset: u64,
    flushed_at: Instant,
    /// Whether any source is a pipe. If so, the sink is flushed after each source, so that answers are not
    /// held back while the run waits for the pipe.
    has_pipe: bool,
}

impl<'a, S: Sink> OrderedOutput<'a, S> {
    pub fn new(numbering: Numbering, options: &'a Options, sink: &'a mut S, has_pipe: bool) -> Self {
        let ResumePoint { offset, faults, .. } = options.start;
        Self {
            numbering,
            options,
            sink,
            summary: Summary { faults, ..Summary::default() },
            offset,
            flushed_at: Instant::now(),
            has_pipe,
        }
    }

    /// Returns the totals so far. After a resume, `cases` counts only this run's cases, but `faults` also
    /// includes the errors of the earlier run.
    pub fn summary(&self) -> Summary {
        Summary { cases: self.numbering.count.cases - self.options.start.count.cases, ..self.summary }
    }

    /// Passes the contents of `result` to the sink, and clears `result`. `result` may cover only part of a
    /// unit of work.
    pub fn write(&mut self, result: &mut UnitResult) -> Result<(), Error> {
        if let Some(error) = result.failure.take() {
            return Err(error);
        }
        let mut answers = RecordAnswers::new(&result.records, &result.paths, &result.details);
        let mut answered = 0;
        let mut written = 0;
        let mut cuts = result.cuts.iter();
        let events = result.events.drain(..).map(|(position, event)| (position, Some(event)));
        for (position, event) in events.chain([(result.records.len(), None)]) {
            let first = self.numbering.add_cases(result.source, (position - answered) as u64);
            self.sink.records(first.case, &result.records[answered..position]);
            if let Some(&cut) = cuts.next() {
                self.sink.text(&result.text[written..cut]).map_err(Error::Output)?;
                written = cut;
            } else {
                answers
                    .up_to(first, answered..position)
                    .try_for_each(|answer| self.sink.answer(&answer))
                    .map_err(Error::Output)?;
            }
            answered = position;
            if let Some(event) = event {
                self.numbering.add_event(result.source, event);
            }
            self.report_notices()?;
        }
        self.summary.cells += result.cells;
        self.summary.finished_by += result.finished_by;
        let end = result.end.take();
        result.clear();
        end.map_or(Ok(()), |end| self.end_unit(result.source, end))
    }

    fn end_unit(&mut self, source: usize, end: UnitEnd) -> Result<(), Error> {
        let UnitEnd { bytes, raw_bytes, is_awaited, is_resumable, .. } = end;
        let ends_source = end.source_end.is_some();
        self.summary.bytes += bytes;
        self.offset = if ends_source { 0 } else { self.offset + bytes };
        self.sink.advance(raw_bytes);
        self.numbering.end_unit(source, end);
        self.report_notices()?;
        if ends_source {
            self.sink.end_source(source, &self.numbering.ended).map_err(Error::Output)?;
        }
        if ends_source || is_resumable {
            let position = ResumePoint {
                source: source + usize::from(ends_source),
                offset: self.offset,
                count: self.numbering.count,
                faults: self.summary.faults,
            };
            self.sink.reach(&position).map_err(Error::Output)?;
        }
        if is_awaited || (ends_source && self.has_pipe) || self.flushed_at.elapsed() >= FLUSH_EVERY {
            self.flushed_at = Instant::now();
            self.sink.flush().map_err(Error::Output)?;
        }
        Ok(())
    }

    fn report_notices(&mut self) -> Result<(), Error> {
        while let Some(notice) = self.numbering.next_notice() {
            match notice {
                Notice::Remark(remark) => self.sink.remark(&remark),
                Notice::Fault { error, is_fatal, .. } if is_fatal || !self.options.keep_going => {
                    return Err(Error::Input(error.into()));
                }
                Notice::Fault { error, replaces, .. } => {
                    self.summary.faults += 1;
                    self.sink.fault(&error, replaces).map_err(Error::Output)?;
                }
            }
        }
        Ok(())
    }
}
