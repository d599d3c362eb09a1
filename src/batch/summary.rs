//! What a run has done, and how long that took.

use std::time::Duration;

use gridrush_engines::MethodCounts;

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The number of cases, broken ones included.
    pub cases: u64,
    pub faults: u64,
    pub cells: u64,
    /// The bytes of text, after any unpacking.
    pub bytes: u64,
    /// A scenario whose ends are equal, or on a wall, needs no search and is not counted.
    pub finished_by: MethodCounts,
    pub workers: Workers,
}

/// How the workers have spent their time, summed over all of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workers {
    pub threads: usize,
    /// The time in which they have not waited for work or memory.
    pub busy: Duration,
    /// The part of `busy` that only one worker can do at a time: cutting units and writing answers.
    pub serial: Duration,
    pub memory_wait: Duration,
}
