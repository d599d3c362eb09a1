//! The queen problem.

pub mod check;
pub mod engines;
#[cfg(feature = "cli")]
pub mod families;
pub mod path;
pub mod rules;
