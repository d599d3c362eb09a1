//! Detects a pair of programs whose speed ratio depends on what else the machine is doing.
//!
//! Comparing the times of the same round cancels noise that slows both programs alike. It cannot cancel noise
//! that slows only one, as when another process evicts one program's data from a shared cache. Such noise may
//! stay high or low for minutes, so all rounds of a run can miss the ratio that another run would measure.
//! The only evidence within one run is that one program's time varies far more than the other's. Such a pair
//! is called *unsteady*, and its confidence interval is widened by the standard deviation of a single round's
//! ratio.

use super::series::Series;
use super::stats::{Margins, RISK};
use super::{DatasetInfo, Variant};

/// A pair is unsteady if its ratio varies from round to round by at least `LEAST_DEVIATION`, and at least
/// `LEAST_FACTOR` times as much as the time of its steadier program. A pair with fewer than
/// `LEAST_ROUNDS` rounds is not examined.
const LEAST_DEVIATION: f64 = 0.03;
const LEAST_FACTOR: f64 = 3.0;
const LEAST_ROUNDS: usize = 8;

/// Each end of the interval moves by at most this fraction of its distance from 1. So a program that is slow
/// only in some runs is still reported as slower.
const MOST_SHARE: f64 = 0.5;

/// The evidence that a pair is unsteady, and the resulting allowance.
#[derive(Clone, Copy)]
pub struct Unsteady<'run> {
    pub dataset: &'run DatasetInfo,
    pub variants: [&'run Variant; 2],
    /// The standard deviations of the logarithms of the two variants' times.
    pub deviations: [f64; 2],
    /// The margins to add to the confidence interval of the first variant's speed-up over the second.
    margins: Margins,
}

impl<'run> Unsteady<'run> {
    /// Examines the `times` of two `variants`. Returns `None` if the pair is steady.
    pub(super) fn of(
        dataset: &'run DatasetInfo,
        variants: [&'run Variant; 2],
        times: &[Series; 2],
    ) -> Option<Self> {
        let speedups = times[1].over(&times[0]);
        let deviation = log_deviation(&speedups).filter(|_| speedups.rounds() >= LEAST_ROUNDS)?;
        let deviations = [log_deviation(&times[0])?, log_deviation(&times[1])?];
        let steadier = deviations[0].min(deviations[1]);
        if deviation < LEAST_DEVIATION.max(LEAST_FACTOR * steadier) {
            return None;
        }
        let speedup = speedups.estimate()?.interval(RISK);
        let margin = |end: f64| deviation.min(MOST_SHARE * end.ln().abs());
        let margins = Margins { below: margin(speedup.low), above: margin(speedup.high) };
        Some(Self { dataset, variants, deviations, margins })
    }

    /// Returns the margins of an unsteady pair, or 0 for a steady one.
    pub(super) fn margins(pair: Option<Self>) -> Margins {
        pair.map(|pair| pair.margins).unwrap_or_default()
    }
}

fn log_deviation(series: &Series) -> Option<f64> {
    let logs: Series = series.iter().map(|(round, value)| (round, value.ln())).collect();
    Some(logs.spread()?.deviation)
}
