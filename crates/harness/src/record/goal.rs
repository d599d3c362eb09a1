//! What a run aims at: how long it goes on, how it times, and what its gate allows.

use serde::{Deserialize, Serialize};

/// The part of a plan that resuming may change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    #[serde(flatten)]
    pub length: Length,
    /// The gate's allowance, as a share of the time: 0.05 for 5%.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fail_above: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a run needs `rounds`, or `precision` and `seconds`")]
pub enum Length {
    /// Everything is timed in every round.
    Fixed { rounds: u32 },
    /// Rounds go to the intervals whose half-width is above `precision`, until none is or the time is up.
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

/// Where ratios come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timing {
    /// Turns where they are valid and help.
    Auto,
    /// Turns where they are valid.
    Turns,
    /// Whole runs only, as in format 1.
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
