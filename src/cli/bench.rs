use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use gridrush_engines::{Buffers, InstructionSet, Layout, engine_names};
use gridrush_harness::measure::Contender;
use gridrush_harness::record::Analysis;
use gridrush_harness::report::{self, terminal};

use super::measuring::{MeasuringArgs, ProgressDisplay, conclude};
use super::values::{self, one_of};
use super::{Outcome, screen, tell};
use crate::bench::{AllocatorChoice, Choices, Request, Sweep, on_or_off};
use crate::input::Io;

/// The default target precision (how far a confidence interval may reach from its estimate, as a fraction)
/// and time limit. `GOAL` applies if the user chooses solver settings to compare or names other programs with
/// `--against`, and `DEFAULT_RUN_GOAL` otherwise.
const GOAL: (f64, Duration) = (0.01, Duration::from_secs(60));
const DEFAULT_RUN_GOAL: (f64, Duration) = (0.02, Duration::from_secs(120));

/// Measure variants against each other, with checked answers and an interval on every ratio
#[derive(clap::Args)]
#[command(after_help = "\
The variants are all combinations of the listed values, and the first is the baseline. A flag that is left out \
has the default of `solve`. The run stops when every confidence interval is within 1% of its estimate, or after \
1m. With no variant flag, it varies the layout, allocator, buffers, engine and threads one at a time, and the \
limits are 2% and 2m. A process times out after a minute, or later on a large dataset.

Examples:
  gridrush bench --out run
  gridrush bench --sweep queen-30 --explain --out sizes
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
    /// Run on boards of this family in many sizes, and chart the time per cell [default variants: the layouts]
    #[arg(long, value_name = "FAMILY", conflicts_with = "files", hide_possible_values = true, value_parser = values::family())]
    sweep: Option<&'static str>,
    /// The sweep's board sides
    #[arg(
        long,
        value_name = "32,128",
        requires = "sweep",
        value_delimiter = ',',
        default_value = "32,64,128,256,512,1024,2048,4096"
    )]
    sides: Vec<u32>,
    /// Add a table of instructions, misses, page faults and allocations, simulated by cachegrind if need be
    #[arg(long)]
    explain: bool,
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
    /// Block sizes of auto and blocks, or visited sets of textbook
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = one_of(Layout::ALL, Layout::name))]
    layout: Vec<Layout>,
    /// Allocators: mimalloc and system; jemalloc and snmalloc where built in; NAME=LIBRARY.so to preload any other
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    allocator: Vec<AllocatorChoice>,
    /// Keep scratch memory between cases, or allocate it for each
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = one_of(Buffers::ALL, Buffers::name))]
    buffers: Vec<Buffers>,
    /// Map files or read them
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = one_of(Io::ALL, Io::name))]
    io: Vec<Io>,
    /// Numbers of worker threads
    #[arg(long, value_name = "1,2", value_delimiter = ',', value_parser = values::threads)]
    threads: Vec<usize>,
    /// The engines' instruction sets, such as avx2,sse2
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = values::instruction_set)]
    simd: Vec<(&'static str, InstructionSet)>,
    /// Ask for transparent huge pages, or forbid them
    #[arg(long, value_name = "on,off", value_delimiter = ',', value_parser = one_of(&[true, false], on_or_off))]
    huge_pages: Vec<bool>,
    /// Another program. `{}` is the dataset's path; without it the dataset is standard input
    #[arg(long, value_name = "NAME=COMMAND")]
    against: Vec<Contender>,
    /// The variant or contender that the others are held against [default: the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let Args { files, out, scale, sweep, sides, explain, variants, measuring } = args;
    let VariantLists { engine, layout, allocator, buffers, io, threads, simd, huge_pages, against, baseline } =
        variants;
    let simd = simd.into_iter().map(|(name, _)| name).collect();
    let choices = Choices {
        engines: engine,
        layouts: layout,
        allocators: allocator,
        buffers,
        io,
        threads,
        simd,
        huge_pages,
    };
    let (precision, time) = if choices.are_none() && against.is_empty() { DEFAULT_RUN_GOAL } else { GOAL };
    let sweep = sweep.map(|family| Sweep::new(family, sides));
    let sampling = measuring.with_defaults(precision, time);
    let request =
        Request { files, scale, sweep, explains: explain, choices, contenders: against, baseline, sampling };
    let run = request.run(&out, &mut ProgressDisplay::new()?)?;

    let analysis = Analysis::new(&run);
    let page = report::write(&analysis, &out)?;
    let outcome = conclude(
        &terminal::summary(&analysis, screen::width().unwrap_or(80)),
        !run.failures.is_empty(),
        analysis.gate.as_ref(),
    );
    tell(format_args!("\nwrote {}", page.display()));
    outcome
}

fn factor(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|factor| (0.001..=1000.0).contains(factor))
        .ok_or("expected a number from 0.001 to 1000")
}
