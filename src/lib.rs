//! A high-throughput batch solver for two grid shortest-path problems: the wandering queen (SPOJ QUEEN)
//! and the key-and-door maze (Baekjoon 1194).
//!
//! - [`Solver`] answers one board that is held in memory, and finds its path or its distance field.
//! - [`Map`] is prepared once, and answers any number of pairs of ends.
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
//! with `default-features = false` to leave all that out. The feature `families` brings back the generator of
//! boards. The library never sets a global allocator.

#![warn(missing_docs)]

mod api;
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, unused_imports, reason = "the public API leaves some options out")
)]
mod batch;
mod error;
mod headroom;
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, unused_imports, reason = "the public API reads only whole files")
)]
mod input;
mod memory_limit;

// The rest is the binary's. Nothing above depends on it.
#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod cleanup;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod dataset;
#[cfg(feature = "cli")]
mod draw;
#[cfg(feature = "cli")]
mod durable;
#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "cli")]
mod judge;
#[cfg(feature = "cli")]
mod memory;
#[cfg(feature = "cli")]
mod solve;
#[cfg(feature = "cli")]
mod threads;
#[cfg(feature = "cli")]
mod verify;

#[cfg(feature = "families")]
pub use api::Generator;
pub use api::{Answers, Dataset, Map, OwnedAnswer, Solver};
pub use batch::Answer;
pub use error::Error;
#[doc(inline)]
pub use gridrush_engines::{Cell, Problem};
pub use input::{InputError, InputErrorKind};
