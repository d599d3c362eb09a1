use std::path::PathBuf;

use super::format_name::note_if_misnamed;
use super::output::Output;
use super::{Outcome, inputs, outcome_after, tell};
use crate::solve::shard::Merge;

/// Join the parts of a sharded run into the output of a whole one
#[derive(clap::Args)]
#[command(after_help = "Example:
  gridrush solve big.txt --shard 0/2 -o 0.part
  gridrush solve big.txt --shard 1/2 -o 1.part
  gridrush merge *.part -o answers.txt")]
pub struct Args {
    /// One part for each shard, in any order
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    /// Write to this file, which is replaced only by a whole run, and compressed if its name ends in .zst or .gz
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut output = Output::open_packed(args.output.as_deref(), &inputs::existing(&args.parts))?;
    let merge = Merge::check(&args.parts, |message| tell(message))?;
    note_if_misnamed(args.output.as_deref(), merge.format(), "each `solve --shard`");
    outcome_after(merge.faults, merge.write(&mut output).and_then(|()| output.commit()))
}
