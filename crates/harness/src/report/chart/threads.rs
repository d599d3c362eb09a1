//! A chart of the speed-up against the number of threads, compared with ideal linear scaling.

use std::num::NonZeroU32;

use anyhow::Result;
use plotters::prelude::Color;

use super::Chart;
use super::canvas;
use super::paint::{MUTED, Mark, Symbol};
use super::scale::Scale;
use crate::record::{Analysis, AxisUse, Question, Ranking, Ratio};
use crate::report::number::{interval, short, times};

pub fn draw(analysis: &Analysis, ranking: &Ranking) -> Result<Option<Chart>> {
    let plan = &analysis.run.plan;
    let questions = analysis.questions_on(ranking);
    let program = |question: &Question| {
        question.context.first().map_or(plan.program(plan.baseline()), |&(_, program)| program).to_owned()
    };
    let scalings = questions.iter().filter(|question| question.axis.usage == Some(AxisUse::Scaling));
    let curves: Vec<(String, Curve)> =
        scalings.filter_map(|question| Some((program(question), Curve::of(question)?))).collect();
    // Skip this chart for fewer than three thread counts, because the report's bar chart of thread counts
    // compares two just as well.
    if curves.iter().all(|(_, curve)| curve.points.len() < 3) {
        return Ok(None);
    }
    let points = || curves.iter().flat_map(|(_, curve)| &curve.points);
    let reference = curves[0].1.reference;
    let most = points().map(|point| point.0).fold(1.0, f64::max);
    let ideal = [(1.0, reference.recip()), (most, most / reference)];
    let highest = points().map(|point| point.1.value).fold(ideal[1].1, f64::max);
    let y = Scale::linear("speed-up", 0.0..highest * 1.08).labelled(|tick| short(tick) + "×");
    let mut legend: Vec<_> =
        curves.iter().map(|(program, _)| (program.as_str(), Mark::of_program(plan, program))).collect();
    legend.push(("ideal", Mark(Symbol::Dash, MUTED)));

    let svg = canvas::plane(&legend, canvas::NARROW, Scale::counting("threads", most), y, |canvas, plot| {
        canvas::line(plot, ideal, MUTED)?;
        for ((_, curve), &(program, mark)) in curves.iter().zip(&legend) {
            canvas::line(
                plot,
                curve.points.iter().map(|&(threads, speedup)| (threads, speedup.value)),
                mark.1.stroke_width(2),
            )?;
            for &(threads, speedup) in &curve.points {
                canvas::line(
                    plot,
                    [(threads, speedup.low), (threads, speedup.high)],
                    mark.1.stroke_width(2),
                )?;
                let words =
                    format!("{program} on {threads}: {} ({})", times(speedup.value), interval(speedup));
                canvas.datum(plot.backend_coord(&(threads, speedup.value)), mark, words)?;
            }
        }
        Ok(())
    })?;
    Ok(Some(Chart::new(
        "threads",
        "Thread scaling",
        "The geometric mean over each engine’s variants, with 95% intervals.",
        svg,
    )))
}

struct Curve {
    reference: f64,
    /// Thread counts in rising order, each with its speed-up over `reference` threads.
    points: Vec<(f64, Ratio)>,
}

impl Curve {
    fn of(question: &Question) -> Option<Self> {
        let threads = |value: &str| value.parse::<NonZeroU32>().ok().map(|count| f64::from(count.get()));
        let reference = threads(question.reference)?;
        let mut points = vec![(reference, Ratio::ONE)];
        for effect in &question.effects {
            points.push((threads(effect.value)?, effect.speedup));
        }
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(Self { reference, points })
    }
}
