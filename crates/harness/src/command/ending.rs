//! The ways in which a program can end.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

/// How a program ended. `Display` formats it as a phrase to print after the program's name, such as "exited
/// with status 3".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Success,
    /// The program exited with this non-zero status.
    Exited(i32),
    /// The program was killed by this signal or, on Windows, by this exception. On Unix, an exit status from
    /// 129 to 159 also counts, because that is how a shell reports a signal.
    Crashed(i32),
    /// The harness killed the program when it reached this time limit.
    TimedOut(Duration),
    /// The harness killed the program because it exceeded the output limit.
    Flooded,
}

impl Ending {
    /// Returns the exit code that a wrapper process should use to report its child's `status`. As in a shell,
    /// death by a signal becomes 128 plus the signal's number.
    pub fn shell_status(status: ExitStatus) -> i32 {
        match Self::from(status) {
            Self::Crashed(signal) if signal > 0 => 128 + signal,
            _ => status.code().unwrap_or(1),
        }
    }
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Crashed(signal);
        }
        match status.code().unwrap_or(1) {
            0 => Self::Success,
            // A shell reports the signal that killed its child as 128 plus the signal's number.
            code @ 129..=159 if cfg!(unix) => Self::Crashed(code - 128),
            // On Windows, an exception appears as an exit code with the top bit set.
            code if code < -1 => Self::Crashed(code),
            code => Self::Exited(code),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Success => write!(f, "succeeded"),
            Self::Exited(code) => write!(f, "exited with status {code}"),
            Self::Crashed(code) if code < 0 => write!(f, "crashed with exception {code:#x}"),
            Self::Crashed(signal) => write!(f, "crashed with signal {signal}{}", meaning(signal)),
            Self::TimedOut(limit) => write!(f, "timed out after {}", humantime::format_duration(limit)),
            Self::Flooded => write!(f, "was stopped for printing without end"),
        }
    }
}

/// Returns a short explanation of a common signal, or an empty string. The listed signals have the same
/// number on every Unix.
fn meaning(signal: i32) -> &'static str {
    match signal {
        4 => " (illegal instruction)",
        6 => " (aborted)",
        8 => " (arithmetic error)",
        9 => " (killed, perhaps for lack of memory)",
        11 => " (segmentation fault)",
        _ => "",
    }
}
