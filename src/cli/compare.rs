use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use gridrush_harness::record::{Comparison, Journal};
use gridrush_harness::report::terminal;

/// Show what changed between two runs, and exit with 1 on a regression
///
/// Separate runs drift apart for reasons of their own. The sounder gate is one run with the old binary as a
/// contender: `gridrush bench --against old='./old-gridrush solve {}' --fail-above 5% --out DIR`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrush compare old-run new-run
  gridrush compare old-run new-run --fail-above 2%")]
pub struct Args {
    /// The earlier run
    old_dir: PathBuf,

    /// The later run
    new_dir: PathBuf,

    /// A regression is a measurable rise in time by more than this
    #[arg(long, value_name = "PERCENT", default_value = "5%", value_parser = share)]
    fail_above: f64,
}

pub fn run(args: Args) -> Result<Outcome> {
    let (old, new) = (Journal::read(&args.old_dir)?, Journal::read(&args.new_dir)?);
    let comparison = Comparison::new(&old, &new)?;
    let passes = new.failures.is_empty() && comparison.regressions(args.fail_above) == 0;
    conclude(&terminal::changes(&comparison, args.fail_above), passes)
}

/// Prints a gate's results. A failed gate stays failed even if nobody reads them to the end.
pub fn conclude(results: &str, passes: bool) -> Result<Outcome> {
    let printed = io::stdout().write_all(results.as_bytes());
    if passes { Ok(printed.map(|()| Outcome::Done)?) } else { Ok(Outcome::Finding) }
}

/// Reads `5%` or `5` as 0.05.
pub fn share(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).trim().parse::<f64>().ok();
    let percent = percent.filter(|percent| percent.is_finite() && *percent >= 0.0);
    percent.map(|percent| percent / 100.0).ok_or("expected a percentage such as 5%")
}
