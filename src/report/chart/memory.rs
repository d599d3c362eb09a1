//! Peak memory against time: what a variant's speed costs.

use anyhow::Result;

use super::Chart;
use super::canvas;
use super::paint::{self, Mark};
use super::scale::Scale;
use crate::record::{Analysis, Axis, Ranking, Row, Variant, distinct};

pub fn draw(analysis: &Analysis, ranking: &Ranking) -> Result<Option<Chart>> {
    let plan = &analysis.run.plan;
    let point = |row: &Row| Some((row.seconds * 1e3, row.most(|usage| usage.peak_bytes)? / 1e6));
    let points: Vec<_> = ranking.rows.iter().filter_map(|row| Some((row.variant, point(row)?))).collect();
    if points.len() < 2 {
        return Ok(None);
    }

    // Engines stand apart by their time anyway, so where allocators vary the colour goes to them.
    let allocators = plan.levels(Axis::Allocator);
    let kind = |variant: &Variant| {
        let program = Mark::of_program(plan, variant.program());
        match allocators.iter().position(|&each| variant.level(Axis::Allocator) == Some(each)) {
            _ if allocators.len() < 2 => (variant.program().to_owned(), program),
            Some(index) => (
                format!("{}/{}", variant.program(), allocators[index]),
                Mark(program.0, Mark::of_series(index).1),
            ),
            None => (variant.name.clone(), Mark(program.0, paint::MUTED)),
        }
    };
    let drawn = plan.variants.iter().filter(|variant| points.iter().any(|(each, _)| each == variant));
    let kinds = distinct(drawn.map(kind));
    let legend: Vec<_> = kinds.iter().map(|(name, mark)| (name.as_str(), *mark)).collect();

    let x = Scale::log("time, ms (log scale)", points.iter().map(|(_, point)| point.0));
    let y = Scale::linear(
        "peak memory, MB",
        0.0..points.iter().map(|(_, point)| point.1).fold(1.0, f64::max) * 1.1,
    );
    let svg = canvas::plane(&legend, x, y, |canvas, plot| {
        points.iter().try_for_each(|(variant, point)| canvas.mark(plot.backend_coord(point), kind(variant).1))
    })?;
    let caption = "One mark for each variant; lower left is better. Memory is the most that was resident in any \
                   sample, with the mapped dataset and the program itself.";
    Ok(Some(Chart::new("memory", "Memory against time", caption, svg)))
}
