//! Statistics about a run: how much input it processed, and how long that took.

use std::time::Duration;

use gridrush_engines::MethodCounts;

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The number of cases, including malformed cases.
    pub cases: u64,
    pub faults: u64,
    pub cells: u64,
    /// The number of bytes of text, after any decompression.
    pub bytes: u64,
    /// The number of cases that each search method finished. A scenario (a start and goal pair from a `.scen`
    /// file) needs no search, and is not counted, if its start equals its goal or either is on a wall.
    pub finished_by: MethodCounts,
    pub workers: Workers,
}

/// How the workers spent their time. Each duration is the sum over all workers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workers {
    pub threads: usize,
    /// The time spent working, which excludes waiting for work or for memory.
    pub busy: Duration,
    /// The part of `busy` spent on tasks that only one worker can do at a time: splitting the input and
    /// writing answers.
    pub serial: Duration,
    pub memory_wait: Duration,
}
