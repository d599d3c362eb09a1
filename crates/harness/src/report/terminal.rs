//! Results as plain text.

use comfy_table::{CellAlignment, presets};

use super::columns::Table;
use super::findings::Findings;
use super::number::{change, count, figure, finding, interval, short, time_interval, times};
use super::{caveats, gate, race, timing};
use crate::record::{Analysis, Change, Check, Comparison, Gate, Ruling};

const WIDTH: usize = 100;

/// The ranked table, then a sentence for each question.
pub fn summary(analysis: &Analysis) -> String {
    let findings = Findings::new(analysis);
    let (table, omission) = Table::brief(analysis);
    let mut blocks = vec![aligned(&table)];
    blocks.extend(omission.map(|omission| wrapped("", &omission)));
    blocks.push(wrapped("", &format!("{}. {}", findings.headline, findings.summary)));

    let answers = findings.answers.iter().flat_map(|answer| {
        let topics = std::iter::once(answer.topic.as_str()).chain(std::iter::repeat(""));
        topics.zip(&answer.sentences).map(|(topic, sentence)| wrapped(&format!("{topic:12}"), sentence))
    });
    blocks.push(answers.collect());
    blocks.push(findings.caveats.iter().map(|caveat| wrapped("Beware      ", caveat)).collect());
    blocks.extend(analysis.gate.as_ref().map(|gate| defeats(gate) + &wrapped("", &gate::ruling(gate))));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

/// A line for each command of a race, and then how they were timed, any caveats and the gate's ruling.
pub fn race(analysis: &Analysis) -> String {
    let mut lines = race::sentences(analysis);
    let timing = timing::sentences(analysis);
    lines.extend((!timing.is_empty()).then(|| timing.join(" ")));
    lines.extend(caveats::all(analysis).iter().map(|caveat| format!("Beware: {caveat}")));
    lines.extend(analysis.gate.as_ref().map(gate::ruling));
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// A line for each contender that fails the gate.
fn defeats(gate: &Gate) -> String {
    let tell = |check: &Check| {
        let (place, lead) = (check.dataset.map_or("all datasets", |it| &it.name), check.speedup.inverse());
        let (name, estimate) = (&check.reference?.name, times(lead.value));
        Some(format!("Regression on {place}: {name} is faster ({estimate}, {}).\n", interval(lead)))
    };
    gate.checks.iter().filter(|check| gate.ruling_on(check) == Ruling::Fail).filter_map(tell).collect()
}

/// Each change in time with its interval, and the gate's ruling. Those that fail it are called regressions.
pub fn changes(comparison: &Comparison, gate: &Gate) -> String {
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
    let table = aligned(&Table { headings, rows: comparison.changes.iter().map(cells).collect() });
    let notes: String = comparison.notes.iter().map(|note| wrapped("Beware  ", note)).collect();
    let regressions = count(comparison.changes.iter().filter(|it| is_regression(it)).count(), "regression");
    let (allowance, ruling) = (short(gate.allowance * 100.0), wrapped("", &gate::ruling(gate)));
    format!("{table}\n{notes}{regressions} beyond {allowance}%.\n{ruling}")
}

fn aligned(table: &Table) -> String {
    let mut text = comfy_table::Table::new();
    text.load_style(presets::NOTHING).set_header(table.headings.clone()).add_rows(table.rows.clone());
    for (column, heading) in text.column_iter_mut().zip(&table.headings) {
        column.set_padding((0, 2));
        column.set_cell_alignment(if Table::is_wordy(heading) {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    text.trim_fmt() + "\n"
}

/// `text` in lines that hang from `label`.
fn wrapped(label: &str, text: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line += word,
            Some(line) if label.len() + line.chars().count() + word.chars().count() < WIDTH => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    format!("{label}{}\n", lines.join(&format!("\n{}", " ".repeat(label.len()))))
}
