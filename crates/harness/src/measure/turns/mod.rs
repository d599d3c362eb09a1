//! Times two programs in turns of a few milliseconds, so that both meet the same noise.
//!
//! **The idea.** On a shared machine a core's speed changes every few tens of milliseconds. Two whole runs meet
//! different speeds. Two runs that alternate faster than that meet the same ones, and their ratio stays put.
//!
//! ```text
//!   speed    ▅▅▅▅▇▇▇▇▃▃▃▃▃▃▆▆▆▆▆▆
//!   whole    AAAAAAAAAABBBBBBBBBB
//!   turns    ABABABABABABABABABAB
//! ```
//!
//! **Where it fails.** A stopped program gets its waiting for free, and a process outside its group is never
//! stopped. Two programs that write the same file would corrupt it. A [`Survey`] of one whole run finds such programs, and
//! the turns keep looking for the first two kinds. [`Pair`](crate::record::Pair) deals with the cost of the pauses.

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

/// A program that has run while it was looked at.
pub struct Watched {
    pub finished: Finished,
    pub survey: Survey,
}

/// How two programs are to take turns.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux takes turns"))]
pub struct TurnRules {
    pub cores: Cores,
    pub turn_length: TurnLength,
    /// About how long each will take. The slower one gets longer turns, so that they end together.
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
