//! Throughput from run to run.

use anyhow::Result;

use super::Chart;
use super::canvas;
use super::paint::Mark;
use super::scale::Scale;
use crate::record::{Analysis, Variant};
use crate::report::number::{count, figure};
use crate::report::shortlist::leaders;

const MOST_LINES: usize = 8;

/// Follows each run's baseline and leaders through `runs`, which are in order of time. Each run comes with whether it can be
/// held against the one before.
pub fn draw(runs: &[(&Analysis, bool)]) -> Result<Option<Chart>> {
    let mut followed: Vec<&Variant> = Vec::new();
    for (run, _) in runs.iter().rev() {
        for row in
            run.overall.row(run.run.plan.baseline()).into_iter().chain(leaders(&run.run.plan, &run.overall))
        {
            if row.rates.mb_per_s.is_some()
                && !followed.iter().any(|known| known.is_counterpart_of(row.variant))
            {
                followed.push(row.variant);
            }
        }
    }
    if followed.is_empty() {
        return Ok(None);
    }
    let left_out = followed.split_off(MOST_LINES.min(followed.len())).len();
    let lines: Vec<_> = followed.iter().map(|variant| stretches(runs, variant)).collect();

    let legend: Vec<_> =
        (0..).zip(&followed).map(|(index, v)| (v.name.as_str(), Mark::of_series(index))).collect();
    let x = Scale::counting("run", runs.len() as f64);
    let rates = lines.iter().flatten().flatten().flat_map(|&(_, rate)| [rate / 1.1, rate * 1.1]);
    let svg = canvas::plane(&legend, x, Scale::log("MB/s (log scale)", rates), |canvas, plot| {
        for (stretches, &(name, mark)) in lines.iter().zip(&legend) {
            let words = |(run, rate)| format!("{name} in run {run}: {} MB/s", figure(rate));
            stretches.iter().try_for_each(|points| canvas::marked_line(canvas, plot, points, mark, words))?;
        }
        Ok(())
    })?;
    let omission = if left_out > 0 {
        format!("There is no room for {} of older runs.", count(left_out, "variant"))
    } else {
        String::new()
    };
    let caption = format!(
        "Each run’s baseline and fastest variants, as geometric means over the datasets. A line breaks where the machine or \
         the datasets changed, and a run without a throughput has no mark. {omission}"
    );
    Ok(Some(Chart::new("trend", "Trend", &caption, svg)))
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
