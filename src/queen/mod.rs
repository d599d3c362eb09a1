//! The queen problem.

pub mod check;
#[cfg(feature = "cli")]
pub mod families;
pub mod path;
pub mod rules;
