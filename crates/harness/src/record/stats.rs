//! Estimates the typical value of a set of times or ratios, with a confidence interval.
//!
//! Noise changes a time by a factor, so the calculations use logarithms. There is one value per *round* (one
//! repetition of the measurements). The estimate is normally a trimmed mean. Its confidence interval is
//! Student's t on the winsorised variance (Tukey and McLaughlin; Yuen for two groups).
//!
//! Trimming would hide a program that is occasionally slow. So a second estimate is computed from the
//! arithmetic means of all rounds. It replaces the trimmed mean if the two differ by more than 1%.
//!
//! *Risk* means the probability that a confidence interval misses the true value. Intervals that answer the
//! same question, such as those of one ranking, divide the risk among them (Bonferroni correction).

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The accepted probability that any confidence interval in a group, such as one ranking, misses the true
/// value.
pub const RISK: f64 = 0.05;
/// The nominal risk for a run that may stop as soon as its confidence intervals are narrow. Such a run tends
/// to stop when the intervals are too narrow by chance, so it needs this stricter value to keep its true risk
/// within [`RISK`].
pub const RISK_WITH_EARLY_STOP: f64 = 0.025;
/// Two times count as about the same if the confidence interval of their ratio rules out a difference larger
/// than this fraction.
const CLOSE: f64 = 0.05;
/// The trimmed mean drops the highest `1 / TRIM` and the lowest `1 / TRIM` of the values.
const TRIM: usize = 8;

/// The trimmed mean is used only if it differs from the mean of all rounds by at most this fraction.
const MOST_HIDDEN: f64 = 0.01;

/// The ratio of two times that were measured in the same round. A single time is stored with a denominator of
/// 1.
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

/// The amounts by which the lower and the upper bound of a confidence interval are extended to allow for
/// bias, which more rounds would not reduce. Both are natural logarithms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margins {
    pub below: f64,
    pub above: f64,
}

impl Margins {
    pub fn plus(self, more: Self) -> Self {
        Self { below: self.below + more.below, above: self.above + more.above }
    }

    /// Returns the margins for the reciprocal of the ratio, which swaps `below` and `above`.
    pub fn inverse(self) -> Self {
        Self { below: self.above, above: self.below }
    }

    /// Returns the larger margin as a fraction: 0.01 for 1%.
    pub fn largest(self) -> f64 {
        self.below.max(self.above).exp_m1()
    }
}

/// Whether an estimate left out the rounds with the highest and the lowest values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extremes {
    /// The estimate leaves out `rounds` extreme rounds. `mean` is the value over all rounds, and the
    /// confidence interval is extended to include it.
    SetAside { rounds: usize, mean: f64 },
    /// The estimate uses all rounds, because leaving out the extremes would change it too much. `trimmed` is
    /// the value without the extremes.
    Kept { trimmed: f64 },
    /// There are fewer than `TRIM` rounds, so none is left out.
    TooFew,
}

/// The typical value of a time or a ratio over several rounds, with its uncertainty.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    log_mean: f64,
    /// The squared standard error of `log_mean`.
    variance: f64,
    /// The degrees of freedom, which are 0 for a single value.
    freedom: f64,
    /// How far `log_mean` would move if the trimmed rounds were included. The confidence interval extends at
    /// least this far.
    hidden: f64,
    margins: Margins,
    pub extremes: Extremes,
}

impl Estimate {
    /// Estimates the typical value of `rounds`. Returns `None` if `rounds` is empty.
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

    /// Estimates the geometric mean, leaving out the highest eighth and the lowest eighth of the values.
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
            // If values were trimmed, use half a degree of freedom less. With the usual `count - 1`, a
            // nominal risk of 5% is really nearer 7% when there are many comparisons.
            freedom: count - if cut > 0 { 1.5 } else { 1.0 },
            hidden: 0.0,
            margins: Margins::default(),
            extremes: Extremes::TooFew,
        })
    }

    /// Estimates the mean of the numerators divided by the mean of the denominators. The variance comes from
    /// the delta method, so noise that affects both times of a round equally cancels out.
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

    /// Divides this estimate by an independent one. The degrees of freedom come from Welch's approximation.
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

    /// Returns the confidence interval that misses the true value with probability `risk`, extended to
    /// include the mean of all rounds and then by the margins for bias.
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

/// A ratio, usually a speed-up, with the bounds of its confidence interval. With too few rounds, the interval
/// runs from 0 to infinity.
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

    /// Returns the reciprocal. This turns the speed-up of A over B into that of B over A, which is also A's
    /// time divided by B's.
    pub fn inverse(self) -> Self {
        Self { value: self.value.recip(), low: self.high.recip(), high: self.low.recip() }
    }

    /// Returns the relative distance from the estimate to the farther bound of its confidence interval: 0.01
    /// for ±1%.
    pub fn half_width(self) -> f64 {
        (self.high / self.value).max(self.value / self.low) - 1.0
    }

    /// Whether the whole confidence interval lies within `CLOSE` of 1. Only then can "no measurable
    /// difference" be reported as "about the same".
    pub fn is_close(self) -> bool {
        self.largest_difference() <= CLOSE
    }

    /// Returns the largest relative difference, faster or slower, that the confidence interval does not rule
    /// out.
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
