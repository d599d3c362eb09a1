//! A chart of the throughput on each dataset, compared with that of a process that only reads the dataset.

use anyhow::Result;
use plotters::prelude::Color;

use super::Chart;
use super::canvas::{self, Label};
use super::paint::{self, INK, Mark, RULE, Symbol};
use super::scale::Scale;
use crate::record::{Analysis, Ranking, Row};
use crate::report::number::figure;
use crate::report::shortlist::leaders;

const LIMIT: Mark = Mark(Symbol::Post, INK);

pub fn draw(analysis: &Analysis) -> Result<Option<Chart>> {
    let plan = &analysis.run.plan;
    let rankings: Vec<&Ranking> = analysis
        .by_dataset
        .iter()
        .filter(|it| it.rows.iter().any(|row| row.rates.mb_per_s.is_some()))
        .collect();
    // Skip this chart for a single dataset or a sweep over sizes, because the main chart already shows the
    // same data.
    if rankings.len() < 2 || rankings.iter().all(|ranking| ranking.datasets[0].size.is_some()) {
        return Ok(None);
    }
    let rate = |row: &Row| row.rates.mb_per_s.map_or(0.0, f64::from);
    let label =
        |ranking: &&Ranking| Label::new(&ranking.datasets[0].name, figure(rate(&ranking.rows[0])) + " MB/s");
    let labels: Vec<Label> = rankings.iter().map(label).collect();
    let rates =
        |ranking: &Ranking| ranking.rows.iter().chain(&ranking.read_limit).map(rate).collect::<Vec<_>>();
    let scale = Scale::log("MB/s (log scale)", rankings.iter().flat_map(|ranking| rates(ranking)));

    let is_timed = |program: &&str| {
        rankings.iter().flat_map(|r| &r.rows).any(|row| plan.program(row.variant) == *program)
    };
    let programs = paint::programs(plan).into_iter().filter(is_timed);
    let mut legend: Vec<_> = programs.map(|program| (program, Mark::of_program(plan, program))).collect();
    let has_limit = rankings.iter().any(|ranking| ranking.read_limit.is_some());
    legend.extend(has_limit.then_some(("read limit", LIMIT)));

    let svg = canvas::rows(&legend, canvas::NARROW, &labels, scale, |canvas, plot| {
        for (index, ranking) in rankings.iter().enumerate() {
            let y = index as f64;
            let words = |row: &Row| {
                format!("{} on {}: {} MB/s", row.variant.name, ranking.datasets[0].name, figure(rate(row)))
            };
            canvas::line(plot, [(0.0, y), (f64::INFINITY, y)], RULE)?;
            for leader in leaders(plan, ranking) {
                let program = plan.program(leader.variant);
                let mark = Mark::of_program(plan, program);
                let slowest =
                    ranking.rows.iter().rfind(|row| plan.program(row.variant) == program).unwrap_or(leader);
                canvas::line(plot, [(rate(slowest), y), (rate(leader), y)], mark.1.mix(0.4).stroke_width(8))?;
                canvas.datum(plot.backend_coord(&(rate(leader), y)), mark, words(leader))?;
            }
            if let Some(limit) = &ranking.read_limit {
                canvas.datum(plot.backend_coord(&(rate(limit), y)), LIMIT, words(limit))?;
            }
        }
        Ok(())
    })?;
    let limit =
        if has_limit { "The read limit is a process that reads the file and solves nothing. " } else { "" };
    let caption = format!(
        "A mark is a program’s fastest variant, and its tail reaches to the slowest. {limit}The figure is the winner’s."
    );
    Ok(Some(Chart::new("throughput", "Throughput per dataset", &caption, svg)))
}
