//! The launcher: a small process between the harness and the one that is measured.
//!
//! The kernel starts a child's peak memory at its parent's, so a child of the harness would seem as large as
//! the harness. The launcher also has nothing else to do, and reads the clock the moment that its child ends.

use std::io;
use std::process::{Command, ExitStatus};

use crate::record::Usage;

/// Runs `process` and says what it cost.
#[cfg(target_os = "linux")]
pub fn launch(process: Command) -> io::Result<(ExitStatus, Usage)> {
    super::meter::measure(process)
}

/// Runs `process` and says how long it took.
#[cfg(not(target_os = "linux"))]
pub fn launch(mut process: Command) -> io::Result<(ExitStatus, Usage)> {
    let began = std::time::Instant::now();
    let status = process.status()?;
    Ok((status, Usage { wall_ns: began.elapsed().as_nanos() as u64, ..Usage::default() }))
}
