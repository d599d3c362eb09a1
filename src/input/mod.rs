//! From bytes to cases, with errors that say where and why.
//!
//! ```text
//! Source ─┬─ mapped ── byte ranges ──┬─ Feed ── Segment ── Reader ── cases, counts, faults
//!         └─ pump ──── stream pieces ┘  (serial)           (one per worker)
//! ```

mod diagnose;
mod fault;
mod feed;
mod line;
mod mapped;
mod pump;
mod reader;
mod source;
mod stream;

pub use diagnose::diagnose_rows;
pub use fault::{Cause, Fault, InputError};
pub use feed::{Feed, Next, Segment};
pub use mapped::Map;
pub use pump::{Arrival, Supply};
pub use reader::{Case, Context, Item, Reader};
pub use source::{Io, Source};
pub use stream::End;
