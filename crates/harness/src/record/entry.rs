//! The types of the lines in `samples.jsonl` that follow the first line, which holds the run's plan.
//!
//! A *variant* is one program with one set of options. A *round* is one repetition of the measurements. In
//! *turns*, two programs run alternately for a few milliseconds each. A *whole run* is an ordinary run
//! without pauses.

use serde::{Deserialize, Serialize};

use super::{DatasetInfo, Goal, Stop};

/// One line of `samples.jsonl` after the plan: a measurement, or a decision made during the run.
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
    /// The run was resumed with a different `goal`. `command` is the command line that repeats the run.
    Goal {
        goal: Goal,
        command: String,
    },
}

/// The measurements of one uninterrupted execution of a variant. An execution that counts as a `Failure`,
/// such as one with a wrong answer, gets no sample.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub dataset: String,
    pub variant: String,
    /// The round, counted from 1.
    pub round: u32,
    /// The number of copies of the dataset that the process was given as input.
    pub copies: u32,
    #[serde(flatten)]
    pub usage: Usage,
    /// The throughput, written only for other tools that read the file. Reports recompute it from the times.
    #[serde(flatten, skip_deserializing)]
    pub rates: Rates,
}

impl Sample {
    /// Wall time for one copy of the dataset.
    pub fn seconds(&self) -> f64 {
        self.usage.wall_ns as f64 / 1e9 / f64::from(self.copies)
    }

    /// CPU time for one copy of the dataset, or `None` if the operating system did not report it.
    pub fn cpu_seconds(&self) -> Option<f64> {
        Some(self.usage.cpu_ns().filter(|&time| time > 0)? as f64 / 1e9 / f64::from(self.copies))
    }
}

/// Records which other variant (the partner) a variant is timed against, and by which method. The partner
/// comes earlier in the plan. A later `Pairing` for the same dataset and variant replaces this one, and must
/// name the same partner.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pairing {
    pub dataset: String,
    pub variant: String,
    pub partner: String,
    #[serde(flatten)]
    pub method: TimingMethod,
    /// Whether the variant and its partner differ in thread count or memory use. If so, being paused between
    /// turns may slow one more than the other.
    #[serde(default, rename = "unlike", skip_serializing_if = "std::ops::Not::not")]
    pub is_unlike: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimingMethod {
    Turns(Cores),
    /// Each program runs uninterrupted, without taking turns. The string gives the reason, as a clause that
    /// can follow "because".
    Whole(String),
}

/// The CPU cores on which two programs run when they are timed in alternating turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cores {
    /// Both programs run on one core, because each has only one active thread at a time. Their CPU times are
    /// compared.
    One,
    /// The programs may use all cores. The wall time of their turns is compared, because CPU time would hide
    /// idle threads.
    All,
}

/// The times of one round in which a variant and its partner ran in alternating turns and neither failed.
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

/// How long a program runs before it is paused and its partner gets a turn. Short turns cancel more of the
/// machine's noise, and long turns cause less bias.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TurnLength {
    /// The default when a samples file records no length. Files of format version 2 record none, and have
    /// only short turns.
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

/// One program's part of a round timed in turns: the total time of its turns, and how many copies of the
/// dataset it processed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Share {
    pub copies: u32,
    pub wall_ns: u64,
    pub cpu_ns: u64,
}

/// Marks the end of a round. It is recorded only if the run has no fixed number of rounds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub round: u32,
    /// The total time spent measuring so far, including the time before the run was resumed.
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Stop>,
}

/// Text that a variant wrote to standard error in an otherwise successful execution.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remark {
    pub dataset: String,
    pub variant: String,
    pub text: String,
}

/// A fact about a variant, other than a timing sample, that a report may need to warn about.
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
    /// The wall time of the variant's very first execution.
    FirstRunNs(u64),
    /// The wall time that the variant needs to start and exit when it has no work to do.
    StartUpNs(u64),
    /// The variant left a process with this name running. That process's work is missing from the measured
    /// time.
    Leftover(String),
    /// The variant failed, but the user chose to ignore failures. The string describes the failure, as a
    /// phrase that can follow the variant's name.
    IgnoredFailure(String),
}

/// The resources that a process used from start to exit. A field is `None` if the system does not report it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub wall_ns: u64,
    pub user_ns: Option<u64>,
    pub system_ns: Option<u64>,
    /// The peak resident memory, including mapped files.
    pub peak_bytes: Option<u64>,
    /// The peak of the resident memory that is not backed by a file. It is polled, so a brief peak may be
    /// missed.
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

/// The values of the CPU's hardware performance counters.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counters {
    /// Whether the counts include work that the kernel did for the process. Not every user has permission to
    /// count that work.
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
    /// Divides the geometric mean of the sizes of `datasets` by `seconds`, the time for one dataset.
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

/// The results of an extra, instrumented execution of a variant on one copy of a dataset. Times are summed
/// over all threads.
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

/// The result of running a variant under cachegrind on the first part of a dataset. It is used on machines
/// without hardware counters.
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
    /// The simulated event counts. `cache_misses` counts misses in the level 1 data cache.
    Counts { instructions: u64, cache_misses: u64, branch_misses: u64 },
    /// The simulation produced no counts. The string gives the reason, as a clause that can follow "because".
    Obstacle(String),
}

/// A wrong answer, a crash or a time-out. It disqualifies the variant on all datasets of the run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub dataset: String,
    pub variant: String,
    /// What went wrong, as a phrase that can follow the variant's name in a sentence.
    pub reason: String,
}
