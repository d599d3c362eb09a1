//! The basic types that all problems share: coordinates, boards, visited sets and buffers.

pub mod bits;
mod board;
pub mod buffer;
mod cell;
pub mod layout;
mod padded;
pub mod prefetch;
pub mod vectors;
mod view;

pub use board::Board;
pub use cell::{Cell, DIRECTIONS, Tile};
pub use padded::PaddedGrid;
pub use view::Grid;
