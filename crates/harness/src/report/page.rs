//! `index.html`: the whole run on one page that needs nothing else.

use anyhow::Result;
use askama::Template;

use super::answer::Answer;
use super::chart::{self, Chart};
use super::columns::{self, Detail, Table};
use super::explain::Explanation;
use super::facts;
use super::findings::{self, Findings};
use crate::record::{Analysis, Ranking};

#[derive(Template)]
#[template(path = "run.html")]
struct Page<'a> {
    analysis: &'a Analysis<'a>,
    findings: Findings,
    charts: Vec<Chart>,
    panels: Vec<Panel>,
    /// The relative address of the trend that lists this run.
    trend: Option<String>,
}

/// The charts and the table of one ranking. The reader picks one panel at a time.
struct Panel {
    name: String,
    /// The findings of all datasets together open the page, and are not here again.
    answers: Vec<Answer>,
    explanation: Option<Explanation>,
    charts: Vec<Chart>,
    table: Table,
}

pub fn render(analysis: &Analysis, trend: Option<String>) -> Result<String> {
    let panels = analysis.rankings().map(|ranking| Panel::new(analysis, ranking)).collect::<Result<_>>()?;
    Ok(Page { analysis, findings: Findings::new(analysis), charts: chart::of_run(analysis)?, panels, trend }
        .render()?)
}

/// A sentence word by word, each with the class that lets the eye find verdicts and figures.
fn styled(sentence: &str) -> impl Iterator<Item = (Option<&'static str>, &str)> {
    sentence.split_inclusive([' ', '(', '×']).map(|word| {
        let class = match word.trim_end_matches([' ', ';', '.', ':']) {
            "faster" => Some("faster"),
            "slower" => Some("slower"),
            bare if bare.contains('–') && bare.ends_with(')') => Some("range"),
            bare if bare.ends_with('×') => Some("factor"),
            _ => None,
        };
        (class, word)
    })
}

impl Panel {
    fn new(analysis: &Analysis, ranking: &Ranking) -> Result<Self> {
        let name = match &ranking.datasets[..] {
            [only] => only.name.clone(),
            all => format!("All {} datasets", all.len()),
        };
        let ranked: Vec<_> = (1..).zip(&ranking.rows).collect();
        let table = Table::new(&analysis.run.plan, ranking, &ranked, Detail::of(ranking));
        let answers = if std::ptr::eq(ranking, &analysis.overall) {
            Vec::new()
        } else {
            findings::on_dataset(analysis, ranking)
        };
        Ok(Self {
            name,
            answers,
            explanation: Explanation::new(analysis, ranking),
            charts: chart::of_ranking(analysis, ranking)?,
            table,
        })
    }
}
