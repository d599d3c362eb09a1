//! The public face of the crate. It is kept small, since what is public stays.

mod answers;
mod dataset;
mod flat;
#[cfg(feature = "families")]
mod generator;
mod map;
mod solver;

pub use answers::{Answers, OwnedAnswer};
pub use dataset::Dataset;
#[cfg(feature = "families")]
pub use generator::Generator;
pub use map::Map;
pub use solver::Solver;
