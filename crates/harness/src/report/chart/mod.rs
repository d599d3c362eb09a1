//! Draws the report's charts as SVG with plotters. Each kind of chart has its own file.
//!
//! Charts are narrow enough to read on a phone, and a page's main chart is also drawn in a wide version. A
//! drawing function returns `None` if its chart would show nothing useful, because the run did not vary the
//! relevant option or found no difference.
//!
//! A *variant* is one program with one set of options. A *regression gate* checks that a slowdown stays
//! within a given limit. A *sweep* is a run over datasets of increasing case size.

mod bars;
mod canvas;
mod gate;
mod heat;
mod labels;
mod memory;
mod paint;
mod phases;
mod rounds;
mod scale;
mod sweep;
mod threads;
mod throughput;
mod trend;

use anyhow::Result;

use super::choices::{self, Choice};
use crate::record::{Analysis, Ranking};
pub use canvas::NARROW;
pub use rounds::draw as rounds;
pub use trend::{changes, throughput as throughput_history};

pub struct Chart {
    /// The chart's file name, without the extension.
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

    /// Returns the path of the chart's file, relative to the README that links to it.
    pub fn file(&self) -> String {
        format!("charts/{}.svg", self.name)
    }

    /// Returns the SVG with `chart.css` embedded, so that it can be saved as a standalone file.
    pub fn standalone(&self) -> String {
        let style = concat!(">\n<style>\n", include_str!("../../../templates/chart.css"), "</style>\n");
        self.svg.replacen('>', style, 1)
    }
}

/// A chart drawn in two widths. The page shows the version that suits the screen.
pub struct MainChart {
    pub wide: Chart,
    pub narrow: Chart,
}

impl MainChart {
    pub fn new(draw: impl Fn(i32) -> Result<Option<Chart>>) -> Result<Option<Self>> {
        Ok(draw(canvas::WIDE)?.zip(draw(NARROW)?).map(|(wide, narrow)| Self { wide, narrow }))
    }
}

/// Draws the run's main chart. This is the regression gate's chart if the run has a gate, the size chart if
/// the run is a sweep, and otherwise the bar chart of the overall ranking.
pub fn main(analysis: &Analysis, width: i32) -> Result<Option<Chart>> {
    match &analysis.gate {
        Some(gate) => gate::draw(gate, width),
        None if is_sweep(analysis) => sweep::draw(analysis, width),
        None => bars::of_variants(analysis, &analysis.overall, width),
    }
}

fn is_sweep(analysis: &Analysis) -> bool {
    !super::sweep::steps(analysis).is_empty()
}

/// Draws one bar chart for each of `choices`, comparing the values of its axis.
pub fn of_choices(choices: &[Choice]) -> Result<Vec<Chart>> {
    let draw = |(index, choice): (usize, &Choice)| {
        let axis = choice.question.axis;
        let stem = match choices[..index].iter().filter(|earlier| earlier.question.axis == axis).count() {
            0 => format!("choice-{}", axis.name),
            earlier => format!("choice-{}-{}", axis.name, earlier + 1),
        };
        bars::of_choice(choice, &stem)
    };
    choices.iter().enumerate().map(draw).collect()
}

/// Draws the charts for `ranking`, except for the main chart and the charts from `of_choices`.
pub fn of_ranking(analysis: &Analysis, ranking: &Ranking) -> Result<Vec<Chart>> {
    let is_overall = std::ptr::eq(ranking, &analysis.overall);
    let mut charts = Vec::new();
    if !is_overall || analysis.gate.is_some() || is_sweep(analysis) {
        charts.extend(bars::of_variants(analysis, ranking, NARROW)?);
    }
    if is_overall && analysis.gate.is_some() {
        charts.extend(sweep::draw(analysis, NARROW)?);
    }
    if is_overall {
        charts.extend(throughput::draw(analysis)?);
    }
    for draw in [heat::draw, memory::draw, threads::draw, phases::draw] {
        charts.extend(draw(analysis, ranking)?);
    }
    Ok(charts)
}

/// Draws all charts that cover all datasets together, starting with the main chart.
pub fn of_run(analysis: &Analysis) -> Result<Vec<Chart>> {
    let mut charts = Vec::from_iter(main(analysis, canvas::WIDE)?);
    charts.extend(of_choices(&choices::answer(&analysis.questions))?);
    charts.extend(of_ranking(analysis, &analysis.overall)?);
    charts.extend(rounds(analysis)?);
    Ok(charts)
}
