//! The chart of a sweep (a run over datasets of increasing case size): time per unit of work, such as a grid
//! cell, against case size. It marks the sizes at which a case outgrows each CPU cache (assuming a square
//! case and one byte per unit), and those at which one variant overtakes another.

use anyhow::Result;

use super::Chart;
use super::canvas::{self, HPos};
use super::paint::{INK, MUTED, Mark};
use super::scale::Scale;
use crate::record::{Analysis, Nouns, Ranking, Variant};
use crate::report::number::{figure, grouped};
use crate::report::{shortlist, sweep};

pub fn draw(analysis: &Analysis, width: i32) -> Result<Option<Chart>> {
    let plan = &analysis.run.plan;
    let steps = sweep::steps(analysis);
    let Nouns { case, unit, size } = &plan.glossary.nouns;
    let nanoseconds = |ranking: &Ranking, variant: &Variant| {
        Some(ranking.row(variant)?.seconds * 1e9 / ranking.datasets[0].units? as f64)
    };
    let shown = shortlist::telling(plan, &analysis.overall);
    let variants: Vec<&Variant> =
        plan.variants.iter().filter(|it| shown.iter().any(|(_, row)| row.variant == *it)).collect();
    let line = |variant| {
        steps
            .iter()
            .filter_map(|&(side, ranking)| Some((f64::from(side), nanoseconds(ranking, variant)?)))
            .collect()
    };
    let lines: Vec<Vec<(f64, f64)>> = variants.iter().map(|variant| line(variant)).collect();
    if lines.iter().all(Vec::is_empty) {
        return Ok(None);
    }
    let sides: Vec<f64> = steps.iter().map(|&(side, _)| side.into()).collect();
    let caches = plan.machine.data_caches().into_iter().map(|(name, bytes)| (name, bytes, bytes.sqrt()));
    let caches: Vec<_> =
        caches.filter(|(.., side)| (sides[0]..=sides[sides.len() - 1]).contains(side)).collect();
    let x = Scale::log(&format!("{case} {size} (log scale)"), sides.iter().copied())
        .with_ticks(sides)
        .labelled(grouped);
    let y = Scale::log(
        &format!("ns per {unit} (log scale)"),
        lines.iter().flatten().flat_map(|point| [point.1, point.1 * 1.15]),
    );
    let legend: Vec<_> =
        (0..).zip(&variants).map(|(index, it)| (it.name.as_str(), Mark::of_series(index))).collect();
    let crossings = sweep::crossings(analysis);
    let svg = canvas::plane(&legend, width, x, y, |canvas, plot| {
        for &(name, bytes, side) in &caches {
            canvas::line(plot, [(side, 0.0), (side, f64::INFINITY)], MUTED)?;
            let (x, top) = plot.backend_coord(&(side, f64::INFINITY));
            canvas.text((x - 3, top + 7), HPos::Right, MUTED, name)?;
            canvas.describe((x - 9, top + 7), format!("{name} cache: {} KiB", grouped(bytes / 1024.0)));
        }
        for (points, &(name, mark)) in lines.iter().zip(&legend) {
            canvas::marked_line(canvas, plot, points, mark, |(side, time)| {
                format!("{name} at {size} {side}: {} ns per {unit}", figure(time))
            })?;
        }
        // Number each point at which one variant overtakes another. Draw the numbers along the bottom of the
        // plot, and stack those that would overlap.
        let mut taken: Vec<i32> = Vec::new();
        for (number, crossing) in (1..).zip(&crossings) {
            let [(small, _), (large, _)] = crossing.sides;
            let [early, late] = crossing.variants;
            let (x, foot) = plot.backend_coord(&((f64::from(small) * f64::from(large)).sqrt(), 0.0));
            let at =
                (x, foot - 9 - 16 * taken.iter().filter(|&&other| (other - x).abs() < 22).count() as i32);
            taken.push(x);
            canvas.text(at, HPos::Center, INK, &format!("#{number}"))?;
            canvas.describe(
                at,
                format!(
                    "Crossing {number}: {} overtakes {} between {size} {small} and {large}",
                    late.name, early.name
                ),
            );
        }
        Ok(())
    })?;
    let caches = match caches.is_empty() {
        true => "No cache of known size falls within this range.".to_owned(),
        false => format!(
            "L1, L2 and L3 mark where a {case} outgrows the CPU’s caches, at one byte for each {unit}."
        ),
    };
    let lone = steps.iter().find(|(_, ranking)| ranking.datasets[0].cases == Some(1));
    let luck = lone.map(|(side, _)| format!(" From {size} {side} on, each point is a single {case}."));
    let crossings = match crossings.is_empty() {
        true => "Where lines cross, they are within the noise.",
        false => "A number such as #1 marks where one line surely overtakes another.",
    };
    let caption = format!("Lower is better. {caches} {crossings}{}", luck.unwrap_or_default());
    Ok(Some(Chart::new("sweep", &format!("Time per {unit} against size"), &caption, svg)))
}
