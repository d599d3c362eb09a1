//! Takes the workers' results in input order, numbers them, and feeds the sink.

use std::time::{Duration, Instant};

use super::result::SegmentResult;
use super::{Answers, Options, Sink, Summary};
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
        let mut answers = Answers::new(&result.records, &result.paths);
        let (mut answered, mut written, mut cuts) = (0, 0, result.cuts.iter());
        let events = result.events.drain(..).map(|(position, event)| (position, Some(event)));
        for (position, event) in events.chain([(result.records.len(), None)]) {
            let first_case = self.numbering.add_cases((position - answered) as u64);
            if let Some(&cut) = cuts.next() {
                self.sink.text(&result.text[written..cut]).map_err(Error::Output)?;
                written = cut;
            } else {
                for (index, answer) in (answered..).zip(answers.up_to(first_case, answered..position)) {
                    self.sink.answer(&answer).map_err(Error::Output)?;
                    result.timings.get(index).inspect(|&&timing| self.sink.timing(timing));
                }
            }
            answered = position;
            let notice = event.and_then(|event| self.numbering.add_event(result.source, event));
            self.report(notice)?;
        }
        self.summary.cells += result.cells;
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
