//! The options of a batch run.
//!
//! A source is one input file or stream. A unit is the part of the input that one worker takes at a time. The
//! sink is the `Sink` that receives the run's output.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use gridrush_engines::{Layout, Problem, TEXTBOOK, Variant};

use crate::input::{Count, Io};

/// The maximum thread count is `THREADS_ANYWHERE`, or `THREADS_PER_CORE` for each core if that is more.
const THREADS_ANYWHERE: usize = 512;
const THREADS_PER_CORE: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The number of worker threads. The default is one per core, or just one for less than 16 KiB of cases.
    pub threads: Option<NonZeroUsize>,
    /// The budget in bytes for the engines' working memory in large cases, summed over all workers. The
    /// default is half of the memory that the process may use.
    pub memory: Option<usize>,
    pub variant: Variant,
    pub io: Option<Io>,
    /// The problem that all cases pose. If `None`, each case's problem is detected from its cells.
    pub problem: Option<Problem>,
    pub paths: bool,
    /// If true, input errors are passed to the sink and the run continues. Otherwise the first error ends the
    /// run.
    pub keep_going: bool,
    /// Whether to fill in each answer's [`timing`](super::Details::timing) and [`ends`](super::Details::ends)
    /// (its start and goal). Either option slows down small cases.
    pub timings: bool,
    pub ends: bool,
    /// The point at which to resume an earlier run. Sources before that point are skipped. The caller must
    /// set the `Span` of the first remaining source to begin at the point's offset.
    pub start: ResumePoint,
    /// Whether the sources may be byte ranges of files. If so, the caller must check each source's last count
    /// line (which declares how many cases follow), because those cases may continue beyond the range.
    pub partial: bool,
    /// A flag that stops the run. Once it is true, the workers take no more units.
    pub stop: Option<Arc<AtomicBool>>,
    /// The number of bytes of a memory-mapped file that a worker takes at a time. The default depends on the
    /// input's size.
    pub range_size: Option<NonZeroUsize>,
    /// Workers take no new unit while buffered input text and unwritten results occupy more than this many
    /// bytes. The default depends on the number of threads.
    pub most_in_flight: Option<usize>,
}

impl Options {
    /// Returns the engine's name if the output depends on the engine, and `None` otherwise.
    ///
    /// When paths, or starts and goals, are requested, the output shows which of several shortest paths the
    /// engine chose. Such outputs from different engines cannot be merged. If the engine's block height (its
    /// `--layout`) is not the default, the name includes it, because it also affects the choice of path.
    pub fn visible_engine(&self) -> Option<String> {
        let Variant { engine, layout, .. } = self.variant;
        let is_default = layout == Layout::of_engine(engine).next();
        let name = match layout {
            Some(layout) if engine != TEXTBOOK && !is_default => format!("{engine}/{}", layout.name()),
            _ => engine.into(),
        };
        (self.paths || self.ends).then_some(name)
    }
}

/// A position in the input from which an interrupted run can be resumed, with the run's totals up to that
/// position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ResumePoint {
    /// The index of the next source to read, and the offset in that source's decompressed text.
    pub source: usize,
    pub offset: u64,
    pub count: Count,
    pub faults: u64,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Validates a thread count. Rejects zero, and any count so large that starting and stopping the threads
/// would take longer than the work that they could share.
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
