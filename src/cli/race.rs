use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use gridrush_harness::command::Script;
use gridrush_harness::record::Analysis;
use gridrush_harness::report::{self, terminal};

use super::measuring::{MeasuringArgs, Progress, conclude};
use super::{Outcome, tell};
use crate::bench::Race;

/// This is fine enough to catch a difference of 1%.
const PRECISION: f64 = 0.005;
const TIME: Duration = Duration::from_secs(10);

/// Compare the times of any shell commands, to within about 1% on a noisy machine
#[derive(clap::Args)]
#[command(after_help = "\
Each later command is held against the first. Sampling ends at a precision of 0.5% or after 10s, and a
command has no time-out. On Linux the commands take turns, so two run at once and must not share a file.

Examples:
  gridrush race './sort-O2 words' './sort-O3 words'
  gridrush race 'gzip -6' 'gzip -7' --input big.txt --ignore-output --time 30s
  gridrush race './old {}' './new {}' --name old --name new --input cases.txt --fail-above 2% --out gate")]
pub struct Args {
    /// Commands for the shell, which must print the same
    #[arg(value_name = "COMMAND", required = true, num_args = 2..)]
    commands: Vec<Script>,
    /// What to call the commands, in their order [default: their text]
    #[arg(long, value_name = "NAME")]
    name: Vec<String>,
    /// A file that each command gets in place of `{}`, or else as standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Let the commands print different things
    #[arg(long)]
    ignore_output: bool,
    /// A new folder for the samples and a report
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    measuring: MeasuringArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    let Args { commands, name, input, ignore_output, out, measuring } = args;
    let sampling = measuring.with_defaults(PRECISION, TIME);
    let race = Race { commands, names: name, input, ignores_output: ignore_output, sampling };
    let run = race.run(out.as_deref(), &mut Progress::new()?)?;

    let analysis = Analysis::new(&run);
    let page = out.map(|out| report::write(&analysis, &out)).transpose()?;
    let outcome = conclude(
        &terminal::race(&analysis, super::screen::width()),
        !run.failures.is_empty(),
        analysis.gate.as_ref(),
    );
    page.inspect(|page| tell(format_args!("wrote {}", page.display())));
    outcome
}
