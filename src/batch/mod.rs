//! Solves datasets on a pool of worker threads, and delivers the answers in input order.
//!
//! Each worker takes a unit of work (a run of cases) from the `Feed` and solves it, which produces a
//! [`UnitResult`](result::UnitResult). The unit's case numbers are known once all earlier units are solved. A
//! worker then formats the result with the sink's [`Formatter`]. One worker at a time, not necessarily the
//! same one, passes the results, in input order, through the [`OrderedOutput`](ordered::OrderedOutput) to the
//! [`Sink`].

mod answer;
mod boards;
mod in_order;
mod lock;
mod options;
mod ordered;
mod pool;
mod queries;
mod result;
mod room;
mod shared_scratch;
mod sink;
mod summary;
#[cfg(test)]
mod tests;
mod worker;

use std::io;
use std::num::NonZeroUsize;

pub use answer::{Answer, CaseTimes, Details, Record, RecordAnswers};
pub use options::{Options, ResumePoint, check_threads};
pub use sink::{Formatter, Sink};
pub use summary::{Summary, Workers};

use crate::Error;
use crate::input::{Feed, Numbering, OpenOptions, Source};

/// Solves all `sources` as one dataset, and sends the answers to `sink`.
pub fn run(mut sources: Vec<Source>, options: &Options, sink: &mut impl Sink) -> Result<Summary, Error> {
    const SMALLEST_RANGE: u64 = 16 << 10;
    const LARGEST_RANGE: u64 = 512 << 10;
    /// The input is split into this many byte ranges per worker, as far as the two size limits above allow,
    /// so that the workers finish together even if some ranges are far slower to solve.
    const RANGES_PER_WORKER: u64 = 128;

    let names = sources.iter().map(|source| source.name.clone()).collect();
    let numbering = Numbering::new(names, options.partial, options.start.count);
    sources.drain(..options.start.source.min(sources.len()));
    let length = total_length(&sources)?;
    let threads = match (options.threads, length) {
        (Some(threads), _) => {
            check_threads(threads.get()).map_err(|why| Error::Threads(io::Error::other(why)))?
        }
        // Use one thread for an input this small, because it is solved before a second thread could start.
        (None, Some(..SMALLEST_RANGE)) if !sources.iter().any(Source::may_hold_scenarios) => 1,
        (None, _) => options::cores(),
    };
    let share = length.map_or(LARGEST_RANGE, |length| length / threads as u64 / RANGES_PER_WORKER);
    let range_size =
        options.range_size.map_or(share.clamp(SMALLEST_RANGE, LARGEST_RANGE) as usize, NonZeroUsize::get);
    let formatter = sink.formatter();
    let output = ordered::OrderedOutput::new(numbering, options, sink, length.is_none());
    let Options { io, memory, problem, start, .. } = *options;
    let feed =
        Feed::new(sources, OpenOptions { io, memory, problem }, range_size).numbered_from(start.source);
    pool::run(feed, formatter.as_deref(), output, options, threads)
}

/// Returns the total size of the sources in bytes, or `None` if one has an unknown size, such as a pipe.
/// Fails if a file is missing, so that the error is reported before any solving starts.
fn total_length(sources: &[Source]) -> Result<Option<u64>, Error> {
    sources.iter().try_fold(Some(0), |total, input| {
        let length = input.length().map_err(|source| Error::Open { file: input.name.clone(), source })?;
        Ok(total.zip(length).map(|(total, length)| total + length))
    })
}
