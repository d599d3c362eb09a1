use std::path::PathBuf;

use anyhow::ensure;
use gridrush_engines::Problem;

use super::{Outcome, generate, inputs, tell, values};
use crate::dataset::Converted;
use crate::input::printable_name;

const EXAMPLES: &str = "\
Examples:
  gridrush convert Berlin_0_1024.map.scen --cases 100 -o berlin.txt.zst
  gridrush convert arena.map.scen --map maps/arena.map | gridrush solve";

/// Turn Moving AI scenarios and their map into a dataset of boards
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .scen file
    #[arg(value_name = "SCEN")]
    scenarios: PathBuf,
    /// The .map file [default: the one that the scenarios name, beside them]
    #[arg(long)]
    map: Option<PathBuf>,
    /// Write boards of this problem
    #[arg(long, default_value = "queen", value_parser = values::problem())]
    problem: Problem,
    /// Take this many scenarios, spread evenly over the file [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Write to this file, compressed if its name ends in .zst or .gz
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut scenarios = Converted::read(&args.scenarios, args.map.as_deref(), args.problem)?;
    if let Some(warning) = scenarios.warning {
        tell(format_args!("warning: {}: {warning}", printable_name(&args.scenarios)));
    }
    let usable = scenarios.count();
    let skipped =
        format!("skipped {} with a blocked end and {} with equal ends", scenarios.blocked, scenarios.equal);
    ensure!(usable > 0, "{} has no usable scenario; {skipped}", args.scenarios.display());
    scenarios.thin_to(args.cases.unwrap_or(usable));

    let inputs = inputs::existing(scenarios.map_paths().chain([args.scenarios.as_path()]));
    let outcome = generate::save((&scenarios, 0..scenarios.count()), true, args.output.as_deref(), &inputs)?;
    tell(format_args!("converted {} of {usable} usable scenarios; {skipped}", scenarios.count()));
    Ok(outcome)
}
