//! The public face of the crate. It is kept small, since what is public stays.

mod dataset;
mod solver;

pub use dataset::Dataset;
pub use solver::Solver;
