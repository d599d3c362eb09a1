//! A stacked bar chart of the share of time spent reading, parsing and solving.

use anyhow::Result;
use plotters::prelude::{Color, Rectangle};

use super::Chart;
use super::canvas::{self, Label};
use super::paint::{BLUE, GREEN, Mark, ORANGE, Symbol};
use super::scale::Scale;
use crate::record::{Analysis, Ranking};
use crate::report::number::{figure, short};
use crate::report::shortlist;

const PHASES: [(&str, Mark); 3] = [
    ("reading", Mark(Symbol::Square, GREEN)),
    ("parsing", Mark(Symbol::Square, ORANGE)),
    ("solving", Mark(Symbol::Square, BLUE)),
];

pub fn draw(analysis: &Analysis, ranking: &Ranking) -> Result<Option<Chart>> {
    let plan = &analysis.run.plan;
    let rows = shortlist::leaders(plan, ranking).into_iter();
    let (labels, shares): (Vec<Label>, Vec<[f64; 3]>) = rows
        .filter_map(|row| {
            Some((Label::new(&row.variant.name, figure(row.seconds * 1e3) + " ms"), row.phase_shares()?))
        })
        .unzip();
    if labels.is_empty() {
        return Ok(None);
    }
    let scale = Scale::linear("share of the time", 0.0..1.0).with_ticks(vec![0.0, 0.5, 1.0]);
    let svg = canvas::rows(
        &PHASES,
        canvas::NARROW,
        &labels,
        scale.labelled(|tick| short(tick * 100.0) + "%"),
        |canvas, plot| {
            for (index, shares) in shares.iter().enumerate() {
                let y = index as f64;
                let mut x = 0.0;
                plot.draw_series(shares.iter().zip(PHASES).map(|(share, (_, Mark(_, colour)))| {
                    x += share;
                    Rectangle::new([(x - share, y - 0.2), (x, y + 0.2)], colour.filled())
                }))?;
                for (share, (phase, _)) in shares.iter().zip(PHASES).rev() {
                    canvas.describe(
                        plot.backend_coord(&(x - share / 2.0, y)),
                        format!("{}: {:.0}% {phase}", labels[index].name, share * 100.0),
                    );
                    x -= share;
                }
            }
            Ok(())
        },
    )?;
    let caption = "This is each program’s fastest variant. Shares come from a separate, instrumented pass, and the figure from the timed samples. Pages of a \
                   mapped file are fetched when first touched, which can be during parsing.";
    Ok(Some(Chart::new("phases", "Where the time goes", caption, svg)))
}
