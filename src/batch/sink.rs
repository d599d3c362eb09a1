//! The traits through which a run outputs its answers, errors and remarks.
//!
//! A source is one input file or stream. A `Record` is the compact form of one answer.

use std::io;

use super::answer::{Answer, Record, RecordAnswers};
use super::options::ResumePoint;
use crate::input::{Count, InputError, InputRemark, Place};

/// Formats answers as text. Several worker threads may call it at the same time.
pub trait Formatter: Sync {
    fn format(&self, answers: &mut RecordAnswers<'_>, text: &mut Vec<u8>);
}

/// Receives the output of a run. Its methods are called in input order, by one thread at a time.
pub trait Sink: Send {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()>;

    /// Returns the sink's formatter, if any. A sink with a formatter receives formatted output through
    /// [`text`](Self::text), and its `answer` method is not called.
    fn formatter(&self) -> Option<Box<dyn Formatter>> {
        None
    }

    fn text(&mut self, _text: &[u8]) -> io::Result<()> {
        Ok(())
    }

    /// Receives the raw records of consecutive cases. It is called on every sink, with or without a
    /// formatter.
    fn records(&mut self, _first_case: u64, _records: &[Record]) {}

    /// Receives an input error after which the run continues. If the error is reported instead of a case's
    /// answer, `replaces` identifies that case.
    fn fault(&mut self, _error: &InputError, _replaces: Option<Place>) -> io::Result<()> {
        Ok(())
    }

    /// Called at the end of each source. `count` has the totals of cases and lines at that point.
    fn end_source(&mut self, _source: usize, _count: &Count) -> io::Result<()> {
        Ok(())
    }

    /// Called when the sink has received all output before `position`, so that a later run could resume
    /// there.
    fn reach(&mut self, _position: &ResumePoint) -> io::Result<()> {
        Ok(())
    }

    fn remark(&mut self, _remark: &InputRemark) {}

    /// Reports progress: another `bytes` bytes of the sources have been processed.
    fn advance(&mut self, _bytes: u64) {}

    /// Flushes buffered output. It is called when a consumer may be waiting for the answers so far.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<F: FnMut(&Answer<'_>) -> io::Result<()> + Send> Sink for F {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        self(answer)
    }
}
