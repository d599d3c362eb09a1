//! The settings that decide how long a benchmark run lasts, how it times programs, and what slowdown its
//! regression gate allows.

use serde::{Deserialize, Serialize};

/// How long the run lasts, and the largest slowdown that it accepts. Unlike the rest of the `Plan`, these may
/// change when a run is resumed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    #[serde(flatten)]
    pub length: Length,
    /// The slowdown that the regression gate allows, as a fraction of the time: 0.05 for 5%.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fail_above: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a run needs `rounds`, or `precision` and `seconds`")]
pub enum Length {
    /// Run a fixed number of rounds, and time every variant in each.
    Fixed { rounds: u32 },
    /// Keep measuring the comparisons that have too few rounds, a suspected bias, or a confidence interval
    /// with a half-width above `precision` (0.01 for ±1%). Stop when none is left, or after about `seconds`
    /// if the minimum number of rounds is done.
    Until { precision: f64, seconds: f64 },
}

impl Goal {
    /// The number of rounds, if it is fixed.
    pub fn rounds(&self) -> Option<u32> {
        match self.length {
            Length::Fixed { rounds } => Some(rounds),
            Length::Until { .. } => None,
        }
    }
}

/// How the speed ratio of two programs is measured: in turns (running them alternately, a few milliseconds
/// each) or in whole, uninterrupted runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timing {
    /// Use turns where they are valid and likely to improve the result.
    Auto,
    /// Use turns wherever they are valid.
    Turns,
    /// Use only whole runs. This is the default when a samples file names no method, because files of format
    /// version 1 have only whole runs.
    #[default]
    Whole,
}

impl Timing {
    pub const ALL: &[Self] = &[Self::Auto, Self::Turns, Self::Whole];

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Turns => "turns",
            Self::Whole => "whole",
        }
    }
}

/// Why a run without a fixed number of rounds has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Precision,
    Time,
}
