//! The interface through which the `schedule` module runs and times processes. `Sampler` is the real
//! implementation, and tests substitute a simulated machine with a fake clock.
//!
//! A *variant* is one program with one set of options.

use std::time::Duration;

use anyhow::Result;

use super::turns::{Survey, TurnRules};
use crate::record::{DatasetInfo, Observation, Profile, Remark, Simulated, Usage, Variant};

/// The work of one process: running `variant` on `copies` copies of `dataset`.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub dataset: &'a DatasetInfo,
    pub variant: &'a Variant,
    pub copies: u32,
}

/// Describes a variant's failure, such as a crash or a wrong answer.
#[derive(Debug, Default)]
pub struct RunFault {
    pub variant: String,
    /// What went wrong, as a phrase to print after the variant's name.
    pub reason: String,
    /// The command line as it was run. Present only for commands that the user supplied.
    pub command: Option<String>,
    /// Extra lines to show the user: an excerpt of the variant's standard error, and hints.
    pub details: Vec<String>,
}

/// A measurement, or the failure of the variant that was being measured.
pub type Measured<T> = Result<T, RunFault>;

/// Runs and measures processes for the schedule. An outer `Err` is a failure of the harness itself, and
/// aborts the run. A failure of the measured program is returned inside `Measured`.
pub trait Instrument {
    /// Times one whole run, that is, an ordinary run without pauses.
    fn time(&mut self, task: Task) -> Result<Measured<Usage>>;

    /// Runs the program once with instrumentation, to collect its `Profile`. Returns `None` if the program
    /// has no profiling command.
    fn profile(&mut self, task: Task) -> Result<Option<Measured<Profile>>>;

    /// Runs the program under cachegrind. Returns `None` if the program does not support that.
    fn simulate(&mut self, _task: Task) -> Result<Option<Simulated>> {
        Ok(None)
    }

    /// Measures how long the program takes to start and exit without doing any work. Returns `None` if it
    /// cannot be run that way.
    fn time_start_up(&mut self, _task: Task) -> Result<Option<Duration>> {
        Ok(None)
    }

    /// Returns the memory available to processes on this machine, in bytes, if known.
    fn memory_limit(&self) -> Option<u64> {
        None
    }

    fn survey(&mut self, task: Task) -> Result<Measured<Survey>>;

    fn time_in_turns(&mut self, tasks: [Task; 2], rules: TurnRules) -> Result<Measured<[Survey; 2]>>;

    /// Returns the first line of standard error from each process that has succeeded since the previous call.
    fn remarks(&mut self) -> Vec<Remark>;

    /// Returns the observations made since the previous call, such as a process that was left running.
    fn observations(&mut self) -> Vec<Observation> {
        Vec::new()
    }

    /// Returns the time since the instrument was created. If the harness was suspended between two calls,
    /// none of the time between those calls counts.
    fn elapsed(&mut self) -> Duration;
}
