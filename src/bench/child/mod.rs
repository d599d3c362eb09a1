//! What the harness's child processes do, behind the hidden verb `probe`.

#[cfg(target_os = "linux")]
mod counters;
mod launch;
#[cfg(target_os = "linux")]
mod meter;
mod profile;
mod read;

pub use launch::launch;
pub use profile::profile;
pub use read::read;
