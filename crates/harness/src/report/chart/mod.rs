//! The charts, one a file, drawn by plotters as SVG.
//!
//! A chart is narrow enough to read on a phone, and a page's main chart is also drawn wide. One that has nothing to tell, because
//! the run did not vary its axis or found no difference along it, is `None`.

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

/// A chart in two widths, of which a page shows the one that suits the screen.
pub struct MainChart {
    pub wide: Chart,
    pub narrow: Chart,
}

impl MainChart {
    pub fn new(draw: impl Fn(i32) -> Result<Option<Chart>>) -> Result<Option<Self>> {
        Ok(draw(canvas::WIDE)?.zip(draw(NARROW)?).map(|(wide, narrow)| Self { wide, narrow }))
    }
}

/// The chart that shows the run's result: that of its gate, of its sweep, or of its ranking.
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

/// A chart for each choice.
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

/// The charts about one dataset, or about all together, without the main chart and those of the choices.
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

/// All charts about all datasets together, the main one first.
pub fn of_run(analysis: &Analysis) -> Result<Vec<Chart>> {
    let mut charts = Vec::from_iter(main(analysis, canvas::WIDE)?);
    charts.extend(of_choices(&choices::answer(&analysis.questions))?);
    charts.extend(of_ranking(analysis, &analysis.overall)?);
    charts.extend(rounds(analysis)?);
    Ok(charts)
}
