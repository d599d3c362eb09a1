//! A series of times, or ratios of times, with one value for each round (repetition) of a benchmark.
//!
//! Two series are combined round by round, so that slow changes in the machine's speed cancel out.

use std::collections::BTreeMap;

use super::stats::{Estimate, Fraction, Margins, geometric_mean, mean};

/// One time, or one ratio of times, for each round of a benchmark.
#[derive(Clone, Debug, Default)]
pub struct Series {
    rounds: BTreeMap<u32, Fraction>,
    /// Bounds on a systematic error that may affect all rounds alike.
    bias: Margins,
}

impl FromIterator<(u32, f64)> for Series {
    fn from_iter<I: IntoIterator<Item = (u32, f64)>>(times: I) -> Self {
        let rounds =
            times.into_iter().map(|(round, time)| (round, Fraction { numerator: time, denominator: 1.0 }));
        Self { rounds: rounds.collect(), bias: Margins::default() }
    }
}

impl Series {
    pub fn iter(&self) -> impl Iterator<Item = (u32, f64)> {
        self.rounds.iter().map(|(&round, fraction)| (round, fraction.value()))
    }

    pub fn with_bias(self, bias: Margins) -> Self {
        Self { bias, ..self }
    }

    pub fn with_more_bias(self, more: Margins) -> Self {
        Self { bias: self.bias.plus(more), ..self }
    }

    pub fn with_bias_of_at_most(self, most: f64) -> Self {
        Self { bias: Margins { below: self.bias.below.min(most), above: self.bias.above.min(most) }, ..self }
    }

    /// Divides by `divisor` round by round. Rounds that are missing from either series are dropped.
    pub fn over(&self, divisor: &Self) -> Self {
        self.times(&divisor.inverse())
    }

    /// Multiplies by `factor` round by round. Rounds that are missing from either series are dropped.
    pub fn times(&self, factor: &Self) -> Self {
        let product = |(&round, one): (&u32, &Fraction)| {
            let other = factor.rounds.get(&round)?;
            let numerator = one.numerator * other.numerator;
            Some((round, Fraction { numerator, denominator: one.denominator * other.denominator }))
        };
        Self { rounds: self.rounds.iter().filter_map(product).collect(), bias: self.bias.plus(factor.bias) }
    }

    pub fn inverse(&self) -> Self {
        let inverse = |it: &Fraction| Fraction { numerator: it.denominator, denominator: it.numerator };
        Self {
            rounds: self.rounds.iter().map(|(&round, it)| (round, inverse(it))).collect(),
            bias: self.bias.inverse(),
        }
    }

    pub fn rounds(&self) -> usize {
        self.rounds.len()
    }

    /// Combines several series into their geometric mean, round by round. Empty series are ignored, and a
    /// round is dropped unless every remaining series has it.
    pub fn pool(all: impl IntoIterator<Item = Self>) -> Self {
        let all: Vec<Self> = all.into_iter().filter(|series| !series.rounds.is_empty()).collect();
        let pooled = |round: &u32| {
            let each: Vec<&Fraction> =
                all.iter().map(|series| series.rounds.get(round)).collect::<Option<_>>()?;
            let numerator = geometric_mean(each.iter().map(|it| it.numerator))?;
            let denominator = geometric_mean(each.iter().map(|it| it.denominator))?;
            Some((*round, Fraction { numerator, denominator }))
        };
        Self {
            rounds: all
                .first()
                .into_iter()
                .flat_map(|first| first.rounds.keys())
                .filter_map(pooled)
                .collect(),
            bias: Margins {
                below: mean(all.iter().map(|series| series.bias.below)).unwrap_or(0.0),
                above: mean(all.iter().map(|series| series.bias.above)).unwrap_or(0.0),
            },
        }
    }

    pub fn estimate(&self) -> Option<Estimate> {
        Some(Estimate::of(&self.rounds.values().copied().collect::<Vec<_>>())?.widened(self.bias))
    }

    /// Returns the lowest value, the highest value and the standard deviation, or `None` if there are fewer
    /// than two rounds.
    pub fn spread(&self) -> Option<Spread> {
        let values = || self.iter().map(|(_, value)| value);
        let centre = mean(values()).filter(|_| self.rounds() > 1)?;
        let squares: f64 = values().map(|value| (value - centre).powi(2)).sum();
        Some(Spread {
            least: values().reduce(f64::min)?,
            most: values().reduce(f64::max)?,
            deviation: (squares / (self.rounds() - 1) as f64).sqrt(),
        })
    }
}

/// How much the rounds of a series differ.
pub struct Spread {
    pub least: f64,
    pub most: f64,
    pub deviation: f64,
}
