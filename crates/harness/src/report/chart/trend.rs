//! Charts of a series of runs: the change in time that each run measured, and the raw throughput from run to
//! run.

use anyhow::Result;
use plotters::prelude::Color;

use super::Chart;
use super::canvas::{self, Canvas, HPos, Plot};
use super::labels::{clipped, text_width};
use super::paint::{BLUE, GREEN, INK, MUTED, Mark, RED, Symbol};
use super::scale::Scale;
use crate::record::{Ratio, Variant, Verdict};
use crate::report::history::{Step, change_with_interval};
use crate::report::number::{change, count, figure};
use crate::report::shortlist::leaders;

const MOST_LINES: usize = 8;

const REGRESSION: (&str, Mark) = ("regression", Mark(Symbol::Diamond, RED));
const FASTER: (&str, Mark) = ("faster", Mark(Symbol::Triangle, GREEN));
const OTHER: (&str, Mark) = ("no regression", Mark(Symbol::Ring, MUTED));
const CHAINED: (&str, Mark) = ("since the first run", Mark(Symbol::Square, BLUE));

/// Draws the change in time that each run measured, and the cumulative change since the first run.
pub fn changes(steps: &[Step], width: i32) -> Result<Option<Chart>> {
    let measured = (1..)
        .map(f64::from)
        .zip(steps)
        .filter_map(|(x, step)| Some((x, step, step.change.as_ref()?.speedup, step.since_first?)));
    let measured: Vec<_> = measured.collect();
    if measured.is_empty() {
        return Ok(None);
    }
    let times = measured.iter().flat_map(|&(_, _, own, chained)| [own.inverse(), chained.inverse()]);
    let ends = times.flat_map(|time| [time.low.max(time.value / 1.5), time.high.min(time.value * 1.5)]);
    let y = Scale::log("change in time", ends.chain([0.99, 1.01])).labelled(change);
    let kind = |step: &Step, own: Ratio| match own.verdict() {
        _ if step.is_regression() => REGRESSION,
        Verdict::Faster => FASTER,
        _ => OTHER,
    };
    let occurs =
        |(name, _): &(&str, Mark)| measured.iter().any(|&(_, step, own, _)| kind(step, own).0 == *name);
    let legend: Vec<_> = [REGRESSION, FASTER, OTHER].into_iter().filter(occurs).chain([CHAINED]).collect();

    let svg = canvas::plane(&legend, width, run_axis(steps), y, |canvas, plot| {
        name_runs(canvas, plot, steps)?;
        canvas::line(plot, [(0.0, 1.0), (f64::INFINITY, 1.0)], MUTED)?;
        // Draw a run's own change and its cumulative change slightly apart, because they are often equal and
        // would overlap.
        let chain = measured.iter().map(|&(x, _, _, chained)| (x + 0.08, chained.inverse().value));
        canvas::line(plot, chain, BLUE.mix(0.6).stroke_width(2))?;
        for &(x, step, own, chained) in &measured {
            let marks = [
                (x - 0.08, own, kind(step, own).1, "in this run"),
                (x + 0.08, chained, CHAINED.1, CHAINED.0),
            ];
            for (x, speedup, mark, scope) in marks {
                let time = speedup.inverse();
                canvas::line(plot, [(x, time.low), (x, time.high)], mark.1.stroke_width(2))?;
                let words =
                    format!("{}, {}, {scope}: {}", step.label, step.date, change_with_interval(speedup));
                canvas.datum(plot.backend_coord(&(x, time.value)), mark, words)?;
            }
        }
        Ok(())
    })?;
    let caption = "Lower is better. A run’s left mark is the change that it caused, and the blue line is the total so far. \
                   Whiskers are 95% confidence intervals.";
    Ok(Some(Chart::new("changes", "Change in time, run by run", caption, svg)))
}

fn run_axis(steps: &[Step]) -> Scale {
    Scale::linear("", 0.5..steps.len() as f64 + 0.5).with_ticks(Vec::new())
}

/// Writes the runs' labels and dates under the plot, skipping any that would overlap. Regressions have
/// priority, followed by the most recent runs.
fn name_runs(canvas: &Canvas, plot: &Plot, steps: &[Step]) -> Result<()> {
    let is_narrow = canvas.width == canvas::NARROW;
    let mut order: Vec<(usize, &Step)> = steps.iter().enumerate().rev().collect();
    order.sort_by_key(|(_, step)| !step.is_regression());
    let mut taken: Vec<std::ops::Range<i32>> = Vec::new();
    for (index, step) in order {
        let label = clipped(&step.label, if is_narrow { 7 } else { 16 });
        // A narrow chart leaves the year out.
        let date = step.date.split_once('-').filter(|_| is_narrow).map_or(step.date, |(_, rest)| rest);
        let half = text_width(&label).max(text_width(date)) / 2 + 4;
        let (x, foot) = plot.backend_coord(&(index as f64 + 1.0, 0.0));
        let x = x.min(canvas.width - half);
        if taken.iter().all(|other| other.end <= x - half || x + half <= other.start) {
            taken.push(x - half..x + half);
            canvas.text(
                (x, foot + 12),
                HPos::Center,
                if step.is_regression() { RED } else { INK },
                &label,
            )?;
            canvas.text((x, foot + 28), HPos::Center, MUTED, date)?;
        }
    }
    Ok(())
}

/// Draws the throughput, from run to run, of each run's baseline and of each program's fastest variant. At
/// most `MOST_LINES` variants are drawn, with priority for those of recent runs. `is_comparable` says for
/// each run whether it used the same machine and datasets as the previous run.
pub fn throughput(steps: &[Step], is_comparable: &[bool], width: i32) -> Result<Option<Chart>> {
    let mut followed: Vec<&Variant> = Vec::new();
    for run in steps.iter().rev().map(|step| step.analysis) {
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
    let lines: Vec<_> = followed.iter().map(|variant| stretches(steps, is_comparable, variant)).collect();

    let legend: Vec<_> =
        (0..).zip(&followed).map(|(index, v)| (v.name.as_str(), Mark::of_series(index))).collect();
    let rates = lines.iter().flatten().flatten().flat_map(|&(_, rate)| [rate / 1.1, rate * 1.1]);
    let svg = canvas::plane(
        &legend,
        width,
        run_axis(steps),
        Scale::log("MB/s (log scale)", rates),
        |canvas, plot| {
            name_runs(canvas, plot, steps)?;
            for (stretches, &(name, mark)) in lines.iter().zip(&legend) {
                let words = |(run, rate): (f64, f64)| {
                    format!("{name} in {}: {} MB/s", steps[run as usize - 1].label, figure(rate))
                };
                stretches
                    .iter()
                    .try_for_each(|points| canvas::marked_line(canvas, plot, points, mark, words))?;
            }
            Ok(())
        },
    )?;
    let omission = if left_out > 0 {
        format!("There is no room for {} of older runs.", count(left_out, "variant"))
    } else {
        String::new()
    };
    let caption = format!(
        "A machine’s speed drifts, so a step between two runs proves little. Points are geometric means over the datasets, and a \
         line breaks where the machine or the datasets changed. {omission}"
    );
    Ok(Some(Chart::new("trend", "Raw throughput, subject to drift", &caption, svg)))
}

/// Returns the variant's throughput in each run as line segments. A new segment starts at each run that is
/// not comparable with the previous one.
fn stretches(steps: &[Step], is_comparable: &[bool], variant: &Variant) -> Vec<Vec<(f64, f64)>> {
    let mut stretches = Vec::new();
    let mut points = Vec::new();
    for ((number, step), is_comparable) in (1..).zip(steps).zip(is_comparable) {
        if !is_comparable {
            stretches.push(std::mem::take(&mut points));
        }
        let row = step.analysis.overall.rows.iter().find(|row| row.variant.is_counterpart_of(variant));
        points.extend(row.and_then(|row| Some((f64::from(number), f64::from(row.rates.mb_per_s?)))));
    }
    stretches.push(points);
    stretches
}
