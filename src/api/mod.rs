//! The crate's public API. It is kept small, because every public item must keep working in later releases.

mod answers;
mod dataset;
mod fields;
mod flat;
#[cfg(feature = "families")]
mod generator;
mod map;
mod mask;
mod recognising;
mod scenario;
mod solver;

pub use answers::{Answers, OwnedAnswer};
pub use dataset::Dataset;
pub use fields::KeySets;
#[cfg(feature = "families")]
pub use generator::Generator;
pub use map::Map;
pub use mask::mask_to_board;
pub use scenario::Scenario;
pub use solver::Solver;
