//! The charts, one a file, drawn by plotters as SVG.
//!
//! A chart is narrow enough to read on a phone, so a wide screen shows two side by side. One that has
//! nothing to tell, because the run did not vary its axis or found no difference along it, is `None`.

mod canvas;
mod heat;
mod labels;
mod memory;
mod paint;
mod phases;
mod rounds;
mod scale;
mod speedups;
mod sweep;
mod threads;
mod throughput;
mod trend;

use anyhow::Result;

use crate::record::{Analysis, Ranking};
pub use trend::draw as trend;

pub struct Chart {
    /// The stem of its file.
    name: String,
    pub title: String,
    pub caption: String,
    /// An `<svg>` element that relies on `chart.css`.
    pub svg: String,
}

impl Chart {
    fn new(name: &str, title: &str, caption: &str, svg: String) -> Self {
        Self { name: name.to_owned(), title: title.to_owned(), caption: caption.trim_end().to_owned(), svg }
    }

    /// Where the README looks for it.
    pub fn file(&self) -> String {
        format!("charts/{}.svg", self.name)
    }

    /// The SVG with its style inside, as a file of its own.
    pub fn standalone(&self) -> String {
        let style = concat!(">\n<style>\n", include_str!("../../../templates/chart.css"), "</style>\n");
        self.svg.replacen('>', style, 1)
    }
}

/// The charts about the run as a whole.
pub fn of_run(analysis: &Analysis) -> Result<Vec<Chart>> {
    let choices = analysis.run.plan.axes.iter().map(|axis| speedups::of_choices(analysis, axis));
    [sweep::draw(analysis)]
        .into_iter()
        .chain(choices)
        .chain([throughput::draw(analysis)])
        .filter_map(Result::transpose)
        .collect()
}

/// The charts about one dataset, or about all together.
pub fn of_ranking(analysis: &Analysis, ranking: &Ranking) -> Result<Vec<Chart>> {
    let charts = [speedups::of_variants, heat::draw, memory::draw, threads::draw, phases::draw, rounds::draw];
    charts.iter().filter_map(|draw| draw(analysis, ranking).transpose()).collect()
}
