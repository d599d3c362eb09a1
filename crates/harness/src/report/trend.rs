//! Writes an index page that shows the [`history`] of several runs. Runs that an earlier version of the page
//! listed are found again and included.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use askama::Template;

use super::chart::{self, Chart, MainChart};
use super::findings::Findings;
use super::history::{self, Step, change_with_interval};
use super::lead::Lead;
use super::{SIGNATURE, ensure_ours, facts, save};
use crate::record::{Analysis, Comparison, Journal, Plan, Ruling, Run, Upgrade, plain_text};

/// The HTML attribute that precedes each run's URL in the index page. When the page is rewritten, this marker
/// is used to find the runs that it listed.
const MARKER: &str = "data-run=\"";

#[derive(Template)]
#[template(path = "trend.html")]
struct TrendIndex {
    lead: Lead,
    main_chart: Option<MainChart>,
    /// The chart of raw throughput, or `None` if that is already the main chart.
    throughput: Option<Chart>,
    /// One entry per run, oldest first.
    entries: Vec<TrendEntry>,
    /// The URL and the name of each run that the previous index page listed but that cannot be read any more.
    lost: Vec<(String, String)>,
}

impl TrendIndex {
    fn has_regression(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_regression)
    }
}

struct TrendEntry {
    name: String,
    /// The relative URL of the run's folder.
    link: String,
    headline: String,
    byline: String,
    /// The run's failures and warnings, and any reasons why it cannot be compared with the previous run.
    caveats: Vec<String>,
    ruling: Option<Ruling>,
    is_regression: bool,
    /// The changes in time to display, as pairs of label and formatted value.
    changes: Vec<(String, String)>,
}

/// What to do with a run that the index page lists but that cannot be read any more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Missing {
    Warn,
    Drop,
}

/// Writes `index.html` into the nearest folder that contains all the runs, and returns its path. If that
/// folder already has an index page, the runs that it lists are included too.
pub fn write_trend(runs: &[(&Path, Analysis)], upgrade: Upgrade, missing: Missing) -> Result<PathBuf> {
    let named = runs
        .iter()
        .map(|(folder, analysis)| Ok((folder.canonicalize()?, analysis)))
        .collect::<Result<Vec<_>>>()?;
    let holds_all = |home: &&Path| named.iter().all(|(folder, _)| folder.starts_with(home) && folder != home);
    let home = named[0].0.ancestors().find(holds_all).context("no folder holds all the runs")?;
    ensure!(home.parent().is_some(), "the index would go into the root folder: put the runs side by side");
    let path = home.join("index.html");
    ensure_ours(&path)?;

    let mut earlier = Vec::new();
    let mut lost = Vec::new();
    for link in links_in(&path)
        .into_iter()
        .filter(|link| named.iter().all(|(folder, _)| link_to(folder, home) != *link))
    {
        let name = percent_decoded(&link);
        match Journal::read(&home.join(&name), upgrade) {
            Ok(run) => earlier.push((home.join(name), run)),
            Err(_) if missing == Missing::Drop => {}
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

    let links: Vec<String> = runs.iter().map(|(folder, _)| link_to(folder, home)).collect();
    let folder_name = |link: &String| plain_text(percent_decoded(link).trim_end_matches('/'));
    let steps = history::steps(links.iter().map(folder_name).zip(runs.iter().map(|&(_, analysis)| analysis)));
    let before = |index: usize| index.checked_sub(1).map(|before| runs[before].1.run);
    let is_comparable: Vec<bool> = (0..runs.len())
        .map(|index| {
            before(index).is_none_or(|before| differences(&before.plan, &runs[index].1.run.plan).is_empty())
        })
        .collect();
    let throughput = |width| chart::throughput_history(&steps, &is_comparable, width);
    let changes = MainChart::new(|width| chart::changes(&steps, width))?;
    let index = TrendIndex {
        lead: history::lead(&steps),
        throughput: if changes.is_some() { throughput(chart::NARROW)? } else { None },
        main_chart: if changes.is_some() { changes } else { MainChart::new(throughput)? },
        entries: (steps.iter().zip(links).enumerate())
            .map(|(index, (step, link))| TrendEntry::new(link, step, before(index)))
            .collect(),
        lost,
    };
    save(&path, &index.render()?)?;
    Ok(path)
}

/// Searches the parent folders for an index page that lists the run in `folder`, and returns its URL relative
/// to `folder`.
pub fn link_from(folder: &Path) -> Option<String> {
    let folder = folder.canonicalize().ok()?;
    let steps = folder.ancestors().position(|home| {
        home != folder && links_in(&home.join("index.html")).contains(&link_to(&folder, home))
    })?;
    Some("../".repeat(steps) + "index.html")
}

impl TrendEntry {
    fn new(link: String, step: &Step, before: Option<&Run>) -> Self {
        let run = step.analysis.run;
        let findings = Findings::new(step.analysis);
        // If the run has no label, as in older formats, identify it by the commit of its binary.
        let commit = run.plan.build.commit.iter().filter(|_| run.plan.label.is_none());
        let mut entry = Self {
            name: step.label.clone(),
            link,
            headline: findings.lead.headline,
            byline: commit.cloned().chain([facts::byline(run)]).collect::<Vec<_>>().join(" · "),
            caveats: findings.caveats,
            ruling: findings.lead.ruling,
            is_regression: step.is_regression(),
            changes: Vec::new(),
        };
        entry.caveats.extend(before.into_iter().flat_map(|before| differences(&before.plan, &run.plan)));
        if let Some((change, since_first)) = step.change.as_ref().zip(step.since_first) {
            entry.changes.push(("Time in this run".into(), change_with_interval(change.speedup)));
            let is_first = since_first.low == since_first.high;
            entry.changes.extend(
                (!is_first).then(|| ("Since the first run".into(), change_with_interval(since_first))),
            );
        } else if let Some(before) = before {
            entry.compare_throughput(before, run);
        }
        entry
    }

    /// Compares the times of `run` with those of the previous run, `before`. This is the fallback for a run
    /// that did not itself compare a new program with an old one.
    fn compare_throughput(&mut self, before: &Run, run: &Run) {
        match Comparison::new(before, run) {
            Ok(comparison) => {
                // Take the last change of each variant, which is the one that covers all its datasets.
                let of_variants = comparison
                    .changes
                    .chunk_by(|one, next| one.variant == next.variant)
                    .filter_map(<[_]>::last);
                let label = |name| format!("Time of {name} since the run before, subject to drift");
                self.changes.extend(
                    of_variants.map(|it| (label(&it.variant.name), change_with_interval(it.speedup))),
                );
                self.caveats
                    .extend(comparison.notes.into_iter().filter(|note| note.contains("are left out")));
            }
            Err(why) => {
                self.caveats.push(format!("It cannot be compared with the run before, because {why}."))
            }
        }
    }
}

/// Returns the URLs of the runs that a gridrush index page lists. Each URL follows a `MARKER`. Pages written
/// by the first release have no markers, so their URLs are taken from the links in their headings.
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
