//! What more threads gain, against the ideal.

use anyhow::Result;

use super::Chart;
use super::canvas;
use super::paint::{MUTED, Mark, Symbol};
use super::scale::Scale;
use crate::record::{Analysis, AxisUse, Effect, Question, Ranking};
use crate::report::number::{short, times};

pub fn draw(analysis: &Analysis, ranking: &Ranking) -> Result<Option<Chart>> {
    let plan = &analysis.run.plan;
    let questions =
        analysis.questions.iter().filter(|question| question.axis.usage == Some(AxisUse::Scaling));
    let curves: Vec<(&str, Vec<(f64, f64)>)> = questions
        .filter_map(|question| {
            let program =
                question.context.first().map_or(plan.program(plan.baseline()), |&(_, program)| program);
            Some((program, curve(question, ranking)?))
        })
        .collect();
    let points = || curves.iter().flat_map(|(_, points)| points);
    let Some(fewest) = points().map(|point| point.0).reduce(f64::min) else { return Ok(None) };
    let most = points().map(|point| point.0).fold(fewest, f64::max);

    let ideal = [(fewest, 1.0), (most, most / fewest)];
    let highest = points().chain(&ideal).map(|point| point.1).fold(1.0, f64::max);
    let x = Scale::counting("threads", most);
    let y = Scale::linear("speed-up", 0.0..highest * 1.08).labelled(|tick| short(tick) + "×");
    // Curves often lie on top of each other, so the legend says where each ends.
    let key = |(program, points): &(&str, Vec<(f64, f64)>)| {
        (format!("{program}: {}", times(points[points.len() - 1].1)), Mark::of_program(plan, program))
    };
    let keys: Vec<_> = curves.iter().map(key).collect();
    let mut legend: Vec<_> = keys.iter().map(|(text, mark)| (text.as_str(), *mark)).collect();
    legend.push(("ideal", Mark(Symbol::Dash, MUTED)));

    let svg = canvas::plane(&legend, x, y, |canvas, plot| {
        canvas::line(plot, ideal, MUTED)?;
        curves
            .iter()
            .zip(&legend)
            .try_for_each(|((_, points), &(_, mark))| canvas::marked_line(canvas, plot, points, mark))
    })?;
    Ok(Some(Chart::new("threads", "Thread scaling", "The geometric mean over each engine’s variants.", svg)))
}

/// Thread counts in rising order, each with its speed-up over the fewest.
fn curve(question: &Question, ranking: &Ranking) -> Option<Vec<(f64, f64)>> {
    let speedup = |effect: &Effect| match ranking.datasets[..] {
        [only] => effect.by_dataset.iter().find(|(dataset, _)| *dataset == only).map(|&(_, speedup)| speedup),
        _ => Some(effect.speedup.value),
    };
    let threads =
        |value: &str| value.parse::<std::num::NonZeroU32>().ok().map(|count| f64::from(count.get()));
    let mut points = vec![(threads(question.reference)?, 1.0)];
    for effect in &question.effects {
        points.push((threads(effect.value)?, speedup(effect)?));
    }
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    Some(points.iter().map(|&(threads, speedup)| (threads, speedup / points[0].1)).collect())
}
