//! The lines that follow a run's plan.

use serde::{Deserialize, Serialize};

use super::{DatasetInfo, Goal, Stop};

/// One thing that was learnt or decided.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Entry {
    Sample(Sample),
    Pairing(Pairing),
    Turns(Turns),
    Profile(Profile),
    Simulation(Simulation),
    Failure(Failure),
    Remark(Remark),
    Observation(Observation),
    Progress(Progress),
    /// The run was resumed with another goal, by this command.
    Goal {
        goal: Goal,
        command: String,
    },
}

/// One whole run of a process whose answers were right.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub dataset: String,
    pub variant: String,
    /// The round, counted from 1.
    pub round: u32,
    /// How many times over the process was given the dataset.
    pub copies: u32,
    #[serde(flatten)]
    pub usage: Usage,
    /// For whoever reads the file with other tools. Reports work from the times.
    #[serde(flatten, skip_deserializing)]
    pub rates: Rates,
}

impl Sample {
    /// Wall time for one copy of the dataset.
    pub fn seconds(&self) -> f64 {
        self.usage.wall_ns as f64 / 1e9 / f64::from(self.copies)
    }

    /// CPU time for one copy, where the system tells.
    pub fn cpu_seconds(&self) -> Option<f64> {
        Some(self.usage.cpu_ns().filter(|&time| time > 0)? as f64 / 1e9 / f64::from(self.copies))
    }
}

/// How a variant is timed against its partner, which comes earlier in the plan. A later one replaces it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pairing {
    pub dataset: String,
    pub variant: String,
    pub partner: String,
    #[serde(flatten)]
    pub method: TimingMethod,
    /// Whether the two differ in their threads or their memory, so that a pause may cost them different amounts.
    #[serde(default, rename = "unlike", skip_serializing_if = "std::ops::Not::not")]
    pub is_unlike: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimingMethod {
    Turns(Cores),
    /// Whole runs, for this reason: a clause that follows "because".
    Whole(String),
}

/// Where two programs take turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cores {
    /// Both have one thread at work, and their CPU times are compared.
    One,
    /// The clock during their turns is compared, since CPU time would hide idle threads.
    All,
}

/// A variant and its partner, run in turns with right answers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turns {
    pub dataset: String,
    pub variant: String,
    pub round: u32,
    #[serde(default)]
    pub length: TurnLength,
    pub own: Share,
    pub partner: Share,
}

/// Short turns cancel more of the machine's noise, and long turns cause less bias.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TurnLength {
    /// All turns of format 2 are short.
    #[default]
    Short,
    Long,
}

impl TurnLength {
    pub fn millis(self) -> u64 {
        match self {
            Self::Short => 3,
            Self::Long => 30,
        }
    }
}

/// What one of two processes took in its turns.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Share {
    pub copies: u32,
    pub wall_ns: u64,
    pub cpu_ns: u64,
}

/// The end of a round, in a run without a fixed number of them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub round: u32,
    /// The time that measuring has taken so far, in all sittings.
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Stop>,
}

/// What a variant wrote to standard error, though it went well.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remark {
    pub dataset: String,
    pub variant: String,
    pub text: String,
}

/// Something about a variant that is no sample, and that a report may have to warn of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Observation {
    pub dataset: String,
    pub variant: String,
    #[serde(flatten)]
    pub observed: Observed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Observed {
    /// The wall time of its very first run.
    FirstRunNs(u64),
    /// The wall time that it takes to start and end without any work.
    StartUpNs(u64),
    /// It left a process of this name running, whose work is not in its time.
    Leftover(String),
    /// It failed in this way, which was allowed. The phrase follows the variant's name.
    IgnoredFailure(String),
}

/// What a whole process cost. A field is `None` where the system cannot tell.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub wall_ns: u64,
    pub user_ns: Option<u64>,
    pub system_ns: Option<u64>,
    /// The most that was resident, mapped files included.
    pub peak_bytes: Option<u64>,
    /// The part of the peak that no file backs.
    pub anonymous_bytes: Option<u64>,
    pub minor_faults: Option<u64>,
    pub major_faults: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counters: Option<Counters>,
}

impl Usage {
    pub fn cpu_ns(&self) -> Option<u64> {
        self.user_ns?.checked_add(self.system_ns?)
    }
}

/// Hardware events.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counters {
    /// Whether they include the kernel's work for the process, which not every user may count.
    #[serde(default)]
    pub with_kernel: bool,
    pub instructions: u64,
    pub cycles: u64,
    pub branch_misses: u64,
    pub cache_misses: u64,
}

/// Throughput. A megabyte is a million bytes.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Rates {
    pub cases_per_s: Option<f32>,
    pub mb_per_s: Option<f32>,
    #[serde(rename = "cells_per_s")]
    pub units_per_s: Option<f32>,
}

impl Rates {
    /// The rates of getting through each of `datasets` in `seconds`, as geometric means.
    pub fn new(datasets: &[&DatasetInfo], seconds: f64) -> Self {
        let rate = |size: fn(&DatasetInfo) -> Option<u64>| {
            let sizes: Vec<f64> =
                datasets.iter().map(|dataset| Some(size(dataset)? as f64)).collect::<Option<_>>()?;
            Some((super::stats::geometric_mean(sizes)? / seconds) as f32)
        };
        Self {
            cases_per_s: rate(|dataset| dataset.cases),
            mb_per_s: rate(|dataset| Some(dataset.bytes).filter(|&bytes| bytes > 0)).map(|rate| rate / 1e6),
            units_per_s: rate(|dataset| dataset.units),
        }
    }
}

/// The instrumented pass over one copy of a dataset. Times are summed over the threads.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    pub dataset: String,
    pub variant: String,
    pub allocations: u64,
    pub allocated_bytes: u64,
    pub read_ns: u64,
    pub parse_ns: u64,
    pub solve_ns: u64,
    pub case_p50_ns: u64,
    pub case_p99_ns: u64,
    pub case_max_ns: u64,
}

/// A run under cachegrind on the start of a dataset, for a machine without hardware counters.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Simulation {
    pub dataset: String,
    pub variant: String,
    #[serde(flatten)]
    pub result: Simulated,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Simulated {
    /// The cache misses are those of data in the first level.
    Counts { instructions: u64, cache_misses: u64, branch_misses: u64 },
    /// Why there are none: a clause that follows "because".
    Obstacle(String),
}

/// A wrong answer, a crash or a time-out, which puts the variant out of the whole run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub dataset: String,
    pub variant: String,
    /// A phrase that follows the variant's name.
    pub reason: String,
}
