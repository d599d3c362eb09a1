//! Widens the confidence interval of a speed-up to allow for drift.
//!
//! *Drift* is a slow change in the true ratio of two programs' times. A change in the machine's load does not
//! slow all kinds of work equally, so it changes the ratio of two programs that do different work. The load
//! can stay high or low for minutes. All rounds of a short run then agree with each other, but not with
//! another run. The rounds of one run cannot show the drift, so the *allowance* for drift (the amount by
//! which the interval is widened) is an assumption.

use super::{Ratio, Run};

/// The allowance for drift if one program takes far longer than the other. For a smaller difference in time,
/// this constant is multiplied by the square root of the relative difference, as if that difference consisted
/// of many parts that drift independently.
///
/// The allowance covers the drift of two pairs on a shared machine: 84% more time for `gzip -5` than for
/// `gzip -4` drifts from 80% to 88%, and 4.3% more time for starting 64 threads drifts from 3.5% to 5.2%.
const LARGEST_ALLOWANCE: f64 = 0.04;
/// The machine's load is assumed to stay at one level for about this long. A longer run averages over several
/// levels, so the allowance is divided by the square root of the number of levels.
const STEADY_SECONDS: f64 = 120.0;

/// The allowance for drift in the speed-ups of one run.
#[derive(Clone, Copy)]
pub struct Drift {
    largest_allowance: f64,
}

impl Drift {
    pub fn of(run: &Run) -> Self {
        let levels = (run.timed_seconds / STEADY_SECONDS).max(1.0);
        Self { largest_allowance: LARGEST_ALLOWANCE / levels.sqrt() }
    }

    /// Returns how far `speedup` may drift to either side, as a natural logarithm.
    pub fn allowance(self, speedup: Ratio) -> f64 {
        // The difference between the two times, as a fraction of the longer one.
        let difference = 1.0 - speedup.value.min(speedup.value.recip());
        self.largest_allowance * difference.sqrt()
    }

    /// Adds the allowance to the confidence interval of `speedup`, as an independent error.
    pub(super) fn widen(self, speedup: Ratio) -> Ratio {
        let factor = self.allowance(speedup).exp();
        speedup.times(Ratio { value: 1.0, low: factor.recip(), high: factor })
    }

    /// Whether the half-width of a widened `speedup` would be at most `precision` without the allowance.
    pub fn is_precise(self, speedup: Ratio, precision: f64) -> bool {
        speedup.half_width().ln_1p() <= precision.ln_1p().hypot(self.allowance(speedup))
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Analysis, synthetic};

    /// Returns the half-width of the interval in percent, for a run without noise in which a contender takes
    /// `slowdown` times as long as the baseline. All samples together take `seconds`.
    fn half_width(slowdown: f64, seconds: f64) -> String {
        let mut plan = synthetic::plan(&["a"], &["auto", "@rival"], 4);
        plan.variants.truncate(2);
        let baseline_seconds = seconds / 4.0 / (1.0 + slowdown);
        let run = synthetic::run(plan, |_, variant, _| {
            baseline_seconds * if variant.is_contender() { slowdown } else { 1.0 }
        });
        let speedup = Analysis::new(&run).overall.row(&run.plan.variants[1]).unwrap().speedup.unwrap();
        format!("{:.1}", 100.0 * speedup.half_width())
    }

    #[test]
    fn the_allowance_grows_with_the_difference_up_to_four_percent() {
        let widths = [1.0, 1.02, 2.0, 0.5, 1000.0].map(|slowdown| half_width(slowdown, 10.0));
        assert_eq!(widths, ["0.0", "0.6", "2.9", "2.9", "4.1"]);
    }

    #[test]
    fn the_allowance_shrinks_after_two_minutes() {
        assert_eq!([120.0, 130.0, 480.0].map(|seconds| half_width(2.0, seconds)), ["2.9", "2.8", "1.4"]);
    }
}
