//! A positive number for each round. Arithmetic goes round by round, which is what cancels drift.

use std::collections::BTreeMap;

use super::stats::{Estimate, geometric_mean};

/// Times, or ratios of times, by round.
#[derive(Clone, Debug, Default)]
pub struct Series(BTreeMap<u32, f64>);

impl FromIterator<(u32, f64)> for Series {
    fn from_iter<I: IntoIterator<Item = (u32, f64)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl Series {
    pub fn iter(&self) -> impl Iterator<Item = (u32, f64)> {
        self.0.iter().map(|(&round, &value)| (round, value))
    }

    /// The quotient, in the rounds that both have.
    pub fn over(&self, divisor: &Self) -> Self {
        self.iter().filter_map(|(round, value)| Some((round, value / divisor.0.get(&round)?))).collect()
    }

    /// The product, in the rounds that both have.
    pub fn times(&self, factor: &Self) -> Self {
        self.iter().filter_map(|(round, value)| Some((round, value * factor.0.get(&round)?))).collect()
    }

    pub fn inverse(&self) -> Self {
        self.iter().map(|(round, value)| (round, value.recip())).collect()
    }

    pub fn rounds(&self) -> usize {
        self.0.len()
    }

    /// The geometric mean, in the rounds that all have. An empty series does not take part.
    pub fn pool(all: impl IntoIterator<Item = Self>) -> Self {
        let all: Vec<Self> = all.into_iter().filter(|series| !series.0.is_empty()).collect();
        let pooled = |round: &u32| {
            let values: Vec<f64> =
                all.iter().map(|series| series.0.get(round).copied()).collect::<Option<_>>()?;
            Some((*round, geometric_mean(values)?))
        };
        all.first().into_iter().flat_map(|first| first.0.keys()).filter_map(pooled).collect()
    }

    pub fn estimate(&self) -> Option<Estimate> {
        Estimate::of(self.0.values().copied())
    }
}
