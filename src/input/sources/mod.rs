//! Describes where a dataset comes from (a file, a stream or memory), and opens it.

mod open;
mod small_file;
mod source;

pub use open::{Io, OpenOptions, Opened, unmappable};
pub use small_file::{SMALL_FILE, SmallFile};
pub use source::{Source, Span, length_of};
