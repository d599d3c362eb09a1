use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::compare::{conclude, share};
use super::values::{self, one_of};
use super::{Outcome, tell};
use crate::bench::{self, Choices, Request};
use crate::input::Io;
use crate::memory::{self, Allocator};
use gridrush_engines::{Buffers, Layout, engine_names};
use gridrush_harness::measure::{Contender, Observer};
use gridrush_harness::record::Analysis;
use gridrush_harness::report::{self, terminal};

/// Measure variants against each other, with checked answers and an interval on every ratio
#[derive(clap::Args)]
#[command(after_help = "\
The variants are all combinations of the listed values, and the first is the baseline. A flag that is left
out has the default of `solve`. With no variant flag at all, a default matrix runs for about a minute.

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
    /// How often every variant is timed on every dataset
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rounds: u32,
    /// Go on with the run in DIR; give the same arguments as before
    #[arg(long)]
    resume: bool,
    /// Multiply the cases of the standard suite by this
    #[arg(long, value_name = "FACTOR", conflicts_with = "files", value_parser = factor)]
    scale: Option<f64>,
    /// Decides the order within each round
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// When to give up on a process, such as 90s [default: a minute, or longer for a large dataset]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    /// Exit with 1 if the baseline measurably takes this much longer than a contender
    #[arg(long, value_name = "PERCENT", requires = "against", value_parser = share)]
    fail_above: Option<f64>,
    #[command(flatten)]
    variants: VariantLists,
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
}

pub fn run(args: Args) -> Result<Outcome> {
    let Args { files, out, rounds, resume, scale, seed, timeout, fail_above, variants } = args;
    let VariantLists { engine, layout, allocator, buffers, io, threads, against } = variants;
    let choices = Choices { engines: engine, layouts: layout, allocators: allocator, buffers, io, threads };
    let request = Request { files, scale, choices, contenders: against, rounds, seed, timeout };
    let run = bench::run(&request, &out, resume, &mut Progress::new()?)?;

    let analysis = Analysis::new(&run);
    let page = report::write(&analysis, &out)?;
    let defeats = fail_above.into_iter().flat_map(|allowance| analysis.defeats(allowance));
    let defeats: String = defeats.map(|(ranking, contender)| terminal::defeat(ranking, contender)).collect();
    let outcome =
        conclude(&(terminal::summary(&analysis) + &defeats), run.failures.is_empty() && defeats.is_empty());
    tell(format_args!("\nwrote {}", page.display()));
    outcome
}

fn factor(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|factor| (0.001..=1000.0).contains(factor))
        .ok_or("expected a number from 0.001 to 1000")
}

/// A bar on a terminal, and elsewhere a line for each stage.
struct Progress(ProgressBar);

impl Progress {
    fn new() -> Result<Self> {
        let style = ProgressStyle::with_template("{msg:15} {wide_bar} {eta} left")?;
        Ok(Self(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)))
    }
}

impl Observer for Progress {
    fn note(&mut self, note: &str) {
        if self.0.length().is_some() { self.0.suspend(|| tell(note)) } else { tell(note) }
    }

    fn stage(&mut self, name: &str, steps: usize) {
        let bar = &self.0;
        bar.set_length(bar.position() + steps as u64);
        bar.set_message(name.to_owned());
        match bar.position() {
            _ if io::stderr().is_terminal() => {}
            0 => tell(name),
            _ => tell(format_args!("{name}, about {} left", HumanDuration(bar.eta()))),
        }
    }

    fn step(&mut self) {
        self.0.inc(1);
    }
}
