//! Makes datasets: from a family and a seed, or from a Moving AI map and its scenarios.

mod moving_ai;
mod recipe;
mod suite;
mod writer;

pub use moving_ai::Scenarios;
pub use recipe::Recipe;
pub use suite::{SUITE, Standard};
pub use writer::{Cases, Packing, estimate_bytes, write};
