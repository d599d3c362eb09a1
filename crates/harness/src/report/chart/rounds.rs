//! A chart of each variant's time in each round (repetition), relative to its typical time. Only
//! uninterrupted runs are shown. It reveals stalls and drift in the machine's speed.

use anyhow::Result;
use plotters::prelude::Color;

use super::Chart;
use super::canvas;
use super::paint::{BLUE, MUTED, Mark, ORANGE, Symbol};
use super::scale::Scale;
use crate::record::{Analysis, Row};
use crate::report::number::change;

pub fn draw(analysis: &Analysis) -> Result<Option<Chart>> {
    let plan = &analysis.run.plan;
    let ranking = &analysis.overall;
    if ranking.rows.is_empty() || analysis.run.rounds < 3 {
        return Ok(None);
    }
    let points = |row: &Row| -> Vec<(f64, f64)> {
        row.times.iter().map(|(round, seconds)| (f64::from(round), seconds / row.whole_seconds)).collect()
    };
    let others =
        || ranking.rows.iter().chain(&ranking.read_limit).filter(|row| row.variant != plan.baseline());
    let twins = [
        ("baseline", Mark(Symbol::Dot, BLUE), ranking.row(plan.baseline())),
        ("control", Mark(Symbol::Square, ORANGE), ranking.control.as_ref()),
    ];
    let all = others().chain(twins.iter().filter_map(|&(_, _, row)| row)).flat_map(points);
    let y =
        Scale::log("time against its typical", all.map(|point| point.1).chain([0.97, 1.03])).labelled(change);
    let mut legend: Vec<_> =
        twins.iter().filter_map(|&(name, mark, row)| row.and(Some((name, mark)))).collect();
    legend.push(("each of the others", Mark(Symbol::Dash, MUTED)));

    let faintness = if ranking.rows.len() > 12 { 0.25 } else { 0.6 };
    let svg = canvas::plane(
        &legend,
        canvas::NARROW,
        Scale::counting("round", analysis.run.rounds.into()),
        y,
        |canvas, plot| {
            others().try_for_each(|row| canvas::line(plot, points(row), MUTED.mix(faintness)))?;
            let mut timed = twins.iter().filter_map(|&(name, mark, row)| Some((name, mark, row?)));
            timed.try_for_each(|(name, mark, row)| {
                canvas::marked_line(canvas, plot, &points(row), mark, |(round, time)| {
                    format!("{name} in round {round}: {}", change(time))
                })
            })
        },
    )?;
    let points = if ranking.datasets.len() == 1 {
        ""
    } else {
        "Here a point is the geometric mean over the datasets."
    };
    let caption = format!(
        "A line for each variant, with nothing left out. Lines that move together are drift, which pairing by round \
         cancels. {points}"
    );
    Ok(Some(Chart::new("rounds", "Every whole run, by round", &caption, svg)))
}
