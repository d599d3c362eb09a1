//! Runs programs against each other, keeps the samples, and says what they show. It knows nothing of what
//! the programs do: they, their datasets and the axes along which they differ all come as data.
//!
//! ```text
//! Experiment ──measure──▶ Run (samples.jsonl) ──record──▶ Analysis ──report──▶ page, README, CSV
//!                │
//!             command: one process, watched to its end
//! ```
//!
//! It handles no signal that ends the process. Whoever does must call [`command::kill_running`].
//!
//! This crate is a part of `gridrush`, and its API is not stable.

pub mod command;
pub mod measure;
pub mod record;
pub mod report;
