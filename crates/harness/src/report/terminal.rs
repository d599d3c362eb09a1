//! Formats results as plain text for the terminal.
//!
//! A *race* is a benchmark of external commands only. A *regression gate* checks that a slowdown stays within
//! a given limit.

use super::columns::Table;
use super::explain::Explanation;
use super::findings::Findings;
use super::layout::{fitted, wrapped};
use super::lead::Lead;
use super::number::{change, count, figure, finding, interval, short, time_interval, times};
use super::{caveats, gate, race, timing};
use crate::record::{Analysis, Change, Check, Comparison, Gate, Ruling};

/// The columns that may be dropped in a narrow terminal, the most useful first.
const SPARE_COLUMNS: [&str; 5] = ["Verdict", "Time ms", "MB/s", "CPU ms", "Peak MB"];

/// Formats the summary of a run in lines of at most `width` columns: the headline, the findings on each
/// topic, and the ranking table.
pub fn summary(analysis: &Analysis, width: usize) -> String {
    let findings = Findings::new(analysis);
    let paragraph = |text: &String| wrapped("", text, width);
    let topic = |topic: &str, sentences: &mut dyn Iterator<Item = String>| -> String {
        let label = |index| if index == 0 { format!("{topic:11} ") } else { " ".repeat(12) };
        sentences.enumerate().map(|(index, sentence)| wrapped(&label(index), &sentence, width)).collect()
    };
    let mut blocks = vec![paragraph(&format!("{}.", findings.lead.headline))];
    blocks[0].extend(
        findings.lead.command.iter().map(|(name, command)| paragraph(&format!("To run {name}: {command}"))),
    );
    blocks.push(
        findings
            .answers
            .iter()
            .chain(&findings.background)
            .map(|it| topic(&it.topic, &mut it.sentences.iter().cloned()))
            .collect(),
    );
    let (table, omission) = Table::brief(analysis);
    blocks.extend([fitted(&table, &SPARE_COLUMNS, width)].into_iter().chain(omission.iter().map(paragraph)));
    blocks.push(paragraph(&findings.summary));
    if let Some(Explanation { table, sentences, notes }) = Explanation::new(analysis, &analysis.overall) {
        blocks.extend([
            topic("Why", &mut sentences.into_iter()),
            fitted(&table, &[], width),
            notes.iter().map(paragraph).collect(),
        ]);
    }
    blocks.push(findings.caveats.iter().map(|caveat| wrapped("Beware      ", caveat, width)).collect());
    blocks.extend(
        analysis
            .gate
            .as_ref()
            .map(|gate| defeats(gate).iter().chain([&gate::ruling(gate)]).map(paragraph).collect()),
    );
    blocks.retain(|block| !block.trim().is_empty());
    blocks.join("\n")
}

/// Formats the result of a race: the headline, each command's time, each comparison, the timing method, any
/// caveats and the gate's ruling. Each item is wrapped to `width`, or takes one line if `width` is `None`.
pub fn race(analysis: &Analysis, width: Option<usize>) -> String {
    let has_rivals = analysis.run.plan.variants.len() > 1;
    let mut lines = Vec::from_iter(has_rivals.then(|| Lead::new(analysis).headline + "."));
    lines.extend(race::sentences(analysis));
    let timing = timing::sentences(analysis);
    lines.extend((!timing.is_empty()).then(|| timing.join(" ")));
    lines.extend(caveats::all(analysis).iter().map(|caveat| format!("Beware: {caveat}")));
    lines.extend(analysis.gate.as_ref().map(gate::ruling));
    lines
        .iter()
        .map(|line| width.map_or_else(|| format!("{line}\n"), |width| wrapped("", line, width)))
        .collect()
}

/// Returns a line for each failed check of the gate, naming the reference program that was faster.
fn defeats(gate: &Gate) -> Vec<String> {
    let tell = |check: &Check| {
        let place = check.dataset.map_or("all datasets", |it| &it.name);
        let lead = check.speedup.inverse();
        let name = &check.reference?.name;
        let estimate = times(lead.value);
        Some(format!("Regression on {place}: {name} is faster ({estimate}, {}).", interval(lead)))
    };
    gate.checks.iter().filter(|check| gate.ruling_on(check) == Ruling::Fail).filter_map(tell).collect()
}

/// Formats the comparison of two runs: each change in time with its confidence interval, and then the gate's
/// ruling. Changes that fail the gate are marked as regressions. If `width` is `None`, no line is wrapped.
pub fn changes(comparison: &Comparison, gate: &Gate, width: Option<usize>) -> String {
    let width = width.unwrap_or(usize::MAX);
    let is_regression = |entry: &Change| Ruling::of(entry.speedup, gate.allowance) == Ruling::Fail;
    let cells = |entry: &Change| {
        vec![
            entry.variant.name.clone(),
            entry.dataset.map_or("all datasets", |dataset| &dataset.name).to_owned(),
            figure(entry.old_seconds * 1e3),
            figure(entry.new_seconds * 1e3),
            change(entry.speedup.inverse().value),
            time_interval(entry.speedup),
            if is_regression(entry) { "REGRESSION".to_owned() } else { finding(entry.speedup) },
        ]
    };
    let headings = vec!["Variant", "Dataset", "Old ms", "New ms", "Time", "95% interval", "Verdict"];
    let table = Table { headings, rows: comparison.changes.iter().map(cells).collect(), values: Vec::new() };
    let table = fitted(&table, &["Old ms", "New ms"], width);
    let notes: String = comparison.notes.iter().map(|note| wrapped("Beware  ", note, width)).collect();
    let regressions = count(comparison.changes.iter().filter(|it| is_regression(it)).count(), "regression");
    let allowance = short(gate.allowance * 100.0);
    let ruling = wrapped("", &gate::ruling(gate), width);
    format!("{table}\n{notes}{regressions} beyond {allowance}%.\n{ruling}")
}
