//! Input errors: their causes, their locations and their messages.

mod cause;
mod fault;
mod foreign;
mod printable;
mod resemblance;
mod rules;

pub use cause::{Cause, InputErrorKind};
pub use fault::{Fault, InputError};
pub use foreign::Foreign;
pub use printable::printable_name;
pub use resemblance::Resemblance;
pub use rules::{NeededEnds, RuleCheck, diagnose_rows};
