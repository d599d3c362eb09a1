//! Where a run's answers, faults and remarks go.

use std::io;

use super::answer::{Answer, Record, RecordAnswers};
use super::options::ResumePoint;
use crate::input::{Count, InputError, InputRemark, Place};

/// Spells answers out, on any worker.
pub trait Formatter: Sync {
    fn format(&self, answers: &mut RecordAnswers<'_>, text: &mut Vec<u8>);
}

/// Takes what a run produces, in input order, on one thread at a time.
pub trait Sink: Send {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()>;

    /// A sink that has a formatter is given its [`text`](Self::text) in place of the answers.
    fn formatter(&self) -> Option<Box<dyn Formatter>> {
        None
    }

    fn text(&mut self, _text: &[u8]) -> io::Result<()> {
        Ok(())
    }

    /// Every sink is shown the records of consecutive cases, whether it takes them as answers or as text.
    fn records(&mut self, _first_case: u64, _records: &[Record]) {}

    /// A fault that the run goes on after. If it `replaces` an answer, this is that case.
    fn fault(&mut self, _error: &InputError, _replaces: Option<Place>) -> io::Result<()> {
        Ok(())
    }

    /// A source has ended, with this count of its cases and lines.
    fn end_source(&mut self, _source: usize, _count: &Count) -> io::Result<()> {
        Ok(())
    }

    /// It has been given all that comes before this position.
    fn reach(&mut self, _position: &ResumePoint) -> io::Result<()> {
        Ok(())
    }

    fn remark(&mut self, _remark: &InputRemark) {}

    /// So many more bytes of the sources are done.
    fn advance(&mut self, _bytes: u64) {}

    /// Someone may be waiting for the answers so far.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<F: FnMut(&Answer<'_>) -> io::Result<()> + Send> Sink for F {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        self(answer)
    }
}
