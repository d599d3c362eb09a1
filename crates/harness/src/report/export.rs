//! Exports results for other tools: CSV for spreadsheets, and JSON for github-action-benchmark and Bencher.
//!
//! A *variant* is one program with one set of options.

use anyhow::Result;
use serde_json::json;

use super::columns::{COLUMNS, CPU_KEY, Column, Detail, verdict};
use super::number::{count, finding};
use crate::record::{Analysis, Plan, Ranking, Ratio, Row, Variant};

/// The placeholder for the dataset's name in results that cover all datasets together.
const POOLED: &str = "(all)";

/// The CSV columns that were added after the first release. They come last, so that the original columns keep
/// their positions.
const LATER_HEADINGS: [&str; 11] = [
    CPU_KEY,
    "cpu_speedup",
    "half_width_percent",
    "within_percent",
    "whole_rounds",
    "whole_speedup",
    "whole_speedup_low",
    "whole_speedup_high",
    "timing",
    "finding",
    "gate",
];

fn first_columns() -> impl Iterator<Item = &'static Column> {
    COLUMNS.iter().filter(|column| column.key != CPU_KEY)
}

/// Returns the text of `summary.csv`. It has a line for each variant on each dataset, a line for each variant
/// on all datasets together, and a line for each failure.
pub fn summary_csv(analysis: &Analysis) -> Result<String> {
    let plan = &analysis.run.plan;
    let mut headings = vec!["dataset", "variant"];
    headings.extend(plan.axes.iter().map(|axis| axis.name.as_str()));
    headings.extend(["verdict", "rank", "rounds", "speedup", "speedup_low", "speedup_high"]);
    headings.extend(first_columns().map(|column| column.key).chain(LATER_HEADINGS));

    let mut lines = Vec::new();
    for ranking in analysis.rankings() {
        let ranked = ranking.rows.iter().zip(1..).map(|(row, rank)| (row, Some(rank)));
        let unranked = ranking.control.iter().chain(&ranking.read_limit).map(|row| (row, None));
        lines.extend(ranked.chain(unranked).map(|(row, rank)| line(analysis, ranking, row, rank)));
    }
    for failure in &analysis.run.failures {
        lines.extend(
            plan.variant(&failure.variant).map(|variant| words(plan, &failure.dataset, variant, "failed")),
        );
    }

    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(&headings)?;
    for mut cells in lines {
        cells.resize(headings.len() - 1, String::new());
        cells.push(analysis.gate.as_ref().map_or("", |gate| gate.ruling().word()).to_owned());
        csv.write_record(cells)?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

/// Returns the CSV cells for `row`, except for the final `gate` column.
fn line(analysis: &Analysis, ranking: &Ranking, row: &Row, rank: Option<u32>) -> Vec<String> {
    let plan = &analysis.run.plan;
    let is_baseline = row.variant == plan.baseline();
    let ends = |ratio: Option<Ratio>| match ratio {
        Some(ratio) => [ratio.value, ratio.low, ratio.high].map(Some),
        None => [is_baseline.then_some(1.0), None, None],
    };
    let rounds = match row.speedup {
        Some(_) => row.speedups.rounds(),
        None if is_baseline => {
            ranking.rows.iter().map(|it| it.speedups.rounds()).fold(row.times.rounds(), usize::max)
        }
        None => row.times.rounds(),
    };
    let mut numbers = vec![rank.map(f64::from), Some(rounds as f64)];
    numbers.extend(ends(row.speedup));
    numbers.extend(first_columns().map(|it| (it.value)(row).filter(|_| it.detail <= Detail::of(ranking))));
    numbers.extend([row.cpu_seconds.map(|seconds| seconds * 1e3), ends(row.cpu_speedup)[0]]);
    numbers
        .extend([Ratio::half_width, Ratio::largest_difference].map(|size| Some(100.0 * size(row.speedup?))));
    numbers.push(Some(row.times.rounds() as f64));
    numbers.extend(ends(row.whole_speedup));

    let mut cells = words(plan, scope(ranking), row.variant, verdict(plan, row));
    let text = |number: Option<f64>| number.filter(|it| it.is_finite()).map(|it| rounded(it).to_string());
    cells.extend(numbers.into_iter().map(|number| text(number).unwrap_or_default()));
    cells.extend(
        row.speedup.into_iter().flat_map(|it| [timing(analysis, ranking, row).to_owned(), finding(it)]),
    );
    cells
}

/// Returns the timing method behind the row's speed-up: `turns`, `whole` (uninterrupted runs) or `both`.
fn timing(analysis: &Analysis, ranking: &Ranking, row: &Row) -> &'static str {
    let ends = [row.variant, analysis.run.plan.baseline()];
    let routes: Vec<_> =
        ranking.datasets.iter().map(|dataset| analysis.ratios.route(dataset, ends)).collect();
    let has_turns = routes.iter().flat_map(|route| &route.pairs).any(|pairs| !pairs.is_empty());
    match (has_turns, routes.iter().any(|route| route.whole.is_some())) {
        (true, true) => "both",
        (true, false) => "turns",
        (false, _) => "whole",
    }
}

fn words(plan: &Plan, dataset: &str, variant: &Variant, verdict: &str) -> Vec<String> {
    let values = plan.axes.iter().map(|axis| variant.value(axis).unwrap_or_default());
    [dataset, &variant.name].into_iter().chain(values).chain([verdict]).map(inert).collect()
}

/// Prefixes `text` with an apostrophe if it starts like a formula, so that a spreadsheet does not evaluate
/// it.
fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}

fn scope<'run>(ranking: &Ranking<'run>) -> &'run str {
    ranking.only_dataset().map_or(POOLED, |only| &only.name)
}

/// Rounds `value` to six significant digits. That is more precise than any measurement, and hides the last
/// bits, which differ between maths libraries.
fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

/// Each variant's throughput in github-action-benchmark's `customBiggerIsBetter` format. The unit is MB/s, or
/// runs a second if there is no input.
pub fn github_benchmark(analysis: &Analysis) -> Result<String> {
    let entries = analysis.rankings().flat_map(|ranking| {
        ranking.rows.iter().map(move |row| {
            let (rate, unit) =
                row.rates.mb_per_s.map_or((row.seconds.recip(), "runs/s"), |it| (it.into(), "MB/s"));
            let rates = || row.times.iter().map(|(_, seconds)| rate * row.seconds / seconds);
            let spread = rates().fold(0.0, f64::max) - rates().fold(f64::INFINITY, f64::min);
            json!({
                "name": format!("{}: {}", scope(ranking), row.variant.name),
                "unit": unit,
                "value": rounded(rate),
                "range": format!("± {}", rounded(spread / 2.0)),
                "extra": count(rates().count(), "round"),
            })
        })
    });
    Ok(serde_json::to_string_pretty(&entries.collect::<Vec<_>>())? + "\n")
}

/// Each variant's results in the Bencher Metric Format: `latency` in nanoseconds, `throughput` in cases a
/// second where the dataset has cases, and `speedup` over the baseline. The bounds are those of the 95%
/// confidence intervals.
pub fn bencher(analysis: &Analysis) -> Result<String> {
    let metric = |ratio: Ratio| match ratio.high.is_finite() {
        true => {
            json!({ "value": rounded(ratio.value), "lower_value": rounded(ratio.low), "upper_value": rounded(ratio.high) })
        }
        false => json!({ "value": rounded(ratio.value) }),
    };
    let mut benchmarks = serde_json::Map::new();
    for ranking in analysis.rankings() {
        for row in &ranking.rows {
            let time = row.time_interval();
            let throughput = time
                .zip(row.rates.cases_per_s)
                .map(|(time, rate)| time.inverse().scaled(f64::from(rate) * time.value));
            let measures = [
                ("latency", time.map(|time| time.scaled(1e9))),
                ("throughput", throughput),
                ("speedup", row.speedup),
            ];
            let known =
                measures.into_iter().filter_map(|(name, ratio)| Some((name.to_owned(), metric(ratio?))));
            let name = match ranking.only_dataset() {
                Some(dataset) if dataset.bytes == 0 => row.variant.name.clone(),
                _ => format!("{}: {}", scope(ranking), row.variant.name),
            };
            benchmarks.insert(name, known.collect::<serde_json::Map<_, _>>().into());
        }
    }
    Ok(serde_json::to_string_pretty(&benchmarks)? + "\n")
}
