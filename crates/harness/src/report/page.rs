//! Renders `index.html`, a self-contained page with all results of a run.

use anyhow::Result;
use askama::Template;

use super::answer::ReportAnswer;
use super::chart::{self, Chart, MainChart};
use super::choices::{self, Choice};
use super::columns::{self, Detail, Table};
use super::explain::Explanation;
use super::findings::{self, Findings};
use super::lead::Lead;
use super::number::count;
use super::{facts, glossary};
use crate::record::{Analysis, Question, Ranking};

#[derive(Template)]
#[template(path = "run.html")]
struct Page<'a> {
    analysis: &'a Analysis<'a>,
    findings: Findings,
    main_chart: Option<MainChart>,
    panels: Vec<Panel<'a>>,
    rounds_chart: Option<Chart>,
    /// The relative URL of the history page that lists this run, if there is one.
    trend: Option<String>,
}

/// The findings, charts and table of one ranking. The reader picks one panel at a time.
struct Panel<'a> {
    /// The dataset's name, or `All N datasets`. It is empty if the commands had no input.
    name: String,
    /// A headline that names the winner. It is `None` for the overall ranking, whose headline is at the top
    /// of the page.
    headline: Option<String>,
    comparisons: Vec<ReportAnswer>,
    choices: Vec<(Choice<'a>, Chart)>,
    explanation: Option<Explanation>,
    charts: Vec<Chart>,
    table: Table,
}

pub fn render(analysis: &Analysis, trend: Option<String>) -> Result<String> {
    let rankings =
        || analysis.rankings().filter(|ranking| !ranking.rows.is_empty() && !analysis.run.is_abandoned());
    let questions: Vec<_> = rankings().map(|ranking| analysis.questions_on(ranking)).collect();
    let panels =
        rankings().zip(&questions).map(|(ranking, questions)| Panel::new(analysis, ranking, questions));
    let page = Page {
        analysis,
        findings: Findings::new(analysis),
        main_chart: MainChart::new(|width| chart::main(analysis, width))?,
        panels: panels.collect::<Result<_>>()?,
        rounds_chart: chart::rounds(analysis)?,
        trend,
    };
    Ok(page.render()?)
}

impl<'a> Panel<'a> {
    fn new(analysis: &'a Analysis, ranking: &'a Ranking, questions: &'a [Question<'a>]) -> Result<Self> {
        let name = match &ranking.datasets[..] {
            [only] if only.bytes == 0 => String::new(),
            [only] => only.name.clone(),
            all => format!("All {} datasets", all.len()),
        };
        let is_overall = std::ptr::eq(ranking, &analysis.overall);
        let choices = choices::answer(questions);
        let charts = chart::of_choices(&choices)?;
        let ranked: Vec<_> = (1..).zip(&ranking.rows).collect();
        Ok(Self {
            headline: (!is_overall)
                .then(|| format!("On {name}: {}", Lead::of_ranking(analysis, ranking).headline)),
            name,
            comparisons: findings::comparisons(analysis, ranking),
            choices: choices.into_iter().zip(charts).collect(),
            explanation: Explanation::new(analysis, ranking),
            charts: chart::of_ranking(analysis, ranking)?,
            table: Table::new(&analysis.run.plan, ranking, &ranked, Detail::of(ranking)),
        })
    }
}
