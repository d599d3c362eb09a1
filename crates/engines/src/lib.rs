//! Boards, the problems, and the engines that solve them. Nothing here does I/O, starts a thread or
//! reads a clock.
//!
//! Solving a board takes three steps. A [`Grid`] refers to the board's text, [`Scratch::prepare`] validates
//! the grid and returns a [`Prepared`] board, and a search on the prepared board returns the fewest moves.
//!
//! ```
//! use gridrush_engines::{Board, Problem, Scratch, Variant};
//!
//! let board = Board::drawn("S..X
//!                           XX.X
//!                           F..X");
//! let mut scratch = Scratch::new(Variant::default());
//! assert_eq!(scratch.prepare(Problem::Queen, board.grid())?.solve(), Some(3));
//! # Ok::<(), gridrush_engines::Refusal>(())
//! ```
//!
//! This crate is a part of `gridrush`, and only what that crate re-exports is stable.

#![doc(test(attr(allow(explicit_builtin_cfgs_in_flags))))]

mod corridors;
mod engine;
#[cfg(feature = "families")]
pub mod family;
mod field;
mod flood;
mod grid;
mod king;
mod maze;
mod prepared;
mod problem;
mod queen;
mod recognise;
mod scratch;
mod search_log;
mod step_limit;
mod survey;
mod terrain;
mod variant;

pub use engine::{EngineKind, Refusal, Solved};
pub use fearless_simd::Level as InstructionSet;
pub use field::{FieldFinder, Fields, KEY_SETS};
pub use grid::layout::Layout;
pub use grid::{Board, Cell, DIRECTIONS, Grid, Tile};
pub use prepared::{Prepared, Queries};
pub use problem::{Descriptor, MAX_CELLS, PROBLEMS, PathFinder, Problem, Unique};
pub use recognise::{Recogniser, likeliest_problem, recognised_problems};
pub use scratch::Scratch;
pub use search_log::{Method, MethodCounts, SearchLog};
pub use terrain::{Ends, Terrain};
pub use variant::{AUTO, Buffers, Limits, TEXTBOOK, Variant, engine_names, instruction_sets};
