//! What both problems are made of: coordinates, boards, visited sets, and what an engine is.

pub mod bits;
mod board;
mod cell;
mod engine;
#[cfg(feature = "cli")]
pub mod family;
mod fenced;
pub mod layout;
pub mod prefetch;
mod view;

pub use board::Board;
pub use cell::Cell;
pub use engine::{Engine, EngineKind, Refusal};
pub use fenced::Fenced;
pub use view::Grid;
