//! The typical value of some times or ratios, and how sure it is.
//!
//! Disturbances multiply a time, so the work is done on logarithms. The usual centre is a trimmed mean, whose confidence
//! interval is Student's t on the winsorised variance (Tukey and McLaughlin; Yuen for two groups).
//!
//! Trimming would hide a program that is slow now and then. So each estimate is compared with the ratio of the arithmetic means
//! of all rounds, and that ratio replaces it if the two differ by over 1%. The intervals of one question share its risk, by
//! Bonferroni's rule.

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

/// If the mean of all rounds is further than this share from the trimmed mean, no round is set aside.
const MOST_HIDDEN: f64 = 0.01;

/// The ratio of two times in one round, or one time over 1.
#[derive(Clone, Copy, Debug)]
pub struct Fraction {
    pub numerator: f64,
    pub denominator: f64,
}

impl Fraction {
    pub fn value(self) -> f64 {
        self.numerator / self.denominator
    }
}

/// How far an interval is extended at each end for an error that more rounds would not reduce, as logarithms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margins {
    pub below: f64,
    pub above: f64,
}

impl Margins {
    pub fn plus(self, more: Self) -> Self {
        Self { below: self.below + more.below, above: self.above + more.above }
    }

    /// The margins of the reciprocal.
    pub fn inverse(self) -> Self {
        Self { below: self.above, above: self.below }
    }

    /// The larger one as a share: 0.01 for 1%.
    pub fn largest(self) -> f64 {
        self.below.max(self.above).exp_m1()
    }
}

/// What an estimate has done with its highest and lowest rounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extremes {
    /// So many rounds were set aside. The interval includes `mean`, the value with them.
    SetAside { rounds: usize, mean: f64 },
    /// All rounds count, because the value without the extremes, `trimmed`, is too different.
    Kept { trimmed: f64 },
    /// There are too few rounds to set any aside.
    TooFew,
}

/// The typical value of some rounds, with its uncertainty.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    log_mean: f64,
    /// The squared standard error of `log_mean`.
    variance: f64,
    /// Degrees of freedom; none for a single value.
    freedom: f64,
    /// How far the rounds that were set aside would move `log_mean`. The interval reaches at least so far.
    hidden: f64,
    margins: Margins,
    pub extremes: Extremes,
}

impl Estimate {
    /// `None` without rounds.
    pub fn of(rounds: &[Fraction]) -> Option<Self> {
        let trimmed = Self::trimmed(rounds)?;
        let set_aside = 2 * (rounds.len() / TRIM);
        if set_aside == 0 {
            return Some(trimmed);
        }
        let all = Self::of_means(rounds)?;
        let hidden = all.log_mean - trimmed.log_mean;
        Some(if hidden.abs() > MOST_HIDDEN {
            Self { extremes: Extremes::Kept { trimmed: trimmed.value() }, ..all }
        } else {
            Self { hidden, extremes: Extremes::SetAside { rounds: set_aside, mean: all.value() }, ..trimmed }
        })
    }

    /// The geometric mean without the highest and the lowest eighth.
    fn trimmed(rounds: &[Fraction]) -> Option<Self> {
        let mut logs: Vec<f64> = rounds.iter().map(|round| round.value().ln()).collect();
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
            hidden: 0.0,
            margins: Margins::default(),
            extremes: Extremes::TooFew,
        })
    }

    /// The mean of the numerators over the mean of the denominators. Its variance comes from the delta method, in which
    /// a disturbance of both in the same round cancels.
    fn of_means(rounds: &[Fraction]) -> Option<Self> {
        let numerator = mean(rounds.iter().map(|round| round.numerator))?;
        let denominator = mean(rounds.iter().map(|round| round.denominator))?;
        let residual = |round: &Fraction| round.numerator / numerator - round.denominator / denominator;
        let squares: f64 = rounds.iter().map(|round| residual(round).powi(2)).sum();
        let count = rounds.len() as f64;
        Some(Self {
            log_mean: (numerator / denominator).ln(),
            variance: squares / (count * (count - 1.0)),
            freedom: count - 1.0,
            hidden: 0.0,
            margins: Margins::default(),
            extremes: Extremes::TooFew,
        })
    }

    pub fn widened(self, margins: Margins) -> Self {
        Self { margins: self.margins.plus(margins), ..self }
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
            hidden: self.hidden - divisor.hidden,
            margins: self.margins.plus(divisor.margins.inverse()),
            extremes: self.extremes,
        }
    }

    /// The interval that misses the truth with this chance.
    pub fn interval(self, risk: f64) -> Ratio {
        let reach = StudentsT::new(0.0, 1.0, self.freedom)
            .map_or(f64::INFINITY, |t| t.inverse_cdf(1.0 - risk / 2.0) * self.variance.sqrt());
        let below = reach.max(-self.hidden);
        let above = reach.max(self.hidden);
        Ratio {
            value: self.value(),
            low: (self.log_mean - below - self.margins.below).exp(),
            high: (self.log_mean + above + self.margins.above).exp(),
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
    /// The ratio of something to itself.
    pub const ONE: Self = Self { value: 1.0, low: 1.0, high: 1.0 };

    pub fn scaled(self, factor: f64) -> Self {
        Self { value: self.value * factor, low: self.low * factor, high: self.high * factor }
    }

    /// The product of two ratios whose errors are independent.
    pub fn times(self, other: Self) -> Self {
        let value = self.value * other.value;
        let below = (self.value / self.low).ln().hypot((other.value / other.low).ln());
        let above = (self.high / self.value).ln().hypot((other.high / other.value).ln());
        Self { value, low: value / below.exp(), high: value * above.exp() }
    }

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

    /// How far the interval reaches from the estimate on its longer side: 0.01 for ±1%.
    pub fn half_width(self) -> f64 {
        (self.high / self.value).max(self.value / self.low) - 1.0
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
        let rounds: Vec<_> =
            logs.iter().map(|log| Fraction { numerator: log.exp(), denominator: 1.0 }).collect();
        Estimate::of(&rounds).unwrap()
    }

    #[test]
    fn a_few_values_give_students_interval() {
        // The mean is 3, its standard error 0.7071, and t(4) is 2.776 at 95% and 4.604 at 99%.
        let estimate = of_logs(&[1.0, 2.0, 3.0, 4.0, 5.0]);
        assert!((estimate.interval(RISK).high.ln() - 4.963).abs() < 1e-3);
        assert!((estimate.interval(RISK / 5.0).low.ln() + 0.256).abs() < 1e-3);
    }

    #[test]
    fn a_stray_value_is_set_aside_only_while_it_moves_the_mean_by_under_one_percent() {
        let with_last = |last: f64| of_logs(&[[0.0; 15].as_slice(), &[last.ln()]].concat());
        let small = with_last(1.16);
        let large = with_last(1.17);
        assert!(matches!(small.extremes, Extremes::SetAside { rounds: 4, .. }) && small.value() == 1.0);
        assert!((small.interval(RISK).high - 1.01).abs() < 1e-9);
        assert_eq!(large.extremes, Extremes::Kept { trimmed: 1.0 });
        assert!((large.value() - (1.0 + 0.17 / 16.0)).abs() < 1e-9);
    }

    #[test]
    fn a_single_value_proves_nothing() {
        let one = of_logs(&[2.0]);
        let many = of_logs(&[0.0, 0.01, 0.02]);
        for estimate in [one, one.over(many), many.over(one)] {
            assert_eq!((estimate.interval(RISK).low, estimate.interval(RISK).high), (0.0, f64::INFINITY));
        }
        assert!(Estimate::of(&[]).is_none());
    }
}
