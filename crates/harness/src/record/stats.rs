//! The typical value of some times or ratios, and how sure it is.
//!
//! Disturbances multiply a time, so everything is done on logarithms. The centre is a trimmed mean, which
//! a stray sample cannot drag along, and its interval is Student's t on the winsorised variance (Tukey and
//! McLaughlin; Yuen for two groups). The intervals of one question share its risk, by Bonferroni's rule.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance that any interval of a question misses the truth.
pub const RISK: f64 = 0.05;
/// A run that stops once its intervals are narrow tends to stop when they are too narrow by chance. With this
/// nominal risk, its true one stays within [`RISK`].
pub const RISK_WITH_EARLY_STOP: f64 = 0.025;
/// Two times that surely differ by no more than this share count as about the same.
const CLOSE: f64 = 0.05;
/// One value in this many is set aside at each end.
const TRIM: usize = 8;

/// A trimmed geometric mean with its uncertainty.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    log_mean: f64,
    /// The squared standard error of `log_mean`.
    variance: f64,
    /// Degrees of freedom; none for a single value.
    freedom: f64,
}

impl Estimate {
    /// `None` without values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut logs: Vec<f64> = values.into_iter().map(f64::ln).collect();
        logs.sort_by(f64::total_cmp);
        let cut = logs.len() / TRIM;
        let kept = &logs[cut..logs.len() - cut];
        let (&least, &most) = kept.first().zip(kept.last())?;

        let winsorised = || logs.iter().map(|log| log.clamp(least, most));
        let centre = mean(winsorised())?;
        let squares: f64 = winsorised().map(|log| (log - centre).powi(2)).sum();
        let count = kept.len() as f64;
        Some(Self {
            log_mean: mean(kept.iter().copied())?,
            variance: squares / (count * (count - 1.0).max(1.0)),
            // With the textbook's `count - 1`, a trimmed mean's 5% risk is nearer 7% among many comparisons.
            freedom: count - if cut > 0 { 1.5 } else { 1.0 },
        })
    }

    pub fn value(self) -> f64 {
        self.log_mean.exp()
    }

    /// The quotient of two independent estimates, with Welch's degrees of freedom.
    pub fn over(self, divisor: Self) -> Self {
        let variance = self.variance + divisor.variance;
        let spread = self.variance.powi(2) / self.freedom + divisor.variance.powi(2) / divisor.freedom;
        Self {
            log_mean: self.log_mean - divisor.log_mean,
            variance,
            freedom: if spread > 0.0 { variance.powi(2) / spread } else { self.freedom.min(divisor.freedom) },
        }
    }

    /// The interval that misses the truth with this chance.
    pub fn interval(self, risk: f64) -> Ratio {
        let margin = StudentsT::new(0.0, 1.0, self.freedom)
            .map_or(f64::INFINITY, |t| t.inverse_cdf(1.0 - risk / 2.0) * self.variance.sqrt());
        Ratio {
            value: self.value(),
            low: (self.log_mean - margin).exp(),
            high: (self.log_mean + margin).exp(),
        }
    }
}

/// How many times as fast one thing is as another. Too few rounds give an interval from 0 to infinity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    pub fn verdict(self) -> Verdict {
        if self.low > 1.0 {
            Verdict::Faster
        } else if self.high < 1.0 {
            Verdict::Slower
        } else {
            Verdict::NoDifference
        }
    }

    /// The same comparison seen from the other side, which is also the ratio of the times.
    pub fn inverse(self) -> Self {
        Self { value: self.value.recip(), low: self.high.recip(), high: self.low.recip() }
    }

    /// How far the interval reaches from the estimate: 0.01 for ±1%.
    pub fn half_width(self) -> f64 {
        self.high / self.value - 1.0
    }

    /// Whether it leaves so little room that "no measurable difference" means "about the same".
    pub fn is_close(self) -> bool {
        self.largest_difference() <= CLOSE
    }

    /// The largest difference, either way, that the interval leaves possible.
    pub fn largest_difference(self) -> f64 {
        self.high.max(self.low.recip()) - 1.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Faster,
    Slower,
    NoDifference,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::NoDifference => "no measurable difference",
        }
    }
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    mean(values.into_iter().map(f64::ln)).map(f64::exp)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_logs(logs: &[f64]) -> Estimate {
        Estimate::of(logs.iter().map(|log| log.exp())).unwrap()
    }

    #[test]
    fn a_few_values_give_students_interval() {
        // The mean is 3, its standard error 0.7071, and t(4) is 2.776 at 95% and 4.604 at 99%.
        let estimate = of_logs(&[1.0, 2.0, 3.0, 4.0, 5.0]);
        assert!((estimate.interval(RISK).high.ln() - 4.963).abs() < 1e-3);
        assert!((estimate.interval(RISK / 5.0).low.ln() + 0.256).abs() < 1e-3);
    }

    #[test]
    fn one_stray_value_moves_neither_the_centre_nor_the_interval() {
        let with_last = |last| of_logs(&[0.10, 0.11, 0.09, 0.10, 0.12, 0.08, 0.10, last]).interval(RISK);
        assert_eq!(with_last(0.13), with_last(3.0));
    }

    #[test]
    fn a_single_value_proves_nothing() {
        let (one, many) = (of_logs(&[2.0]), of_logs(&[0.0, 0.01, 0.02]));
        for estimate in [one, one.over(many), many.over(one)] {
            assert_eq!((estimate.interval(RISK).low, estimate.interval(RISK).high), (0.0, f64::INFINITY));
        }
        assert!(Estimate::of([]).is_none());
    }
}
