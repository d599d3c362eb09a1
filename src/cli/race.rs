use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use gridrush_harness::command::{Script, Shell};
use gridrush_harness::record::Analysis;
use gridrush_harness::report::{self, terminal};

use super::measuring::{MeasuringArgs, ProgressDisplay, conclude};
use super::{Outcome, tell};
use crate::bench::{AllocatorChoice, Race};

/// The default target precision: each confidence interval must be within 0.5% of its estimate. That is fine
/// enough to detect a difference of 1%.
const PRECISION: f64 = 0.005;
const TIME: Duration = Duration::from_secs(10);

/// Time shell commands and compare them, to within about 1% on a noisy machine
#[derive(clap::Args)]
#[command(after_help = "\
Each later command is compared with the first. The race stops when every confidence interval is within 0.5% of \
its estimate, or after 10s. By default a command has no time-out. On Linux, two commands that write no files \
are started together and take turns of a few milliseconds.

Examples:
  gridrush race './sort-O2 words' './sort-O3 words'
  gridrush race 'gzip -6' 'gzip -7' --input big.txt --ignore-output --time 30s
  gridrush race 'make -j1' 'make -j4' --prepare 'make clean' --ignore-output
  gridrush race './server-test' --allocator system,tcmalloc=/usr/lib/libtcmalloc.so
  gridrush race './old {}' './new {}' --name old --name new --input cases.txt --fail-above 2% --out gate")]
pub struct Args {
    /// Commands for the shell, which must print the same. A single one is timed alone
    #[arg(value_name = "COMMAND", required = true, num_args = 1..)]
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
    /// Time a command even if it exits with an error
    #[arg(long)]
    ignore_failure: bool,
    /// Run this once before all commands. A server that it starts runs until the end
    #[arg(long, value_name = "CMD")]
    setup: Option<Script>,
    /// Run this before each run, untimed. Give it once, or once for each command
    #[arg(long, value_name = "CMD")]
    prepare: Vec<Script>,
    /// Run this once after all commands
    #[arg(long, value_name = "CMD")]
    cleanup: Option<Script>,
    /// The shell that runs the commands, such as bash, or `none` to start them directly [default: sh]
    #[arg(long, value_name = "SHELL")]
    shell: Option<Shell>,
    /// Run each command with each allocator: system, or NAME=LIBRARY.so to preload one
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = AllocatorChoice::for_command)]
    allocator: Vec<AllocatorChoice>,
    /// A new folder for the samples and a report
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    measuring: MeasuringArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    let race = Race {
        commands: args.commands,
        names: args.name,
        input: args.input,
        ignores_output: args.ignore_output,
        ignores_failure: args.ignore_failure,
        shell: args.shell.unwrap_or_default(),
        setup: args.setup,
        cleanup: args.cleanup,
        prepare: args.prepare,
        allocators: args.allocator,
        sampling: args.measuring.with_defaults(PRECISION, TIME),
    };
    let run = race.run(args.out.as_deref(), &mut ProgressDisplay::new()?)?;

    let analysis = Analysis::new(&run);
    let page = args.out.map(|out| report::write(&analysis, &out)).transpose()?;
    let outcome = conclude(
        &terminal::race(&analysis, super::screen::width()),
        !run.failures.is_empty(),
        analysis.gate.as_ref(),
    );
    page.inspect(|page| tell(format_args!("wrote {}", page.display())));
    outcome
}
