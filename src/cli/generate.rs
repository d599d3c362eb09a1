use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Context;
use gridrush_engines::Descriptor;
use indicatif::ProgressBar;

use super::output::Output;
use super::values::{family, one_of, size};
use super::{Outcome, progress, tell};
use crate::Generator;
use crate::dataset::{self, CaseSource, Packing};
use crate::files::Input;
use crate::input::printable_name;
use crate::judge::{self, JUDGES, Judge};
use crate::solve::shard::Shard;

const EXAMPLES: &str = "\
Examples:
  gridrush generate maze-small --cases 1000 -o mazes.txt
  gridrush generate queen-30 --size 10GB --seed 7 -o boards.txt.zst
  gridrush generate --tests maze -o tests
  gridrush generate maze-random --no-count -o 1.in
  gridrush generate queen-10 --rows 12 --cols 20 --density 35% | gridrush show -";

/// Write a seeded dataset or a set of contest tests, with the same bytes on any machine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The kind of board; `gridrush list` describes them
    #[arg(hide_possible_values = true, required_unless_present = "tests", value_parser = family())]
    family: Option<&'static str>,
    /// Write a set of .in and .out files for this problem's judge into the folder OUT
    #[arg(long, value_name = "PROBLEM", requires = "output", value_parser = one_of(&JUDGES, |judge| Descriptor::of(judge.problem).name),
        conflicts_with_all = ["family", "cases", "size", "rows", "cols", "density", "no_count", "shard"])]
    tests: Option<&'static Judge>,
    /// How many cases to write
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    cases: u64,
    /// Write enough cases to fill this much text, such as 500MB or 10GiB
    #[arg(long, conflicts_with = "cases", value_parser = size)]
    size: Option<u64>,
    /// Give every board this height [default: the family's own]
    #[arg(long, value_name = "R", requires = "cols")]
    rows: Option<usize>,
    /// Give every board this width [default: the family's own]
    #[arg(long, value_name = "C", requires = "rows")]
    cols: Option<usize>,
    /// The share of cells that are scattered walls, such as 35% or 0.35 [default: the family's own]
    #[arg(long, value_name = "SHARE", value_parser = per_mille)]
    density: Option<usize>,
    /// Another seed gives other boards
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Leave out the count of cases, as Baekjoon's tests do
    #[arg(long)]
    no_count: bool,
    /// Write the I-th of N shares of the cases, from 0; `cat` of all shares is a dataset of them all
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write to this file, compressed if its name ends in .zst or .gz
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    if let (Some(judge), Some(folder)) = (args.tests, &args.output) {
        let tests = judge.write_test_set(args.seed, folder)?;
        tell(format_args!(
            "wrote {tests} tests; {} says what each is for",
            printable_name(&folder.join(judge::LIST))
        ));
        return Ok(Outcome::Done);
    }
    let mut generator = Generator::new(args.family.expect("clap requires a family or --tests"), args.seed)?;
    if let Some((rows, cols)) = args.rows.zip(args.cols) {
        generator = generator.with_sides(rows, cols)?;
    }
    if let Some(per_mille) = args.density {
        generator = generator.with_walls(per_mille)?;
    }
    let count = args.size.map_or(Ok(args.cases), |bytes| dataset::cases_to_fill(&generator, bytes))?;
    let wanted = args.shard.map_or(0..count, |shard| shard.range(count));
    save(&generator, wanted, !args.no_count, args.output.as_deref(), &[])
}

/// Writes a dataset while showing a progress bar. The extension of `path` selects the compression.
pub fn save(
    cases: &dyn CaseSource,
    wanted: Range<u64>,
    has_count_line: bool,
    path: Option<&Path>,
    inputs: &[Input],
) -> anyhow::Result<Outcome> {
    let mut output = Output::open(path, inputs)?;
    // Hide the progress bar when writing to standard output, where it would garble the boards or the progress
    // bar of the next command in a pipeline.
    let bar = if path.is_some() {
        progress::bytes(Some(dataset::estimate_bytes(cases, wanted.end - wanted.start)))
    } else {
        ProgressBar::hidden()
    };
    let packing = path.map_or(Packing::Plain, Packing::of);
    dataset::write(cases, wanted, has_count_line, packing, &mut output, &mut |bytes| bar.inc(bytes))
        .context("cannot write the dataset")?;
    output.commit()?;
    Ok(Outcome::Done)
}

fn per_mille(text: &str) -> Result<usize, &'static str> {
    let (number, scale) = text.strip_suffix('%').map_or((text, 1000.0), |percent| (percent, 10.0));
    let share =
        number.parse().ok().map(|number: f64| number * scale).filter(|share| (0.0..=1000.0).contains(share));
    let whole = share.filter(|share| (share - share.round()).abs() < 1e-6);
    whole.map(|share| share.round() as usize).ok_or("expected 0% to 100% in steps of 0.1%, or 0 to 1")
}
