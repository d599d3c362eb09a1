//! Heat maps of speed with one option in the rows and another in the columns, such as allocator by layout.
//! There is one map for each value of a third option.
//!
//! A *variant* is one program with one set of options. An *axis* is an option that the run varies, such as
//! the allocator.

use anyhow::Result;
use plotters::prelude::Color;

use super::Chart;
use super::canvas::{self, Canvas, HPos, MARGIN, NARROW};
use super::labels::distinct_labels;
use super::paint::{BLUE, INK, MUTED, Mark, RED, Symbol};
use crate::record::{Analysis, Axis, AxisUse, Ranking, Ratio, Row, Verdict};
use crate::report::number::{figure, finding, interval, times};

const LEFT: i32 = 76;
const HEADING: i32 = 42;
const CELL: i32 = 36;
/// A cell's colour reaches full strength when its whole confidence interval lies beyond this factor, faster
/// or slower.
const FULL_COLOUR: f64 = 1.5;

/// The data of the heat maps: the results of the variants that differ only in the three mapped axes.
struct Maps<'a> {
    rows: Vec<&'a Row<'a>>,
    across: HeatSpan<'a>,
    down: HeatSpan<'a>,
    panels: HeatSpan<'a>,
    /// The reference with which the other variants are compared. Among `rows`, it is the one that comes first
    /// in the plan.
    corner: &'a Row<'a>,
    /// The speed-up of each of `rows` over `corner`.
    speedups: Vec<Option<Ratio>>,
}

/// One dimension of the heat maps: an axis, and those of its values that appear in the maps.
struct HeatSpan<'a> {
    axis: &'a Axis,
    values: Vec<&'a str>,
}

pub fn draw(analysis: &Analysis, ranking: &Ranking) -> Result<Option<Chart>> {
    let Some(maps) = Maps::new(analysis, ranking) else { return Ok(None) };
    let height = HEADING + CELL * maps.down.values.len() as i32 + MARGIN;
    let legend = [
        ("faster", Mark(Symbol::Square, BLUE)),
        ("slower", Mark(Symbol::Square, RED)),
        ("no measurable difference", Mark(Symbol::Band, MUTED)),
    ];
    let svg = canvas::render(&legend, NARROW, height * maps.panels.values.len() as i32, |canvas| {
        let mut panels = (0..).zip(&maps.panels.values);
        panels.try_for_each(|(index, panel)| maps.draw(canvas, canvas.top + index * height, panel))
    })?;
    let down = maps.down.axis;
    let across = &maps.across.axis.name;
    let caption = format!(
        "Does one choice depend on the other? MB/s, and where it is measurable, the speed-up over {}.",
        maps.corner.variant.name
    );
    Ok(Some(Chart::new(
        &format!("{}-{across}", down.name),
        &format!("{} × {across}", down.topic),
        &caption,
        svg,
    )))
}

impl<'a> Maps<'a> {
    /// Returns `None` unless both the row axis and the column axis have several values, and some variant
    /// differs measurably from the reference.
    fn new(analysis: &'a Analysis, ranking: &'a Ranking<'a>) -> Option<Self> {
        let plan = &analysis.run.plan;
        let [across, down, panels] =
            [AxisUse::MapColumns, AxisUse::MapRows, AxisUse::MapPanels].map(|usage| plan.axis_for(usage));
        let axes = [across?, down?, panels?];
        let mut on_map = plan.variants.iter().filter(|variant| variant.value(axes[0]).is_some());
        let corner = on_map.find_map(|variant| ranking.row(variant))?;
        let belongs = |row: &&Row| {
            plan.axes
                .iter()
                .all(|axis| axes.contains(&axis) || row.variant.value(axis) == corner.variant.value(axis))
        };
        let rows: Vec<&Row> = ranking.rows.iter().filter(belongs).collect();
        let [across, down, panels] = axes.map(|axis| {
            let occurs = |value: &&str| rows.iter().any(|row| row.variant.value(axis) == Some(value));
            HeatSpan { axis, values: plan.values(axis).into_iter().filter(occurs).collect() }
        });
        let over_corner = |row: &&Row| match corner.variant == plan.baseline() {
            // Reuse the speed-up from the ranking table, so that the heat map cannot contradict the table.
            true => row.speedup,
            false => analysis
                .speedup(ranking, [row.variant, corner.variant], rows.len() - 1)
                .filter(|_| row.variant != corner.variant),
        };
        let speedups: Vec<_> = rows.iter().map(over_corner).collect();
        let tells = speedups.iter().flatten().any(|speedup| speedup.verdict() != Verdict::NoDifference);
        (tells && across.values.len() > 1 && down.values.len() > 1).then_some(Self {
            rows,
            across,
            down,
            panels,
            corner,
            speedups,
        })
    }

    fn draw(&self, canvas: &Canvas, top: i32, panel: &str) -> Result<()> {
        let width = (NARROW - LEFT - MARGIN) / self.across.values.len() as i32;
        let heading = top + HEADING - 11;
        canvas.text((MARGIN, heading - 17), HPos::Left, MUTED, &self.panels.axis.phrase(panel))?;
        for (column, across) in (0..).zip(&self.across.values) {
            canvas.text((LEFT + column * width + width / 2, heading), HPos::Center, INK, across)?;
        }
        for ((line, down), label) in (0..).zip(&self.down.values).zip(distinct_labels(&self.down.values, 9)) {
            let y = top + HEADING + line * CELL;
            canvas.text((LEFT - MARGIN, y + CELL / 2), HPos::Right, INK, &label)?;
            for (column, across) in (0..).zip(&self.across.values) {
                let wanted = [(self.panels.axis, panel), (self.down.axis, down), (self.across.axis, across)];
                let fits =
                    |row: &&Row| wanted.iter().all(|&(axis, value)| row.variant.value(axis) == Some(value));
                if let Some(index) = self.rows.iter().position(fits) {
                    self.draw_cell(canvas, (LEFT + column * width, y), width, index)?;
                }
            }
        }
        Ok(())
    }

    fn draw_cell(&self, canvas: &Canvas, (x, y): canvas::Point, width: i32, index: usize) -> Result<()> {
        let row = self.rows[index];
        let speedup = self.speedups[index];
        let middle = x + width / 2;
        let corners = ((x + 1, y + 1), (x + width - 1, y + CELL - 1));
        canvas.block(corners.0, corners.1, MUTED.mix(0.08).filled())?;
        let sure = speedup.filter(|speedup| speedup.verdict() != Verdict::NoDifference);
        if let Some(sure) = sure {
            // Base the colour's strength on the confidence bound that is closest to 1, which is the smallest
            // plausible effect.
            let least = sure.low.ln().abs().min(sure.high.ln().abs());
            let strength = (12.0 + 48.0 * (least / FULL_COLOUR.ln()).min(1.0)).round() / 100.0;
            canvas.block(
                corners.0,
                corners.1,
                if sure.value > 1.0 { BLUE } else { RED }.mix(strength).filled(),
            )?;
        }
        let rate = row.rates.mb_per_s.map(|it| figure(it.into())).unwrap_or_default();
        let against = speedup.map_or("the reference".into(), |it| {
            format!("{} ({}), {}", times(it.value), interval(it), finding(it))
        });
        canvas.describe((middle, y + CELL / 2), format!("{}: {rate} MB/s, {against}", row.variant.name));
        canvas.text((middle, y + 11), HPos::Center, INK, &rate)?;
        canvas.text(
            (middle, y + 25),
            HPos::Center,
            INK,
            &sure.map_or(if speedup.is_some() { "≈" } else { "1×" }.into(), |it| times(it.value)),
        )
    }
}
