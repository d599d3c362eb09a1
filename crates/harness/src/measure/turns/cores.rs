//! Pins two programs to the same core, and the calling thread to the remaining cores.

use std::io;

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// A core reserved for the programs being timed. Dropping this value restores the calling thread's CPU
/// affinity.
pub struct SharedCore {
    all: CpuSet,
    core: CpuSet,
    others: CpuSet,
}

impl SharedCore {
    /// Reserves the core on which the calling thread is running, since the scheduler has found that core to
    /// be free.
    pub fn new() -> io::Result<Self> {
        let all = sched_getaffinity(None)?;
        let mut core = CpuSet::new();
        let number = sched_getcpu();
        let mut others = all;
        core.set(number);
        others.unset(number);
        Ok(Self { all, core, others: if others.count() == 0 { all } else { others } })
    }

    /// Calls `start` while pinned to the shared core, so that the process it spawns inherits that affinity.
    /// Then moves the calling thread to the other cores.
    pub fn start<T>(&self, start: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        sched_setaffinity(None, &self.core)?;
        let started = start();
        sched_setaffinity(None, &self.others)?;
        started
    }
}

impl Drop for SharedCore {
    fn drop(&mut self) {
        let _ = sched_setaffinity(None, &self.all);
    }
}
