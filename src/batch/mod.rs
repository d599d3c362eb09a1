//! Solves datasets on a pool of workers, and hands the answers over in input order.
//!
//! Each worker takes a segment from the feed, turns it into a [`Harvest`](harvest::Harvest) with its own
//! scratch, and delivers that. Whoever delivers the oldest outstanding harvest passes it through the
//! [`Ledger`](ledger::Ledger), which numbers cases and lines, to the [`Sink`].

#[cfg(feature = "cli")]
pub mod format;
mod harvest;
mod ledger;
mod pool;
#[cfg(feature = "cli")]
pub mod shard;
mod worker;

use std::io;
use std::num::NonZeroUsize;
use std::time::Duration;

pub use ledger::{Promise, Seam};

use crate::grid::{Board, Cell};
use crate::input::{Feed, InputError, Io, Source};
use crate::solver::{Problem, Variant};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// All cores if `None`.
    pub threads: Option<NonZeroUsize>,
    pub variant: Variant,
    pub io: Option<Io>,
    /// Recognised from each case's cells if `None`.
    pub problem: Option<Problem>,
    pub paths: bool,
    /// Hand faults to the sink and go on, where the first would end the run.
    pub keep_going: bool,
    /// Give each answer a copy of its board.
    pub boards: bool,
    /// Give each answer its timing, and fill in [`Summary::busy`]. This slows small cases down.
    pub timings: bool,
    /// The source is one range of a file, so count lines at its ends are left to [`Summary::seam`].
    pub partial: bool,
    /// How many bytes of a mapped file a worker takes at once; chosen from the file's size if `None`.
    pub range_size: Option<NonZeroUsize>,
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
    /// The fewest moves, or `None` if there is no way.
    pub moves: Option<u32>,
    /// One shortest path of `moves + 1` cells, start first, if paths were asked for and there is a way.
    pub path: Option<&'a [Cell]>,
    pub(crate) board: Option<&'a Board>,
    pub(crate) timing: Option<Timing>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    /// Checking the cells and building the engine's board. For a mapped file this is also where its pages
    /// are first read.
    pub parse: Duration,
    pub search: Duration,
}

/// Takes what a run produces, in input order, on one thread at a time.
pub trait Sink: Send {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()>;

    /// A fault that the run goes on after. If it `replaces` an answer, this is that case's number.
    fn fault(&mut self, _error: &InputError, _replaces: Option<u64>) -> io::Result<()> {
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

#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// With the faulty ones.
    pub cases: u64,
    pub faults: u64,
    pub cells: u64,
    /// Of text, after any unpacking.
    pub bytes: u64,
    pub threads: usize,
    /// The workers' time in all, without waiting for each other. What the answers' timings leave of it
    /// went to reading, splitting and writing.
    pub busy: Duration,
    /// The part of `busy` that only one worker can do at a time: cutting segments and ordering answers.
    pub serial: Duration,
    pub seam: Seam,
}

/// Why a run or a case failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The dataset or the board is malformed, or broke off.
    #[error(transparent)]
    Input(Box<InputError>),
    /// The dataset cannot be opened.
    #[error("cannot read {file}")]
    #[non_exhaustive]
    Open {
        /// The dataset's name.
        file: String,
        /// What the system said.
        source: io::Error,
    },
    /// Whatever takes the answers failed.
    #[error("cannot write the answers")]
    Output(#[source] io::Error),
    /// The worker threads cannot be started.
    #[error("cannot start the worker threads")]
    Threads(#[source] io::Error),
}

/// Solves the sources as one dataset.
pub fn run(sources: Vec<Source>, options: &Options, sink: &mut impl Sink) -> Result<Summary, Error> {
    const SMALLEST_RANGE: u64 = 16 << 10;
    const LARGEST_RANGE: u64 = 512 << 10;
    /// So that workers finish together even when some ranges cost far more than others.
    const RANGES_PER_WORKER: u64 = 128;

    let length = total_length(&sources)?;
    let threads = match (options.threads, length) {
        (Some(threads), _) => threads.get(),
        // One range is done before a second thread has started.
        (None, Some(..SMALLEST_RANGE)) => 1,
        (None, _) => std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
    };
    let share = length.map_or(LARGEST_RANGE, |length| length / threads as u64 / RANGES_PER_WORKER);
    let range_size =
        options.range_size.map_or(share.clamp(SMALLEST_RANGE, LARGEST_RANGE) as usize, NonZeroUsize::get);
    let names = sources.iter().map(|source| source.name.clone()).collect();
    let ledger = ledger::Ledger::new(names, options, sink);
    pool::run(Feed::new(sources, options.io, range_size), ledger, options, threads)
}

/// The sources' size in bytes, if all are files. Fails on any that is missing, before work is spent.
pub fn total_length(sources: &[Source]) -> Result<Option<u64>, Error> {
    sources.iter().try_fold(Some(0), |total, input| {
        let length = input.length().map_err(|source| Error::Open { file: input.name.clone(), source })?;
        Ok(total.zip(length).map(|(total, length)| total + length))
    })
}
