//! The chart of a regression gate. It shows the change in time of the `MOST_ROWS` worst checks against the
//! largest slowdown that the gate allows.

use anyhow::Result;
use plotters::prelude::{Color, Rectangle};

use super::Chart;
use super::canvas::{self, Label};
use super::paint::{GREEN, MUTED, Mark, Symbol};
use super::scale::Scale;
use crate::record::{Check, Gate, distinct};
use crate::report::number::{change, short, time_interval};

const MOST_ROWS: usize = 8;

pub fn draw(gate: &Gate, width: i32) -> Result<Option<Chart>> {
    let mut checks: Vec<&Check> = gate.checks.iter().collect();
    if checks.is_empty() {
        return Ok(None);
    }
    checks.sort_by(|a, b| {
        gate.ruling_on(b).cmp(&gate.ruling_on(a)).then(a.speedup.value.total_cmp(&b.speedup.value))
    });
    checks.truncate(MOST_ROWS);
    let has_one_pair = distinct(gate.checks.iter().map(|check| (check.variant, check.reference))).len() == 1;
    let has_one_dataset = distinct(gate.checks.iter().map(|check| check.dataset)).len() == 1;
    let label = |check: &&Check| {
        let pair =
            format!("{} against {}", check.variant.name, check.reference.map_or("before", |it| &it.name));
        let dataset = check.dataset.map_or("all datasets", |dataset| &dataset.name);
        let name = match (has_one_dataset, has_one_pair) {
            (true, _) => pair,
            (false, true) => dataset.to_owned(),
            (false, false) => format!("{dataset}: {pair}"),
        };
        Label::new(name, change(check.speedup.inverse().value))
    };
    let labels: Vec<Label> = checks.iter().map(label).collect();

    // The axis is in percent. It is extended to fit a confidence interval only up to a factor of 2 from that
    // interval's estimate, so a wider one may run off the edge.
    let percent = |time: f64| 100.0 * (time - 1.0);
    let allowance = 100.0 * gate.allowance;
    let ends = checks.iter().map(|check| check.speedup.inverse());
    let ends =
        ends.flat_map(|time| [time.low.max(time.value / 2.0), time.high.min(time.value * 2.0)]).map(percent);
    let least = ends.clone().fold(0.0, f64::min);
    let most = ends.fold(allowance, f64::max);
    let room = (0.1 * (most - least)).max(0.1);
    let scale = Scale::linear("change in time", least - room..most + room)
        .labelled(|tick| change(1.0 + tick / 100.0));

    let allowed = format!("allowed: up to +{}%", short(allowance));
    let rulings = distinct(checks.iter().map(|check| gate.ruling_on(check)));
    let mut legend: Vec<_> =
        rulings.into_iter().map(|ruling| (ruling.word(), Mark::of_ruling(ruling))).collect();
    legend.push((&allowed, Mark(Symbol::Band, GREEN)));
    let svg = canvas::rows(&legend, width, &labels, scale, |canvas, plot| {
        let top = -1.0;
        let bottom = checks.len() as f64;
        plot.draw_series([Rectangle::new(
            [(f64::NEG_INFINITY, top), (allowance, bottom)],
            GREEN.mix(0.25).filled(),
        )])?;
        canvas::line(plot, [(0.0, top), (0.0, bottom)], MUTED)?;
        for ((check, label), y) in checks.iter().zip(&labels).zip((0..).map(f64::from)) {
            let time = check.speedup.inverse();
            let mark = Mark::of_ruling(gate.ruling_on(check));
            canvas::line(plot, [(percent(time.low), y), (percent(time.high), y)], mark.1.stroke_width(3))?;
            let words = format!("{}: {} ({})", label.name, label.figure, time_interval(check.speedup));
            canvas.datum(plot.backend_coord(&(percent(time.value), y)), mark, words)?;
        }
        Ok(())
    })?;
    let mut caption = "Further left is better. A line is a 95% confidence interval, which must lie wholly in the green band to pass.".to_owned();
    if checks.len() < gate.checks.len() {
        caption += &format!(" These are the worst {} of {} checks.", checks.len(), gate.checks.len());
    }
    Ok(Some(Chart::new("gate", "Change in time, and what the gate allows", &caption, svg)))
}
