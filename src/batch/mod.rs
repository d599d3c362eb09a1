//! Solves datasets on a pool of workers, and hands the answers over in input order.
//!
//! Each worker takes a unit of work from the feed, and turns it into a [`UnitResult`](result::UnitResult). Once all
//! earlier units are solved, its cases' numbers are known, and a worker spells it out with the sink's [`Formatter`].
//! Whoever finishes the oldest result passes it through the [`OrderedOutput`](ordered::OrderedOutput) to the [`Sink`].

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

/// Solves the sources as one dataset.
pub fn run(mut sources: Vec<Source>, options: &Options, sink: &mut impl Sink) -> Result<Summary, Error> {
    const SMALLEST_RANGE: u64 = 16 << 10;
    const LARGEST_RANGE: u64 = 512 << 10;
    /// So that workers finish together even when some ranges cost far more than others.
    const RANGES_PER_WORKER: u64 = 128;

    let names = sources.iter().map(|source| source.name.clone()).collect();
    let numbering = Numbering::new(names, options.partial, options.start.count);
    sources.drain(..options.start.source.min(sources.len()));
    let length = total_length(&sources)?;
    let threads = match (options.threads, length) {
        (Some(threads), _) => {
            check_threads(threads.get()).map_err(|why| Error::Threads(io::Error::other(why)))?
        }
        // One range is done before a second thread has started.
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

/// The sources' size in bytes, if all are files. Fails on any that is missing, before work is spent.
fn total_length(sources: &[Source]) -> Result<Option<u64>, Error> {
    sources.iter().try_fold(Some(0), |total, input| {
        let length = input.length().map_err(|source| Error::Open { file: input.name.clone(), source })?;
        Ok(total.zip(length).map(|(total, length)| total + length))
    })
}
