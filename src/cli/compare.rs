use std::path::PathBuf;

use anyhow::Result;

use super::measuring::conclude;
use super::{Outcome, values};
use crate::bench::upgrade;
use gridrush_harness::record::{Comparison, Journal};
use gridrush_harness::report::terminal;

/// Show what changed between two runs, and gate on it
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
    #[arg(long, value_name = "PERCENT", default_value = "5%", value_parser = values::share)]
    fail_above: f64,
}

pub fn run(args: Args) -> Result<Outcome> {
    let old = Journal::read(&args.old_dir, upgrade)?;
    let new = Journal::read(&args.new_dir, upgrade)?;
    let comparison = Comparison::new(&old, &new)?;
    let gate = comparison.gate(args.fail_above);
    conclude(
        &terminal::changes(&comparison, &gate, super::screen::width()),
        !new.failures.is_empty(),
        Some(&gate),
    )
}
