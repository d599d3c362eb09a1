//! Speed-ups with their intervals: of each variant over the baseline, and of each choice over the first.

use anyhow::Result;
use plotters::prelude::{Color, Rectangle};

use super::Chart;
use super::canvas::{self, Label};
use super::paint::{MUTED, Mark, ORANGE, Symbol};
use super::scale::Scale;
use crate::record::{Analysis, Axis, AxisUse, Ranking, Ratio, Verdict};
use crate::report::choices::setting;
use crate::report::number::{finding, interval, short, times};
use crate::report::shortlist;

/// An interval may stretch the axis by this factor. What is wider runs off the edge.
const STRETCH: f64 = 2.0;

pub fn of_variants(analysis: &Analysis, ranking: &Ranking) -> Result<Option<Chart>> {
    let plan = &analysis.run.plan;
    if !ranking.rows.iter().any(|row| is_measurable(row.speedup)) {
        return Ok(None);
    }
    let shown = shortlist::telling(plan, ranking);
    let rows = shown.iter().map(|&(_, row)| row).chain(&ranking.control);
    let lines = rows.map(|row| {
        (Label::new(shortlist::label(plan, row.variant), times(row.relative_speed())), row.speedup)
    });
    let noise = ranking.control.as_ref().and_then(|control| control.speedup);
    let svg = forest(lines.collect(), noise)?;
    let caption = format!(
        "Bars are 95% intervals. {}{} {}",
        noise.map_or("", |_| "The band is that of the control, which is the baseline run once more. "),
        shortlist::naming(plan),
        shortlist::omission(shown.len(), ranking).unwrap_or_default(),
    );
    Ok(Some(Chart::new("speedups", "Speed-up over the baseline", &caption, svg)))
}

pub fn of_choices(analysis: &Analysis, axis: &Axis) -> Result<Option<Chart>> {
    let mut lines = Vec::new();
    for question in analysis.questions.iter().filter(|question| question.axis == axis) {
        let reference = axis.phrase(question.reference);
        let heading = match setting(question) {
            Some(setting) => format!("With {setting}, against {reference}"),
            None => format!("Against {reference}"),
        };
        lines.push((Label { is_heading: true, ..Label::new(heading, "") }, None));
        lines.extend(question.effects.iter().map(|effect| {
            let figure = format!("{} ({})", times(effect.speedup.value), interval(effect.speedup));
            (Label::new(axis.phrase(effect.value), figure), Some(effect.speedup))
        }));
    }
    // A lone effect is better told in its sentence, and threads have a chart of their own.
    if lines.len() <= 2
        || !lines.iter().any(|line| is_measurable(line.1))
        || axis.usage == Some(AxisUse::Scaling)
    {
        return Ok(None);
    }
    let title = format!("{}: what the choice is worth", axis.topic);
    let caption = "Over all pairs of variants that differ in this alone, with 95% intervals.";
    Ok(Some(Chart::new(&format!("choice-{}", axis.name), &title, caption, forest(lines, None)?)))
}

fn is_measurable(speedup: Option<Ratio>) -> bool {
    speedup.is_some_and(|speedup| speedup.verdict() != Verdict::NoDifference)
}

fn forest(lines: Vec<(Label, Option<Ratio>)>, noise: Option<Ratio>) -> Result<String> {
    let (labels, ratios): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
    let reach = |ratio: &Ratio| [ratio.low.max(ratio.value / STRETCH), ratio.high.min(ratio.value * STRETCH)];
    let scale =
        Scale::log("speed-up (log scale)", ratios.iter().flatten().flat_map(reach).chain([0.97, 1.03]));

    let occurs = |verdict: &Verdict| ratios.iter().flatten().any(|ratio| ratio.verdict() == *verdict);
    let verdicts = [Verdict::Faster, Verdict::Slower, Verdict::NoDifference].into_iter().filter(occurs);
    let mut legend: Vec<_> = verdicts.map(|verdict| (verdict.words(), Mark::of_verdict(verdict))).collect();
    legend.extend(noise.map(|_| ("noise band", Mark(Symbol::Band, ORANGE))));

    canvas::rows(&legend, &labels, scale.labelled(|tick| short(tick) + "×"), |canvas, plot| {
        let (top, bottom) = (-0.5, labels.len() as f64);
        let band =
            |noise: Ratio| Rectangle::new([(noise.low, top), (noise.high, bottom)], ORANGE.mix(0.3).filled());
        plot.draw_series(noise.map(band))?;
        canvas::line(plot, [(1.0, top), (1.0, bottom)], MUTED)?;
        for (index, ratio) in ratios.iter().enumerate() {
            let Some(ratio) = ratio else { continue };
            let (y, mark) = (index as f64, Mark::of_verdict(ratio.verdict()));
            canvas::line(plot, [(ratio.low, y), (ratio.high, y)], mark.1.stroke_width(2))?;
            let words = format!(
                "{}: {} ({}), {}",
                labels[index].name,
                times(ratio.value),
                interval(*ratio),
                finding(*ratio)
            );
            canvas.datum(plot.backend_coord(&(ratio.value, y)), mark, words)?;
        }
        Ok(())
    })
}
