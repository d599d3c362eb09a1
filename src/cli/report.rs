use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Outcome, tell};
use crate::bench::upgrade;
use gridrush_harness::record::{Analysis, Journal, distinct};
use gridrush_harness::report::{self, Missing};

/// Write a run's page, README and CSV again from its samples
///
/// Each DIR gets index.html, README.md with its charts, comment.md and summary.csv. Given several runs, the folder that
/// holds them all gets an index.html with their history.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrush report run
  gridrush report run --github-benchmark throughput.json
  gridrush report site/*/")]
pub struct Args {
    /// A folder that `bench --out` or `race --out` wrote
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,

    /// Also write the run's throughput as JSON for github-action-benchmark (tool: customBiggerIsBetter)
    #[arg(long, value_name = "FILE")]
    github_benchmark: Option<PathBuf>,

    /// Also write the run's results in the Bencher Metric Format (adapter: json)
    #[arg(long, value_name = "FILE")]
    bencher: Option<PathBuf>,

    /// Drop the runs that can no longer be read from the history
    #[arg(long)]
    prune: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    // Ignore `index.html`, because a glob such as `report results/*` also matches the index that an earlier
    // `report` wrote.
    let folders =
        distinct(args.folders.iter().filter(|path| !(path.is_file() && path.ends_with("index.html"))));
    ensure!(!folders.is_empty(), "name the run's folder, not its page");
    ensure!(args.github_benchmark.is_none() || folders.len() == 1, "--github-benchmark takes one run");
    ensure!(args.bencher.is_none() || folders.len() == 1, "--bencher takes one run");
    let runs = folders.iter().map(|folder| Journal::read(folder, upgrade)).collect::<Result<Vec<_>>>()?;
    let analyses: Vec<_> =
        folders.iter().zip(&runs).map(|(folder, run)| (folder.as_path(), Analysis::new(run))).collect();

    if let Some(path) = &args.github_benchmark {
        export(path, folders[0], report::github_benchmark(&analyses[0].1)?)?;
    }
    if let Some(path) = &args.bencher {
        export(path, folders[0], report::bencher(&analyses[0].1)?)?;
    }
    // Write the history page first, because a run's page links to the history only if the history lists that
    // run.
    let missing = if args.prune { Missing::Drop } else { Missing::Warn };
    let has_history = analyses.len() > 1 || args.prune;
    let trend = has_history.then(|| report::write_trend(&analyses, upgrade, missing)).transpose()?;
    for (folder, analysis) in &analyses {
        tell(format_args!("wrote {}", report::write(analysis, folder)?.display()));
    }
    trend.inspect(|trend| tell(format_args!("wrote {}", trend.display())));
    Ok(Outcome::Done)
}

fn export(path: &Path, run: &Path, json: String) -> Result<()> {
    let is_samples = same_file::is_same_file(path, Journal::path(run)).unwrap_or(false);
    ensure!(!is_samples, "{} holds the samples, and is not overwritten", path.display());
    fs::write(path, json).with_context(|| format!("cannot write {}", path.display()))
}
