//! Results as plain text.

use comfy_table::{CellAlignment, presets};

use super::columns::Table;
use super::findings::Findings;
use super::number::{change, count, figure, interval, short, times};
use crate::record::{Analysis, Change, Comparison, Ranking, Row};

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
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

/// Tells of a contender that beats the baseline.
pub fn defeat(ranking: &Ranking, contender: &Row) -> String {
    let place = if let [only] = ranking.datasets[..] { &only.name } else { "all datasets" };
    let lead = contender.speedup.map(|lead| format!(" ({}, {})", times(lead.value), interval(lead)));
    format!("Regression on {place}: {} is faster{}.\n", contender.variant.name, lead.unwrap_or_default())
}

/// Each change in time with its interval. Those beyond `allowance` are called regressions.
pub fn changes(comparison: &Comparison, allowance: f64) -> String {
    let cells = |entry: &Change| {
        let time = entry.speedup.inverse();
        let is_regression = entry.speedup.is_regression(allowance);
        vec![
            entry.variant.name.clone(),
            entry.dataset.map_or("all datasets", |dataset| &dataset.name).to_owned(),
            figure(entry.old_seconds * 1e3),
            figure(entry.new_seconds * 1e3),
            change(time.value),
            format!("{} to {}", change(time.low), change(time.high)),
            if is_regression { "REGRESSION" } else { entry.speedup.verdict().words() }.to_owned(),
        ]
    };
    let headings = vec!["Variant", "Dataset", "Old ms", "New ms", "Time", "95% interval", "Verdict"];
    let table = aligned(&Table { headings, rows: comparison.changes.iter().map(cells).collect() });
    let notes: String = comparison.notes.iter().map(|note| wrapped("Beware  ", note)).collect();
    let regressions = count(comparison.regressions(allowance), "regression");
    format!("{table}\n{notes}{regressions} beyond {}%.\n", short(allowance * 100.0))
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
