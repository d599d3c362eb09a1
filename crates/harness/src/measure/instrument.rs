//! What the schedule asks of whoever runs the processes, so that tests can put a fake clock there.

use std::time::Duration;

use anyhow::Result;

use super::turns::{Survey, TurnRules};
use crate::record::{DatasetInfo, Observation, Profile, Remark, Simulated, Usage, Variant};

/// One process: a variant on so many copies of a dataset.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub dataset: &'a DatasetInfo,
    pub variant: &'a Variant,
    pub copies: u32,
}

/// What a variant did wrong.
#[derive(Debug, Default)]
pub struct RunFault {
    pub variant: String,
    /// A phrase that follows the variant's name.
    pub reason: String,
    /// The command line as it was run, if it is the user's.
    pub command: Option<String>,
    /// Lines that may help the user: the end of its standard error, and hints.
    pub details: Vec<String>,
}

/// A measurement, or why there is none.
pub type Measured<T> = Result<T, RunFault>;

/// An error is the harness's own, and ends the run.
pub trait Instrument {
    /// Times a whole run.
    fn time(&mut self, task: Task) -> Result<Measured<Usage>>;

    /// Gives `None` for a program that cannot profile itself.
    fn profile(&mut self, task: Task) -> Result<Option<Measured<Profile>>>;

    /// Gives `None` for a program that cannot be simulated.
    fn simulate(&mut self, _task: Task) -> Result<Option<Simulated>> {
        Ok(None)
    }

    /// The time that the program takes without any work. `None` if it cannot be run so.
    fn time_start_up(&mut self, _task: Task) -> Result<Option<Duration>> {
        Ok(None)
    }

    /// The memory that processes may use here, if that is known.
    fn memory_limit(&self) -> Option<u64> {
        None
    }

    fn survey(&mut self, task: Task) -> Result<Measured<Survey>>;

    fn time_in_turns(&mut self, tasks: [Task; 2], rules: TurnRules) -> Result<Measured<[Survey; 2]>>;

    /// What the processes that went well have written to standard error, since this was last asked.
    fn remarks(&mut self) -> Vec<Remark>;

    /// What else has been seen of the processes, since this was last asked.
    fn observations(&mut self) -> Vec<Observation> {
        Vec::new()
    }

    /// The time since the instrument was made, without that during which the harness was suspended.
    fn elapsed(&mut self) -> Duration;
}
