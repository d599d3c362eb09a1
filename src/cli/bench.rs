use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use gridrush_engines::{Buffers, Layout, engine_names};
use gridrush_harness::measure::Contender;
use gridrush_harness::record::Analysis;
use gridrush_harness::report::{self, terminal};

use super::measuring::{MeasuringArgs, Progress, conclude};
use super::values::{self, one_of};
use super::{Outcome, tell};
use crate::bench::{Choices, Request};
use crate::input::Io;
use crate::memory::{self, Allocator};

const PRECISION: f64 = 0.01;
const TIME: Duration = Duration::from_secs(60);

/// Measure variants against each other, with checked answers and an interval on every ratio
#[derive(clap::Args)]
#[command(after_help = "\
The variants are all combinations of the listed values, and the first is the baseline. A flag that is left
out has the default of `solve`. With no variant flag at all, a default matrix runs. Sampling ends at a
precision of 1% or after 1m. A process times out after a minute, or later on a large dataset.

Examples:
  gridrush bench --out run
  gridrush bench boards.txt --layout packed,nested --allocator system,mimalloc --buffers fresh --out run
  gridrush bench boards.txt --threads 1 --against mine=./my-solution --out run
  gridrush bench --against old='./old-gridrush solve {}' --fail-above 5% --out run")]
pub struct Args {
    /// Datasets [default: the standard suite]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A new folder for the samples and the report
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Multiply the cases of the standard suite by this
    #[arg(long, value_name = "FACTOR", conflicts_with = "files", value_parser = factor)]
    scale: Option<f64>,
    #[command(flatten)]
    variants: VariantLists,
    #[command(flatten)]
    measuring: MeasuringArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Variants (see `gridrush list`)")]
struct VariantLists {
    /// Search engines
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = one_of(&engine_names(), |name| name))]
    engine: Vec<&'static str>,
    /// Layouts of the textbook engine's visited set
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = one_of(Layout::ALL, Layout::name))]
    layout: Vec<Layout>,
    /// Allocators: mimalloc and system; jemalloc and snmalloc where built in
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = memory::allocator)]
    allocator: Vec<&'static Allocator>,
    /// Keep scratch memory between cases, or allocate it for each
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = one_of(Buffers::ALL, Buffers::name))]
    buffers: Vec<Buffers>,
    /// Map files or read them
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = one_of(Io::ALL, Io::name))]
    io: Vec<Io>,
    /// Numbers of worker threads
    #[arg(long, value_name = "1,2", value_delimiter = ',', value_parser = values::threads)]
    threads: Vec<usize>,
    /// Another program. `{}` is the dataset's path; without it the dataset is standard input
    #[arg(long, value_name = "NAME=COMMAND")]
    against: Vec<Contender>,
    /// The variant or contender that the others are held against [default: the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let Args { files, out, scale, variants, measuring } = args;
    let VariantLists { engine, layout, allocator, buffers, io, threads, against, baseline } = variants;
    let choices = Choices { engines: engine, layouts: layout, allocators: allocator, buffers, io, threads };
    let sampling = measuring.with_defaults(PRECISION, TIME);
    let request = Request { files, scale, choices, contenders: against, baseline, sampling };
    let run = request.run(&out, &mut Progress::new()?)?;

    let analysis = Analysis::new(&run);
    let page = report::write(&analysis, &out)?;
    let outcome = conclude(&terminal::summary(&analysis), !run.failures.is_empty(), analysis.gate.as_ref());
    tell(format_args!("\nwrote {}", page.display()));
    outcome
}

fn factor(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|factor| (0.001..=1000.0).contains(factor))
        .ok_or("expected a number from 0.001 to 1000")
}
