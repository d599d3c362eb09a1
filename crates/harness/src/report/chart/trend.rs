//! Throughput from run to run.

use anyhow::Result;

use super::Chart;
use super::canvas;
use super::paint::Mark;
use super::scale::Scale;
use crate::record::{Analysis, Variant, distinct};
use crate::report::shortlist::leaders;

/// Follows the latest run's baseline and leaders back through `runs`, which are in order of time. Each run
/// comes with whether it can be held against the one before.
pub fn draw(runs: &[(&Analysis, bool)]) -> Result<Option<Chart>> {
    let Some((latest, _)) =
        runs.iter().rfind(|(run, _)| run.overall.rows.iter().any(|row| row.rates.mb_per_s.is_some()))
    else {
        return Ok(None);
    };
    let baseline = latest.overall.row(latest.run.plan.baseline());
    let followed = distinct(
        baseline.into_iter().chain(leaders(&latest.run.plan, &latest.overall)).map(|row| row.variant),
    );
    let lines: Vec<_> = followed.iter().map(|variant| stretches(runs, variant)).collect();

    let legend: Vec<_> =
        (0..).zip(&followed).map(|(index, v)| (v.name.as_str(), Mark::of_series(index))).collect();
    let x = Scale::counting("run", runs.len() as f64);
    let rates = lines.iter().flatten().flatten().flat_map(|&(_, rate)| [rate / 1.1, rate * 1.1]);
    let svg = canvas::plane(&legend, x, Scale::log("MB/s (log scale)", rates), |canvas, plot| {
        for (stretches, &(_, mark)) in lines.iter().zip(&legend) {
            stretches.iter().try_for_each(|points| canvas::marked_line(canvas, plot, points, mark))?;
        }
        Ok(())
    })?;
    let caption = "The latest run’s baseline and fastest variants, as geometric means over the datasets. A line \
                   breaks where the machine or the datasets changed.";
    Ok(Some(Chart::new("trend", "Trend", caption, svg)))
}

/// The variant's throughput in each run, split wherever a line would mislead.
fn stretches(runs: &[(&Analysis, bool)], variant: &Variant) -> Vec<Vec<(f64, f64)>> {
    let mut stretches = Vec::new();
    let mut points = Vec::new();
    for (number, (run, is_comparable)) in (1..).zip(runs) {
        if !is_comparable {
            stretches.push(std::mem::take(&mut points));
        }
        let row = run.overall.rows.iter().find(|row| row.variant.is_counterpart_of(variant));
        points.extend(row.and_then(|row| Some((f64::from(number), f64::from(row.rates.mb_per_s?)))));
    }
    stretches.push(points);
    stretches
}
