//! The memory allocators of the `gridrush` binary. The library does not set a global allocator.

mod switch;
pub mod system;
mod table;

#[cfg(unix)]
pub use switch::has_run_out;
pub use switch::{Switch, VARIABLE, counts, in_use, start_counting};
pub use table::{ALLOCATORS, Allocator, allocator};
