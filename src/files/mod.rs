//! The files that a verb is given: listing them, and reading their cases on one thread.

mod input;
mod listing;
mod sequential;

pub use input::{Input, map_plain, source_of};
pub use listing::{ANSWER_EXTENSIONS, list};
pub use sequential::{Case, Extent, Observer, Read, Unobserved, measure, read_cases};
