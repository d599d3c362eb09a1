//! Solves datasets on a pool of workers, and hands the answers over in input order.
//!
//! Each worker takes a segment from the feed, and turns it into a [`SegmentResult`](result::SegmentResult). Once all
//! earlier segments are solved, its cases' numbers are known, and a worker spells it out with the sink's [`Formatter`].
//! Whoever finishes the oldest result passes it through the [`OrderedOutput`](ordered::OrderedOutput) to the [`Sink`].

#[cfg(feature = "cli")]
pub mod fields;
#[cfg(feature = "cli")]
pub mod format;
#[cfg(feature = "cli")]
mod identity;
mod in_order;
mod ordered;
mod pool;
mod result;
#[cfg(feature = "cli")]
pub mod resume;
mod scenarios;
#[cfg(feature = "cli")]
pub mod shard;
mod shared_scratch;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod text;
mod worker;

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use gridrush_engines::{Cell, Problem, Variant};

pub use result::Answers;

use crate::Error;
use crate::input::{Count, Feed, InputError, Io, Numbering, OpenOptions, Place, Source};

/// A run may have this many threads on any machine, and this many for each core of a large one.
const THREADS_ANYWHERE: usize = 512;
const THREADS_PER_CORE: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Without a number, there is a worker for each core.
    pub threads: Option<NonZeroUsize>,
    /// The bytes of scratch that the workers share. Without a number, it is half of what the process may use.
    pub memory: Option<usize>,
    pub variant: Variant,
    pub io: Option<Io>,
    /// Without a problem, each case's is recognised from its cells.
    pub problem: Option<Problem>,
    pub paths: bool,
    /// Hand faults to the sink and go on, where the first would end the run.
    pub keep_going: bool,
    /// Fill in each answer's [`Details::timing`], and its [`Details::ends`]. Both slow small cases down.
    pub timings: bool,
    pub ends: bool,
    /// Where an earlier run has stopped. The sources before that are skipped, and the next must start there.
    pub start: Position,
    /// The sources may be ranges of files, so the count lines at their ends are left to the caller.
    pub partial: bool,
    /// Once this is set, no more segments are taken.
    pub stop: Option<Arc<AtomicBool>>,
    /// How many bytes of a mapped file a worker takes at once. Without a number, it follows the file's size.
    pub range_size: Option<NonZeroUsize>,
    /// No new segment is taken while streamed text and waiting results weigh more than this. Without a number, it
    /// follows the threads.
    pub most_in_flight: Option<usize>,
}

/// The answer to one case.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// The case's number in the dataset, from 1.
    pub case: u64,
    /// The problem that it poses.
    pub problem: Problem,
    /// The board's height.
    pub rows: usize,
    /// The board's width.
    pub cols: usize,
    /// The fewest moves, or `None` if there is no path.
    pub moves: Option<u32>,
    /// One shortest path of `moves + 1` cells, start first, if paths were asked for and there is one.
    pub path: Option<&'a [Cell]>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line reports this"))]
    pub(crate) place: Place,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line reports this"))]
    pub(crate) details: Option<&'a Details>,
}

/// What is found out about a case only on request.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line reports this"))]
pub struct Details {
    /// The start and the goal. Of several goals it is the one that a shortest path reaches, if any does.
    pub ends: [Option<Cell>; 2],
    pub timing: Timing,
}

/// How far a run has come, at a place where another could go on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Position {
    /// The source that is next, and the offset in its unpacked text.
    pub source: usize,
    pub offset: u64,
    pub count: Count,
    pub faults: u64,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line reports this"))]
pub struct Timing {
    /// The time for checking the cells and building the engine's board. For a mapped file this is also where its pages
    /// are first read.
    pub parse: Duration,
    pub search: Duration,
}

/// Spells answers out, on any worker.
pub trait Formatter: Sync {
    fn format(&self, answers: &mut Answers<'_>, text: &mut Vec<u8>);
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

    /// A fault that the run goes on after. If it `replaces` an answer, this is that case.
    fn fault(&mut self, _error: &InputError, _replaces: Option<Place>) -> io::Result<()> {
        Ok(())
    }

    /// A source has ended, with this count of its cases and lines.
    fn end_source(&mut self, _source: usize, _count: &Count) -> io::Result<()> {
        Ok(())
    }

    /// It has been given all that comes before this position.
    fn reach(&mut self, _position: &Position) -> io::Result<()> {
        Ok(())
    }

    fn note(&mut self, _note: &str) {}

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

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The number of cases, broken ones included.
    pub cases: u64,
    pub faults: u64,
    pub cells: u64,
    /// The bytes of text, after any unpacking.
    pub bytes: u64,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line reports this"))]
    pub workers: Workers,
}

/// How the workers have spent their time, summed over all of them.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line reports this"))]
pub struct Workers {
    pub threads: usize,
    /// The time in which they have not waited for work or memory.
    pub busy: Duration,
    /// The part of `busy` that only one worker can do at a time: cutting segments and writing answers.
    pub serial: Duration,
    pub memory_wait: Duration,
}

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
        (None, _) => cores(),
    };
    let share = length.map_or(LARGEST_RANGE, |length| length / threads as u64 / RANGES_PER_WORKER);
    let range_size =
        options.range_size.map_or(share.clamp(SMALLEST_RANGE, LARGEST_RANGE) as usize, NonZeroUsize::get);
    let formatter = sink.formatter();
    let output = ordered::OrderedOutput::new(numbering, options, sink, length.is_none());
    let Options { io, memory, problem, start, .. } = *options;
    let feed =
        Feed::new(sources, OpenOptions { io, memory, problem }, range_size).numbered_from(start.source);
    pool::run(feed, (formatter.as_deref(), output), options, threads)
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Refuses a number of threads that would take longer to start and stop than any work that they could share.
pub fn check_threads(threads: usize) -> Result<usize, String> {
    match threads {
        0 => Err("there must be a thread".into()),
        1..=THREADS_ANYWHERE => Ok(threads),
        _ => {
            let most = THREADS_ANYWHERE.max(THREADS_PER_CORE * cores());
            (threads <= most)
                .then_some(threads)
                .ok_or(format!("{most} threads are the most for this machine"))
        }
    }
}

/// The sources' size in bytes, if all are files. Fails on any that is missing, before work is spent.
pub fn total_length(sources: &[Source]) -> Result<Option<u64>, Error> {
    sources.iter().try_fold(Some(0), |total, input| {
        let length = input.length().map_err(|source| Error::Open { file: input.name.clone(), source })?;
        Ok(total.zip(length).map(|(total, length)| total + length))
    })
}
