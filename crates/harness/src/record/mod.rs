//! The recorded samples of a benchmark run, and the statistics that are computed from them.
//!
//! A run times several *variants* (programs with their options) on some datasets, in repeated *rounds*. It is
//! stored in `samples.jsonl` as a [`Plan`] followed by [`Entry`]s, one per line. The statistics use only the
//! raw measurements in that file, so improved statistics can be applied to old runs.
//!
//! Variants are timed in two ways. A *whole run* is one ordinary, uninterrupted execution of a program. In
//! *turns*, two programs run alternately for a few milliseconds each, so that both meet the same noise.
//!
//! ```text
//! journal ──▶ Run ──▶ Ratios ──▶ Analysis     who won, and what each choice is worth
//!              └───────────────▶ Comparison   what changed between two runs
//! ```

mod analysis;
mod axis;
mod comparison;
mod drift;
mod entry;
mod gate;
mod goal;
mod journal;
mod pair;
mod plan;
mod question;
mod ranking;
mod ratios;
mod run;
mod series;
mod stats;
#[cfg(test)]
pub mod synthetic;
mod unsteady;

pub use analysis::Analysis;
pub use axis::{Axis, AxisUse, Settings};
pub use comparison::{Change, Comparison};
pub use drift::Drift;
pub use entry::{
    Cores, Counters, Entry, Failure, Observation, Observed, Pairing, Profile, Progress, Rates, Remark,
    Sample, Share, Simulated, Simulation, TimingMethod, TurnLength, Turns, Usage,
};
pub use gate::{Check, Gate, Ruling};
pub use goal::{Goal, Length, Stop, Timing};
pub use journal::{Journal, Upgrade, plain_text};
pub use pair::{CrossCheck, Pair};
pub use plan::{Build, DatasetInfo, FORMAT, Glossary, Machine, Nouns, Plan, Role, Variant, distinct};
pub use question::{Effect, Question};
pub use ranking::{Ranking, Row};
pub use ratios::Ratios;
pub use run::Run;
pub use stats::{Extremes, Ratio, Verdict, geometric_mean};
pub use unsteady::Unsteady;
