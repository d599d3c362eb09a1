//! An index of several runs, with the trend of their throughput.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use askama::Template;

use super::chart::{self, Chart};
use super::findings::Findings;
use super::{ensure_ours, facts, save};
use crate::record::{Analysis, Plan, plain_text};

#[derive(Template)]
#[template(path = "trend.html")]
struct Index {
    chart: Option<Chart>,
    /// The oldest first.
    entries: Vec<Entry>,
}

struct Entry {
    name: String,
    link: String,
    headline: String,
    byline: String,
    /// Why it cannot be held against the run before.
    changes: Vec<String>,
}

/// Writes `index.html` into the nearest folder that holds all the runs, and returns its path.
pub fn write_trend(runs: &[(&Path, Analysis)]) -> Result<PathBuf> {
    let mut runs = (runs.iter())
        .map(|(folder, analysis)| Ok((folder.canonicalize()?, analysis)))
        .collect::<Result<Vec<_>>>()?;
    runs.sort_by_key(|(folder, analysis)| (&analysis.run.plan.started, folder.clone()));
    let holds_all = |home: &&Path| runs.iter().all(|(folder, _)| folder.starts_with(home) && folder != home);
    let home = runs[0].0.ancestors().find(holds_all).context("no folder holds all the runs")?;
    ensure!(home.parent().is_some(), "the index would go into the root folder: put the runs side by side");

    let mut entries = Vec::new();
    let mut previous = None;
    for (folder, analysis) in &runs {
        let plan = &analysis.run.plan;
        let steps: Vec<_> = folder.strip_prefix(home)?.iter().collect();
        entries.push(Entry {
            name: plain_text(&steps.iter().map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")),
            link: steps.iter().map(|step| percent_encoded(step.as_encoded_bytes()) + "/").collect::<String>()
                + "index.html",
            headline: Findings::new(analysis).headline,
            byline: plan
                .build
                .commit
                .iter()
                .cloned()
                .chain([facts::byline(analysis.run)])
                .collect::<Vec<_>>()
                .join(" · "),
            changes: previous.replace(plan).map(|before| changes(before, plan)).unwrap_or_default(),
        });
    }
    let steps: Vec<_> =
        runs.iter().zip(&entries).map(|((_, run), entry)| (*run, entry.changes.is_empty())).collect();

    let path = home.join("index.html");
    ensure_ours(&path)?;
    save(&path, &Index { chart: chart::trend(&steps)?, entries }.render()?)?;
    Ok(path)
}

fn changes(before: &Plan, after: &Plan) -> Vec<String> {
    let hashes =
        |plan: &Plan| plan.datasets.iter().map(|dataset| dataset.hash.clone()).collect::<BTreeSet<_>>();
    let machine = after.machine.changes_since(&before.machine);
    let machine = (!machine.is_empty()).then(|| format!("The machine changed: {}.", machine.join("; ")));
    let datasets = (hashes(before) != hashes(after)).then(|| "The datasets changed.".to_owned());
    machine.into_iter().chain(datasets).collect()
}

fn percent_encoded(name: &[u8]) -> String {
    let encode = |&byte: &u8| match byte {
        b'-' | b'.' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    name.iter().map(encode).collect()
}
