//! Puts two programs on the same core, and this thread on the others.

use std::io;

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// Dropping it gives this thread all its cores back.
pub struct SharedCore {
    all: CpuSet,
    core: CpuSet,
    others: CpuSet,
}

impl SharedCore {
    /// Takes the core that this thread is on, which the scheduler has found to be free.
    pub fn new() -> io::Result<Self> {
        let all = sched_getaffinity(None)?;
        let mut core = CpuSet::new();
        let number = sched_getcpu();
        let mut others = all;
        core.set(number);
        others.unset(number);
        Ok(Self { all, core, others: if others.count() == 0 { all } else { others } })
    }

    /// A child inherits its parent's cores, so `start` is called on the shared one.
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
