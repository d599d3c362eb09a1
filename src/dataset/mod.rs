//! Creates datasets from a board family and a seed, from a Moving AI map and its start and goal pairs, from
//! grids without a `rows cols` line, or from other datasets.

mod bare_grids;
mod converted;
mod extract;
mod generated;
mod judges_text;
mod packing;
mod selection;
mod suite;
mod writer;

pub use bare_grids::{BareGrids, Legend};
pub use converted::Converted;
pub use extract::{Extract, Intake};
pub use generated::cases_to_fill;
pub use judges_text::{JudgesText, TemporaryFile, write_for_judge};
pub use packing::{Packer, Packing};
pub use selection::Selection;
pub use suite::{SUITE, Standard};
pub use writer::{CaseSource, estimate_bytes, write};
