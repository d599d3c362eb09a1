//! Lists the input files of a subcommand, and reads their cases on one thread.

mod input;
mod listing;
mod sequential;

pub use input::{Input, bytes_of, map_plain, source_of};
pub use listing::{files_under, is_readme, list, without_packing};
pub use sequential::{Case, Extent, Read, ReadObserver, Unobserved, first_problem, measure, read_cases};
