//! Makes datasets: from a family and a seed, or from a Moving AI map and its scenarios.

mod converted;
mod generated;
mod judges_text;
mod packing;
mod suite;
mod writer;

pub use converted::Converted;
pub use generated::cases_to_fill;
pub use judges_text::{JudgesText, TemporaryFile, write_for_judge};
pub use packing::{Packer, Packing};
pub use suite::{SUITE, Standard};
pub use writer::{Cases, estimate_bytes, write};
