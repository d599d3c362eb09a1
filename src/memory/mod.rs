//! The binary's allocators, and what the process has used. The library sets no allocator.

mod switch;
mod table;
mod usage;

pub use switch::{Switch, VARIABLE, counts, in_use, start_counting};
pub use table::{ALLOCATORS, Allocator, allocator};
pub use usage::Usage;
