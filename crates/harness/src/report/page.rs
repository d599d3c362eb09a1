//! `index.html`: the whole run on one page that needs nothing else.

use anyhow::Result;
use askama::Template;

use super::chart::{self, Chart};
use super::columns::{Detail, Table};
use super::facts;
use super::findings::Findings;
use crate::record::{Analysis, Ranking};

#[derive(Template)]
#[template(path = "run.html")]
struct Page<'a> {
    analysis: &'a Analysis<'a>,
    findings: Findings,
    charts: Vec<Chart>,
    panels: Vec<Panel>,
}

/// The charts and the table of one ranking. The reader picks one panel at a time.
struct Panel {
    name: String,
    charts: Vec<Chart>,
    table: Table,
}

pub fn render(analysis: &Analysis) -> Result<String> {
    let panels = analysis.rankings().map(|ranking| Panel::new(analysis, ranking)).collect::<Result<_>>()?;
    Ok(Page { analysis, findings: Findings::new(analysis), charts: chart::of_run(analysis)?, panels }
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
        Ok(Self { name, charts: chart::of_ranking(analysis, ranking)?, table })
    }
}
