//! Allocators against layouts, one map for each buffer mode.

use anyhow::Result;
use plotters::prelude::Color;

use super::Chart;
use super::canvas::{self, Canvas, HPos, MARGIN, WIDTH};
use super::paint::{BLUE, INK, MUTED, Mark, RED, Shape};
use crate::record::{Analysis, Axis, Ranking, Row};
use crate::report::findings::phrase;
use crate::report::number::{figure, times};

const LEFT: i32 = 106;
const HEADING: i32 = 30;
const CELL: i32 = 36;
/// The colour is never full before this speed-up, so that noise stays pale.
const LEAST_RANGE: f64 = 1.5;

/// The rows that differ only in allocator, layout and buffers.
struct Maps<'a> {
    rows: Vec<&'a Row<'a>>,
    layouts: Vec<&'a str>,
    allocators: Vec<&'a str>,
    /// The first of the rows in the plan, which the others are held against.
    corner: &'a Row<'a>,
    is_paired: bool,
}

pub fn draw(analysis: &Analysis, ranking: &Ranking) -> Result<Option<Chart>> {
    let plan = &analysis.run.plan;
    let mut with_layout = plan.variants.iter().filter(|variant| variant.level(Axis::Layout).is_some());
    let Some(corner) = with_layout.find_map(|variant| ranking.row(variant)) else { return Ok(None) };
    let fixed = [Axis::Engine, Axis::Io, Axis::Threads];
    let belongs =
        |row: &&Row| fixed.iter().all(|&axis| row.variant.level(axis) == corner.variant.level(axis));
    let rows: Vec<&Row> = ranking.rows.iter().filter(belongs).collect();
    let levels = |axis| {
        let occurs = |level: &&str| rows.iter().any(|row| row.variant.level(axis) == Some(level));
        plan.levels(axis).into_iter().filter(occurs).collect::<Vec<_>>()
    };
    let (layouts, allocators, modes) = (levels(Axis::Layout), levels(Axis::Allocator), levels(Axis::Buffers));
    if layouts.len() < 2 || allocators.len() < 2 {
        return Ok(None);
    }

    let maps = Maps { rows, layouts, allocators, corner, is_paired: ranking.row(plan.baseline()).is_some() };
    let height = HEADING + CELL * maps.allocators.len() as i32 + MARGIN;
    let legend = [("faster", Mark(Shape::Square, BLUE)), ("slower", Mark(Shape::Square, RED))];
    let svg = canvas::render(&legend, height * modes.len() as i32, |canvas| {
        (0..).zip(&modes).try_for_each(|(index, mode)| maps.draw(canvas, canvas.top + index * height, mode))
    })?;
    let caption =
        format!("MB/s, and the speed-up over {}. The table has the intervals.", corner.variant.name);
    Ok(Some(Chart::new("allocator-layout", "Allocator × layout", &caption, svg)))
}

impl Maps<'_> {
    fn draw(&self, canvas: &Canvas, top: i32, buffers: &str) -> Result<()> {
        let width = (WIDTH - LEFT - MARGIN) / self.layouts.len() as i32;
        let heading = top + HEADING - 11;
        canvas.text((LEFT - MARGIN, heading), HPos::Right, MUTED, &phrase(Axis::Buffers, buffers))?;
        for (column, layout) in (0..).zip(&self.layouts) {
            canvas.text((LEFT + column * width + width / 2, heading), HPos::Center, INK, layout)?;
        }
        for (line, allocator) in (0..).zip(&self.allocators) {
            let y = top + HEADING + line * CELL;
            canvas.text((LEFT - MARGIN, y + CELL / 2), HPos::Right, INK, allocator)?;
            for (column, layout) in (0..).zip(&self.layouts) {
                let wanted = [(Axis::Buffers, buffers), (Axis::Allocator, allocator), (Axis::Layout, layout)];
                let fits =
                    |row: &&&Row| wanted.iter().all(|&(axis, level)| row.variant.level(axis) == Some(level));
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
        canvas.text((x + width / 2, y + 11), HPos::Center, INK, &figure(row.rates.mb_per_s.into()))?;
        canvas.text((x + width / 2, y + 25), HPos::Center, INK, &times(speedup(row)))
    }
}
