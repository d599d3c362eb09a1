//! What `solve` and `merge` add to the library's [`batch`](crate::batch): output formats, shards and resuming.

pub mod distribution;
pub mod format;
mod identity;
pub mod resume;
pub mod shard;
