//! A high-throughput batch solver for shortest paths on grids: queen moves (SPOJ QUEEN), mazes with keys and doors
//! (Baekjoon 1194), and king moves.
//!
//! - [`Solver`] solves one board that is held in memory, and finds its path, its distance fields or its best moves.
//!   [`mask_to_board`] makes such a board from a mask of walls.
//! - [`Map`] is prepared once, and then answers any number of start-to-goal queries.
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
//! with `default-features = false` to get only the library. The feature `families` adds the board
//! generator. The library never sets a global allocator.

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

// The remaining modules serve only the `gridrush` binary. The library modules above do not depend on them.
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
pub use api::{Answers, Dataset, KeySets, Map, OwnedAnswer, Scenario, Solver, mask_to_board};
pub use batch::Answer;
pub use error::Error;
#[doc(inline)]
pub use gridrush_engines::{Cell, DIRECTIONS, Problem};
pub use input::{InputError, InputErrorKind};
