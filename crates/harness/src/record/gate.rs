//! The regression gate, which checks whether one program is slower than another by more than an allowed
//! fraction (the *allowance*).
//!
//! A *variant* is one program with one set of options.

use super::{DatasetInfo, Ratio, Variant, Verdict};

/// The outcome of a regression gate or of one of its checks, ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ruling {
    /// The whole confidence interval lies within the allowed slowdown.
    Pass,
    /// The measurements are too noisy to show whether the slowdown is within the allowance.
    Undecided,
    /// The slowdown is statistically significant, and its estimate exceeds the allowance.
    Fail,
}

impl Ruling {
    /// Decides the outcome for one `speedup`. `allowance` is the allowed slowdown as a fraction of the time:
    /// 0.05 for 5%.
    pub fn of(speedup: Ratio, allowance: f64) -> Self {
        let time = speedup.inverse();
        if speedup.verdict() == Verdict::Slower && time.value > 1.0 + allowance {
            Self::Fail
        } else if time.high <= 1.0 + allowance {
            Self::Pass
        } else {
            Self::Undecided
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Undecided => "undecided",
            Self::Fail => "fail",
        }
    }
}

pub struct Gate<'run> {
    pub allowance: f64,
    pub checks: Vec<Check<'run>>,
    /// The variants that gave a wrong answer, crashed or timed out. Any of them fails the gate.
    pub failed: Vec<&'run str>,
    /// The variants that left a process running after they exited. Any such variant also fails the gate.
    pub leaving_work: Vec<&'run str>,
}

/// One comparison that a regression gate checks against its allowed slowdown.
pub struct Check<'run> {
    pub variant: &'run Variant,
    /// What `variant` is compared with. `None` means that it is compared with its own time in an earlier run.
    pub reference: Option<&'run Variant>,
    /// The dataset of the comparison, or `None` for all datasets together.
    pub dataset: Option<&'run DatasetInfo>,
    pub speedup: Ratio,
}

impl<'run> Gate<'run> {
    pub fn ruling(&self) -> Ruling {
        match self.worst() {
            _ if !(self.failed.is_empty() && self.leaving_work.is_empty()) => Ruling::Fail,
            Some(check) => self.ruling_on(check),
            None => Ruling::Undecided,
        }
    }

    pub fn ruling_on(&self, check: &Check) -> Ruling {
        Ruling::of(check.speedup, self.allowance)
    }

    /// Returns the check that decides the gate's outcome. Among the checks with the worst `Ruling`, this is
    /// the one with the largest estimated slowdown or, if all pass, the highest upper bound on its slowdown.
    pub fn worst(&self) -> Option<&Check<'run>> {
        let loss = |check: &Check| match self.ruling_on(check) {
            Ruling::Pass => check.speedup.inverse().high,
            _ => check.speedup.inverse().value,
        };
        let order = |a: &&Check, b: &&Check| {
            self.ruling_on(a).cmp(&self.ruling_on(b)).then(loss(a).total_cmp(&loss(b)))
        };
        self.checks.iter().max_by(order)
    }

    /// Whether the gate is undecided, but the estimated slowdown of its worst check exceeds the allowance.
    pub fn leans_to_fail(&self) -> bool {
        let is_beyond = |check: &Check| check.speedup.inverse().value > 1.0 + self.allowance;
        self.ruling() == Ruling::Undecided && self.worst().is_some_and(is_beyond)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_needs_the_whole_interval_and_a_fail_a_measurable_loss() {
        for ([low, value, high], ruling) in [
            ([1.01, 1.06, 1.12], Ruling::Fail),
            ([0.99, 1.10, 1.22], Ruling::Undecided),
            ([1.02, 1.04, 1.051], Ruling::Undecided),
            ([1.02, 1.04, 1.049], Ruling::Pass),
            ([0.50, 0.60, 0.70], Ruling::Pass),
            ([0.0, 0.60, f64::INFINITY], Ruling::Undecided),
        ] {
            assert_eq!(Ruling::of(Ratio { value, low, high }.inverse(), 0.05), ruling, "{value}");
        }
    }
}
