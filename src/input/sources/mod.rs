//! Finding files: where a dataset comes from, and how it is opened.

mod open;
mod small_file;
mod source;

pub use open::{Io, OpenOptions, Opened, unmappable};
pub use small_file::{SMALL_FILE, SmallFile};
pub use source::{Source, Span, length_of};
