//! A scatter chart of peak memory against time, with a point for each variant (a program with its options).

use anyhow::Result;

use super::Chart;
use super::canvas;
use super::paint::{MUTED, Mark, Symbol};
use super::scale::Scale;
use crate::record::{Analysis, AxisUse, Ranking, Row, distinct};
use crate::report::number::figure;

/// The chart is drawn only if the largest peak memory is at least this many times the smallest. Otherwise it
/// adds nothing to the table.
const LEAST_SPREAD: f64 = 1.25;

pub fn draw(analysis: &Analysis, ranking: &Ranking) -> Result<Option<Chart>> {
    let plan = &analysis.run.plan;
    let point = |row: &Row| Some((row.seconds * 1e3, row.most(|usage| usage.peak_bytes)? / 1e6));
    let points: Vec<_> = ranking.rows.iter().filter_map(|row| Some((row.variant, point(row)?))).collect();
    let peaks = || points.iter().map(|(_, point)| point.1);
    // Skip the chart for fewer than three variants, because the table already shows everything about them.
    if points.len() < 3 || peaks().fold(0.0, f64::max) < LEAST_SPREAD * peaks().fold(f64::INFINITY, f64::min)
    {
        return Ok(None);
    }

    // A marker's shape identifies the program. If the axis used for the heat map's rows (such as the
    // allocator) has several values, the marker's colour identifies the value.
    let axis = plan.axis_for(AxisUse::MapRows);
    let values = axis.map(|axis| plan.values(axis)).filter(|all| all.len() > 1).unwrap_or_default();
    let mark = |program: &str, value: Option<&str>| {
        let Mark(shape, colour) = Mark::of_program(plan, program);
        match values.iter().position(|&each| value == Some(each)) {
            Some(index) => Mark(shape, Mark::of_series(index).1),
            None => Mark(shape, if values.is_empty() { colour } else { MUTED }),
        }
    };
    let programs = distinct(points.iter().map(|(variant, _)| plan.program(variant)));
    let mut legend: Vec<_> = programs.into_iter().map(|program| (program, mark(program, None))).collect();
    legend.extend(
        (0..).zip(&values).map(|(index, &name)| (name, Mark(Symbol::Dash, Mark::of_series(index).1))),
    );

    let x = Scale::log("time, ms (log scale)", points.iter().map(|(_, point)| point.0));
    let y = Scale::linear(
        "peak memory, MB",
        0.0..points.iter().map(|(_, point)| point.1).fold(1.0, f64::max) * 1.1,
    );
    let svg = canvas::plane(&legend, canvas::NARROW, x, y, |canvas, plot| {
        points.iter().try_for_each(|(variant, point)| {
            let words = format!("{}: {} ms, {} MB", variant.name, figure(point.0), figure(point.1));
            canvas.datum(
                plot.backend_coord(point),
                mark(plan.program(variant), axis.and_then(|axis| variant.value(axis))),
                words,
            )
        })
    })?;
    let caption = "One mark for each variant; lower left is better. Memory is the most that was resident in any \
                   sample, with the mapped dataset and the program itself.";
    Ok(Some(Chart::new("memory", "Memory against time", caption, svg)))
}
