//! An index of several runs, with the trend of their throughput.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use askama::Template;

use super::chart::{self, Chart};
use super::findings::Findings;
use super::number::{change, finding, time_interval};
use super::{SIGNATURE, ensure_ours, facts, save};
use crate::record::{Analysis, Comparison, Journal, Plan, Run, Upgrade, plain_text};

/// The index says this before each run's address, so that the next one can find the runs that it had.
const MARKER: &str = "data-run=\"";

#[derive(Template)]
#[template(path = "trend.html")]
struct Index {
    chart: Option<Chart>,
    /// The oldest first.
    entries: Vec<Entry>,
    /// The address and the name of each run that an earlier index had, and that can no longer be read.
    lost: Vec<(String, String)>,
}

struct Entry {
    name: String,
    /// Its folder's relative address.
    link: String,
    headline: String,
    byline: String,
    /// Its gate, failures and warnings, and why it cannot be held against the run before.
    caveats: Vec<String>,
    /// Each variant's change in time since the run before.
    changes: Vec<[String; 3]>,
}

/// Writes `index.html` into the nearest folder that holds all the runs, and returns its path. The runs of an earlier index
/// there stay in it.
pub fn write_trend(runs: &[(&Path, Analysis)], upgrade: Upgrade) -> Result<PathBuf> {
    let named = runs
        .iter()
        .map(|(folder, analysis)| Ok((folder.canonicalize()?, analysis)))
        .collect::<Result<Vec<_>>>()?;
    let holds_all = |home: &&Path| named.iter().all(|(folder, _)| folder.starts_with(home) && folder != home);
    let home = named[0].0.ancestors().find(holds_all).context("no folder holds all the runs")?;
    ensure!(home.parent().is_some(), "the index would go into the root folder: put the runs side by side");
    let path = home.join("index.html");
    ensure_ours(&path)?;

    let (mut earlier, mut lost) = (Vec::new(), Vec::new());
    for link in links_in(&path)
        .into_iter()
        .filter(|link| named.iter().all(|(folder, _)| link_to(folder, home) != *link))
    {
        let name = percent_decoded(&link);
        match Journal::read(&home.join(&name), upgrade) {
            Ok(run) => earlier.push((home.join(name), run)),
            Err(_) => lost.push((link, plain_text(name.trim_end_matches('/')))),
        }
    }
    let earlier: Vec<_> = earlier.iter().map(|(folder, run)| (folder.clone(), Analysis::new(run))).collect();
    let mut runs: Vec<_> = named
        .iter()
        .cloned()
        .chain(earlier.iter().map(|(folder, analysis)| (folder.clone(), analysis)))
        .collect();
    runs.sort_by_key(|(folder, analysis)| (&analysis.run.plan.started, folder.clone()));

    let before = |index: usize| index.checked_sub(1).map(|before| runs[before].1.run);
    let entries = runs
        .iter()
        .enumerate()
        .map(|(index, (folder, analysis))| Entry::new(link_to(folder, home), analysis, before(index)));
    let steps: Vec<_> = (runs.iter().enumerate())
        .map(|(index, (_, analysis))| {
            (
                *analysis,
                before(index).is_none_or(|before| differences(&before.plan, &analysis.run.plan).is_empty()),
            )
        })
        .collect();
    save(&path, &Index { chart: chart::trend(&steps)?, entries: entries.collect(), lost }.render()?)?;
    Ok(path)
}

/// The address of the index that lists the run in `folder`, from there.
pub fn link_from(folder: &Path) -> Option<String> {
    let folder = folder.canonicalize().ok()?;
    let steps = folder.ancestors().position(|home| {
        home != folder && links_in(&home.join("index.html")).contains(&link_to(&folder, home))
    })?;
    Some("../".repeat(steps) + "index.html")
}

impl Entry {
    fn new(link: String, analysis: &Analysis, before: Option<&Run>) -> Self {
        let (run, findings) = (analysis.run, Findings::new(analysis));
        let mut caveats: Vec<String> = findings.gate.into_iter().chain(findings.caveats).collect();
        caveats.extend(before.into_iter().flat_map(|before| differences(&before.plan, &run.plan)));
        let mut changes = Vec::new();
        match before.map(|before| Comparison::new(before, run)) {
            Some(Ok(comparison)) => {
                // A variant's last change is that over all its datasets.
                let of_variants = comparison
                    .changes
                    .chunk_by(|one, next| one.variant == next.variant)
                    .filter_map(<[_]>::last);
                changes.extend(of_variants.map(|it| {
                    [
                        it.variant.name.clone(),
                        format!("{} ({})", change(it.speedup.inverse().value), time_interval(it.speedup)),
                        finding(it.speedup),
                    ]
                }));
                caveats.extend(comparison.notes.into_iter().filter(|note| note.contains("are left out")));
            }
            Some(Err(why)) => {
                caveats.push(format!("It cannot be held against the run before, because {why}."))
            }
            None => {}
        }
        // A run of an older format has no label, and goes by the commit of its binary.
        let commit = run.plan.build.commit.iter().filter(|_| run.plan.label.is_none() && !run.plan.is_race());
        let byline = commit.cloned().chain([facts::byline(run)]).collect::<Vec<_>>().join(" · ");
        Self {
            name: plain_text(percent_decoded(&link).trim_end_matches('/')),
            link,
            headline: findings.headline,
            byline,
            caveats,
            changes,
        }
    }
}

/// The addresses of the runs that an index of ours lists. An index of the first release has only its links.
fn links_in(index: &Path) -> Vec<String> {
    let text =
        std::fs::read_to_string(index).ok().filter(|text| text.contains(SIGNATURE)).unwrap_or_default();
    let (opening, end) =
        if text.contains(MARKER) { (MARKER, "\"") } else { ("<h3><a href=\"", "index.html\"") };
    text.split(opening).skip(1).filter_map(|rest| Some(rest.split_once(end)?.0.to_owned())).collect()
}

fn link_to(folder: &Path, home: &Path) -> String {
    folder
        .strip_prefix(home)
        .unwrap_or(folder)
        .iter()
        .map(|step| percent_encoded(step.as_encoded_bytes()) + "/")
        .collect()
}

fn percent_decoded(link: &str) -> String {
    let mut pieces = link.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for (code, rest) in pieces.filter_map(|piece| piece.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(code, 16).into_iter().chain(rest.bytes()));
    }
    String::from_utf8_lossy(&bytes).into()
}

fn differences(before: &Plan, after: &Plan) -> Vec<String> {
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
