//! A heat map of one axis against another, such as allocators against layouts, for each value of a third.

use anyhow::Result;
use plotters::prelude::Color;

use super::Chart;
use super::canvas::{self, Canvas, HPos, MARGIN, WIDTH};
use super::paint::{BLUE, INK, MUTED, Mark, RED, Symbol};
use crate::record::{Analysis, Axis, AxisUse, Plan, Ranking, Row};
use crate::report::number::{figure, times};

const LEFT: i32 = 106;
const HEADING: i32 = 30;
const CELL: i32 = 36;
/// The colour is never full before this speed-up, so that noise stays pale.
const LEAST_RANGE: f64 = 1.5;

/// The results that differ only along the map's three axes.
struct Maps<'a> {
    rows: Vec<&'a Row<'a>>,
    across: Span<'a>,
    down: Span<'a>,
    panels: Span<'a>,
    /// The first of the rows in the plan, which the others are held against.
    corner: &'a Row<'a>,
    is_paired: bool,
}

/// An axis, with those of its values that the map has.
struct Span<'a> {
    axis: &'a Axis,
    values: Vec<&'a str>,
}

pub fn draw(analysis: &Analysis, ranking: &Ranking) -> Result<Option<Chart>> {
    let Some(maps) = Maps::new(&analysis.run.plan, ranking) else { return Ok(None) };
    let height = HEADING + CELL * maps.down.values.len() as i32 + MARGIN;
    let legend = [("faster", Mark(Symbol::Square, BLUE)), ("slower", Mark(Symbol::Square, RED))];
    let svg = canvas::render(&legend, height * maps.panels.values.len() as i32, |canvas| {
        let mut panels = (0..).zip(&maps.panels.values);
        panels.try_for_each(|(index, panel)| maps.draw(canvas, canvas.top + index * height, panel))
    })?;
    let (down, across) = (maps.down.axis, &maps.across.axis.name);
    let caption =
        format!("MB/s, and the speed-up over {}. The table has the intervals.", maps.corner.variant.name);
    Ok(Some(Chart::new(
        &format!("{}-{across}", down.name),
        &format!("{} × {across}", down.topic),
        &caption,
        svg,
    )))
}

impl<'a> Maps<'a> {
    /// Gives `None` unless the run varies both the rows and the columns.
    fn new(plan: &'a Plan, ranking: &'a Ranking<'a>) -> Option<Self> {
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
            Span { axis, values: plan.values(axis).into_iter().filter(occurs).collect() }
        });
        let is_paired = ranking.row(plan.baseline()).is_some();
        (across.values.len() > 1 && down.values.len() > 1).then_some(Self {
            rows,
            across,
            down,
            panels,
            corner,
            is_paired,
        })
    }

    fn draw(&self, canvas: &Canvas, top: i32, panel: &str) -> Result<()> {
        let width = (WIDTH - LEFT - MARGIN) / self.across.values.len() as i32;
        let heading = top + HEADING - 11;
        canvas.text((LEFT - MARGIN, heading), HPos::Right, MUTED, &self.panels.axis.phrase(panel))?;
        for (column, across) in (0..).zip(&self.across.values) {
            canvas.text((LEFT + column * width + width / 2, heading), HPos::Center, INK, across)?;
        }
        for (line, down) in (0..).zip(&self.down.values) {
            let y = top + HEADING + line * CELL;
            canvas.text((LEFT - MARGIN, y + CELL / 2), HPos::Right, INK, down)?;
            for (column, across) in (0..).zip(&self.across.values) {
                let wanted = [(self.panels.axis, panel), (self.down.axis, down), (self.across.axis, across)];
                let fits =
                    |row: &&&Row| wanted.iter().all(|&(axis, value)| row.variant.value(axis) == Some(value));
                if let Some(row) = self.rows.iter().find(fits) {
                    self.draw_cell(canvas, (LEFT + column * width, y), width, row)?;
                }
            }
        }
        Ok(())
    }

    fn draw_cell(&self, canvas: &Canvas, (x, y): canvas::Point, width: i32, row: &Row) -> Result<()> {
        // The paired ratios are the table's, but they need a baseline that has not failed.
        let speed = |row: &Row| if self.is_paired { row.relative_speed() } else { row.seconds.recip() };
        let speedup = |row: &Row| speed(row) / speed(self.corner);
        let range = self.rows.iter().map(|row| speedup(row).ln().abs()).fold(LEAST_RANGE.ln(), f64::max);
        let strength = (speedup(row).ln().abs() / range * 60.0).round() / 100.0;
        let corners = ((x + 1, y + 1), (x + width - 1, y + CELL - 1));
        canvas.block(corners.0, corners.1, MUTED.mix(0.08).filled())?;
        canvas.block(
            corners.0,
            corners.1,
            if speedup(row) > 1.0 { BLUE } else { RED }.mix(strength).filled(),
        )?;
        canvas.text(
            (x + width / 2, y + 11),
            HPos::Center,
            INK,
            &row.rates.mb_per_s.map(|it| figure(it.into())).unwrap_or_default(),
        )?;
        canvas.text((x + width / 2, y + 25), HPos::Center, INK, &times(speedup(row)))
    }
}
