//! A high-throughput batch solver for two grid shortest-path problems.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
mod dataset;
#[cfg(feature = "cli")]
mod draw;
#[cfg(feature = "cli")]
mod record;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod verify;

mod grid;
mod maze;
mod queen;

pub use grid::Cell;
