//! Times two programs in alternating *turns* of about 3 ms (or 30 ms if long), so that both are exposed
//! to the same noise. One program runs while the other is paused. A *whole run* is an ordinary run without
//! pauses.
//!
//! **The idea.** On a shared machine, a core's speed changes every few tens of milliseconds, so two
//! consecutive whole runs see different speeds. Two programs that alternate faster than that see the same
//! speeds, and the ratio of their times is stable.
//!
//! ```text
//!   speed    ▅▅▅▅▇▇▇▇▃▃▃▃▃▃▆▆▆▆▆▆
//!   whole    AAAAAAAAAABBBBBBBBBB
//!   turns    ABABABABABABABABABAB
//! ```
//!
//! **Where it fails.** Turns are unsuitable for three kinds of program:
//!
//! - A program that sleeps or waits, because the wait continues uncounted while the program is paused.
//! - A program that starts a process outside its process group, because that process is never paused.
//! - Two programs that write the same file, because they would corrupt it.
//!
//! A [`Survey`] of one whole run detects all three kinds, and the first two are also checked during the
//! turns. [`Pair`](crate::record::Pair) accounts for the overhead of the pauses.

#[cfg(target_os = "linux")]
mod alternate;
#[cfg(target_os = "linux")]
mod cores;
#[cfg(target_os = "linux")]
mod process;
mod survey;
#[cfg(target_os = "linux")]
mod tree;
#[cfg(target_os = "linux")]
mod writes;

use std::time::Duration;

use crate::command::Finished;
use crate::record::{Cores, TurnLength};
#[cfg(target_os = "linux")]
pub use alternate::{alternate, unavailable, watch};
#[cfg(not(target_os = "linux"))]
pub use elsewhere::{alternate, unavailable, watch};
pub use survey::{Activity, Survey, Writes, choose_method};

/// The result of running a program while polling its threads: how it ended, and what was observed.
pub struct Watched {
    pub finished: Finished,
    pub survey: Survey,
}

/// The parameters for timing two programs in turns.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux takes turns"))]
pub struct TurnRules {
    pub cores: Cores,
    pub turn_length: TurnLength,
    /// The estimated running time of each program. The slower program gets longer turns, so that both finish
    /// together.
    pub lengths: [Duration; 2],
    pub seed: u64,
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use std::io;
    use std::process::Command;

    use super::{TurnRules, Watched};
    use crate::command::RunLimits;
    use crate::measure::suspension::Postponed;

    pub fn unavailable() -> Option<&'static str> {
        Some("only Linux can time programs in turns")
    }

    pub fn watch(_: Command, _: RunLimits, _: bool, _: &Postponed) -> io::Result<Option<Watched>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn alternate(
        _: [(Command, RunLimits); 2],
        _: TurnRules,
        _: &Postponed,
    ) -> io::Result<Option<[Watched; 2]>> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
