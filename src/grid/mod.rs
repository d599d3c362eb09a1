//! What both problems are made of: coordinates, boards as text, and sets of cells.

mod board;
mod cell;
#[cfg(feature = "cli")]
pub mod family;
mod view;

pub use board::Board;
pub use cell::Cell;
pub use view::Grid;
