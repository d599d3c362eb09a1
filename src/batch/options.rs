//! What a run is asked to do.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use gridrush_engines::{Layout, Problem, TEXTBOOK, Variant};

use crate::input::{Count, Io};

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
    /// Fill in each answer's [`timing`](super::Details::timing), and its [`ends`](super::Details::ends). Both slow small cases down.
    pub timings: bool,
    pub ends: bool,
    /// Where an earlier run has stopped. The sources before that are skipped, and the next must start there.
    pub start: ResumePoint,
    /// The sources may be ranges of files, so the count lines at their ends are left to the caller.
    pub partial: bool,
    /// Once this is set, no more units are taken.
    pub stop: Option<Arc<AtomicBool>>,
    /// How many bytes of a mapped file a worker takes at once. Without a number, it follows the file's size.
    pub range_size: Option<NonZeroUsize>,
    /// No new unit is taken while streamed text and waiting results weigh more than this. Without a number, it
    /// follows the threads.
    pub most_in_flight: Option<usize>,
}

impl Options {
    /// The engine, if the output shows which of several shortest paths it has taken. Outputs of two such engines cannot be joined.
    /// The height of the blocks counts as a part of the engine, since it changes the paths too.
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

/// How far a run has come, at a place where another could go on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ResumePoint {
    /// The source that is next, and the offset in its unpacked text.
    pub source: usize,
    pub offset: u64,
    pub count: Count,
    pub faults: u64,
}

pub fn cores() -> usize {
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
