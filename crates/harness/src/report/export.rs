//! The results for other programs: spreadsheets, and github-action-benchmark.

use anyhow::Result;
use serde_json::json;

use super::columns::{COLUMNS, Detail, verdict};
use super::number::count;
use crate::record::{Analysis, Plan, Ranking, Row, Variant};

/// What stands for a dataset's name where all of them are pooled.
const POOLED: &str = "(all)";

/// A line for each variant on each dataset and on all together, and one for each failure.
pub fn summary_csv(analysis: &Analysis) -> Result<String> {
    let plan = &analysis.run.plan;
    let mut headings = vec!["dataset", "variant"];
    headings.extend(plan.axes.iter().map(|axis| axis.name.as_str()));
    headings.extend(["verdict", "rank", "rounds", "speedup", "speedup_low", "speedup_high"]);
    headings.extend(COLUMNS.iter().map(|column| column.key));

    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(&headings)?;
    for ranking in analysis.rankings() {
        let ranked = ranking.rows.iter().zip(1..).map(|(row, rank)| (row, Some(rank)));
        let unranked = ranking.control.iter().chain(&ranking.read_limit).map(|row| (row, None));
        for (row, rank) in ranked.chain(unranked) {
            csv.write_record(line(plan, ranking, row, rank))?;
        }
    }
    for failure in &analysis.run.failures {
        let Some(variant) = plan.variants.iter().find(|variant| variant.name == failure.variant) else {
            continue;
        };
        let mut cells = words(plan, &failure.dataset, variant, "failed");
        cells.resize(headings.len(), String::new());
        csv.write_record(cells)?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

fn line(plan: &Plan, ranking: &Ranking, row: &Row, rank: Option<u32>) -> Vec<String> {
    let speedup = match row.speedup {
        Some(speedup) => [speedup.value, speedup.low, speedup.high].map(Some),
        None => [(row.variant == plan.baseline()).then_some(1.0), None, None],
    };
    let measured =
        COLUMNS.iter().map(|column| (column.value)(row).filter(|_| column.detail <= Detail::of(ranking)));
    let numbers = [rank.map(f64::from), Some(row.times.iter().count() as f64)]
        .into_iter()
        .chain(speedup)
        .chain(measured);

    let mut cells = words(plan, scope(ranking), row.variant, verdict(plan, row));
    cells.extend(
        numbers.map(|number| {
            number.filter(|n| n.is_finite()).map(|n| rounded(n).to_string()).unwrap_or_default()
        }),
    );
    cells
}

fn words(plan: &Plan, dataset: &str, variant: &Variant, verdict: &str) -> Vec<String> {
    let values = plan.axes.iter().map(|axis| variant.value(axis).unwrap_or_default());
    [dataset, &variant.name].into_iter().chain(values).chain([verdict]).map(inert).collect()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}

fn scope<'run>(ranking: &Ranking<'run>) -> &'run str {
    if let [only] = ranking.datasets[..] { &only.name } else { POOLED }
}

/// Six digits say all that a measurement can, and hide the last bits in which maths libraries differ.
fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

/// Each variant's throughput in github-action-benchmark's `customBiggerIsBetter` format.
pub fn github_benchmark(analysis: &Analysis) -> Result<String> {
    let entries = analysis.rankings().flat_map(|ranking| {
        ranking.rows.iter().map(move |row| {
            let rate = f64::from(row.rates.mb_per_s);
            let rates = || row.times.iter().map(|(_, seconds)| rate * row.seconds / seconds);
            let spread = rates().fold(0.0, f64::max) - rates().fold(f64::INFINITY, f64::min);
            json!({
                "name": format!("{}: {}", scope(ranking), row.variant.name),
                "unit": "MB/s",
                "value": rounded(rate),
                "range": format!("± {}", rounded(spread / 2.0)),
                "extra": count(rates().count(), "round"),
            })
        })
    });
    Ok(serde_json::to_string_pretty(&entries.collect::<Vec<_>>())? + "\n")
}
