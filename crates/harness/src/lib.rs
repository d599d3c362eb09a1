//! A benchmark harness: times programs against each other, stores the samples, and reports the results. It
//! knows nothing about what the programs do. The caller supplies the programs, their datasets and the axes
//! (the settings in which the programs differ) as data.
//!
//! ```text
//! Experiment ──measure──▶ Run (samples.jsonl) ──record──▶ Analysis ──report──▶ page, README, CSV
//!                │
//!             command: one process, watched to its end
//! ```
//!
//! This crate installs no handlers for signals that terminate the process. The caller's own signal handler
//! must call [`command::kill_running`].
//!
//! This crate is a part of `gridrush`, and its API is not stable.

pub mod command;
pub mod measure;
pub mod record;
pub mod report;
