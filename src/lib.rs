//! A high-throughput batch solver for two grid shortest-path problems: the wandering queen (SPOJ QUEEN)
//! and the key-and-door maze (Baekjoon 1194).
//!
//! - [`Solver`] answers one board that is held in memory, and finds its path.
//! - [`Dataset`] streams a file of many cases through a pool of workers.
//!
//! ```
//! let mut solver = gridrush::Solver::new();
//! let queen = ["S..X",
//!              "XX.X",
//!              "F..X"];
//! assert_eq!(solver.solve(&queen)?, Some(3));
//! # Ok::<(), gridrush::Error>(())
//! ```
//!
//! The default feature `cli` builds the `gridrush` command with its benchmark harness. Depend on the crate
//! with `default-features = false` to leave all that out. The library never sets a global allocator.

// Much of the core is there for the command line alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// A module imports only from those below it.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod internals;

mod api;

#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
mod record;

#[cfg(feature = "cli")]
mod verify;

#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
mod dataset;
#[cfg(feature = "cli")]
mod draw;

mod batch;

mod input;

mod solver;

mod maze;
mod queen;

mod grid;
#[cfg(feature = "cli")]
mod interrupt;
#[cfg(feature = "cli")]
mod memory;

pub use api::{Dataset, Solver};
pub use batch::{Answer, Error};
pub use grid::Cell;
pub use input::InputError;
pub use solver::Problem;
