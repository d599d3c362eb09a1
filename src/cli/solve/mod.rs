mod stats;
mod watched;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use gridrush_engines::Problem;
use indicatif::ProgressBar;
use watched::{Console, Saving, WatchedOutput};

use super::format_name::{format_named_by, note_if_misnamed};
use super::inputs::Inputs;
use super::output::{Output, ResumedOutput};
use super::values::{self, one_of, size};
use super::variant::VariantArgs;
use super::{Outcome, outcome_after, progress, tell};
use crate::Error;
use crate::batch::{self, Answer, Options, Sink, Summary};
use crate::files::Input;
use crate::input::{Io, Span};
use crate::solve::distribution::Distribution;
use crate::solve::format::{Field, Format, FormatSettings, Printer};
use crate::solve::resume::ProgressFile;
use crate::solve::shard::{self, Shard};

/// Answer every case of a dataset, in order
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrush solve boards.txt -o answers.txt --stats
  gridrush solve boards.txt --summary > /dev/null
  gridrush solve mazes.txt.zst --format jsonl --paths
  gridrush solve tests/ --keep-going --format csv --with file,error -o answers.csv.gz
  gridrush solve Berlin_0_1024.map.scen --problem maze
  gridrush solve huge.txt.zst --resume -o answers.txt
  gridrush generate queen-small --cases 1000 | gridrush solve
  gridrush solve big.txt --shard 3/8 -o 3.part")]
pub struct Args {
    /// Datasets (plain, gzip or zstd), folders of them, or Moving AI .scen files. None, or `-`, is standard input
    #[arg(value_name = "PATH", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    /// Write to this file, which is replaced only by a whole run, and compressed if its name ends in .zst or .gz
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Read every case as this problem [default: recognised from its cells; queen for scenarios]
    #[arg(long, value_parser = values::problem())]
    problem: Option<Problem>,
    /// [default: plain, or jsonl with --paths or --with]
    #[arg(long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    /// Add one shortest path to each answer
    #[arg(long)]
    paths: bool,
    /// Add fields to csv or jsonl: the case's file, its ends, its time in microseconds, a broken case's cause
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', value_parser = one_of(Field::ALL, Field::name))]
    with: Vec<Field>,
    /// Keep the progress beside OUT, so that the same command goes on after an interruption
    #[arg(long, requires = "output", conflicts_with = "shard")]
    resume: bool,
    /// Write `error` for a broken case and go on; the exit status is still 2
    #[arg(long)]
    keep_going: bool,
    /// Solve the cases that start in the I-th of N byte ranges, from 0, into a part for `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Scratch memory for all workers together, such as 2GiB [default: half of what the process may use]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
    /// Print cases, bytes, rates and peak memory to standard error
    #[arg(long)]
    stats: bool,
    /// Print how the answers are distributed, and the numbers of the five longest cases, to standard error
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    variant: VariantArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let options = Options {
        paths: args.paths,
        keep_going: args.keep_going,
        timings: args.with.contains(&Field::Time),
        ends: args.with.contains(&Field::Ends),
        memory: args.memory.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX)),
        ..args.variant.apply(args.problem)?
    };
    let settings = args.settings()?;
    let out = args.output.as_deref();
    ensure!(
        args.shard.is_none() || options.io != Some(Io::Read),
        "--shard maps its file; leave out `--io read`"
    );
    let inputs = Inputs::list(&args.files)?;
    // Hide the progress bar if the answers go to the terminal: they show the progress themselves, and the bar
    // would garble them.
    let bar = match args.shard {
        _ if out.is_none() && io::stdout().is_terminal() => ProgressBar::hidden(),
        shard => {
            progress::bytes(inputs.length().map(|length| length / shard.map_or(1, |it| it.count.into())))
        }
    };
    let mut console = Console { bar, faults: 0, distribution: args.summary.then(Distribution::default) };
    let began = Instant::now();
    let result = match (args.shard, out.filter(|_| args.resume)) {
        (Some(shard), _) => solve_shard(shard, &inputs, &settings, &options, out, &mut console),
        (None, Some(out)) => resume(&inputs, &settings, options, out, &mut console),
        (None, None) => solve_whole(&inputs, &settings, &options, out, &mut console),
    };
    // Prefer the summary's error count, because it includes errors from before the run was resumed.
    let faults = result.as_ref().map_or(console.faults, |summary| summary.faults);
    let distribution = console.distribution.take();
    drop(console);
    if let (Ok(summary), Some(distribution)) = (&result, distribution) {
        if args.shard.is_some() {
            tell("note: the summary is of this shard alone, and numbers its cases from 1");
        }
        tell(stats::summary(summary.cases, &distribution));
    }
    if let Some(summary) = result.as_ref().ok().filter(|_| args.stats) {
        tell(stats::stats(summary, began.elapsed()));
    }
    outcome_after(faults, result.map(drop))
}

impl Args {
    fn settings(&self) -> anyhow::Result<FormatSettings> {
        let named = self.output.as_deref().and_then(format_named_by);
        let format = self.format.unwrap_or(match (self.with.is_empty(), self.paths) {
            (false, _) => named.unwrap_or(Format::Jsonl),
            (true, true) => Format::Jsonl,
            (true, false) => Format::Plain,
        });
        for (flag, is_given) in [("--paths", self.paths), ("--with", !self.with.is_empty())] {
            ensure!(
                !is_given || format != Format::Plain,
                "the plain format has no room for {flag}; use jsonl or csv"
            );
        }
        // Skip the note for shards, because a shard's output (a part file for `merge`) has its own format
        // whatever `--format` says.
        if self.format.is_none() && self.shard.is_none() {
            note_if_misnamed(self.output.as_deref(), format, "the command");
        }
        let with = Field::ALL.iter().copied().filter(|field| self.with.contains(field)).collect();
        let problem = self.problem.map(|problem| problem.to_string());
        Ok(FormatSettings { format, paths: self.paths, problem, keep_going: self.keep_going, with })
    }
}

fn solve_whole(
    inputs: &Inputs,
    settings: &FormatSettings,
    options: &Options,
    out: Option<&Path>,
    console: &mut Console,
) -> anyhow::Result<Summary> {
    let mut output = Output::open_packed(out, &inputs.all)?;
    let sink = Printer::new(&mut output, settings, inputs.datasets().iter().map(Input::name));
    let summary = print(inputs, |_| Span::Whole, options, WatchedOutput { sink, console, saving: None })?;
    output.commit().map(|()| summary)
}

fn solve_shard(
    shard: Shard,
    inputs: &Inputs,
    settings: &FormatSettings,
    options: &Options,
    out: Option<&Path>,
    console: &mut Console,
) -> anyhow::Result<Summary> {
    let mut output = Output::open(out, &inputs.all)?;
    let mut observer = WatchedOutput { sink: |_: &Answer<'_>| Ok(()), console, saving: None };
    let summary =
        shard::solve(inputs.datasets(), inputs.maps(), shard, settings, options, &mut output, &mut observer)?;
    output.commit().map(|()| summary)
}

/// Solves the datasets and writes the answers to `sink`. `span` takes a dataset's index and returns the part
/// of that dataset to solve.
fn print(
    inputs: &Inputs,
    span: impl Fn(usize) -> Span,
    options: &Options,
    mut sink: WatchedOutput<'_, impl Sink>,
) -> Result<Summary, Error> {
    let sources = inputs.datasets().iter().enumerate().map(|(index, input)| input.source(span(index)));
    let summary = batch::run(sources.collect(), options, &mut sink);
    // Flush even if the run failed, so that the answers before the error are written.
    let flushed = sink.flush().map_err(Error::Output);
    summary.and_then(|summary| flushed.map(|()| summary))
}

fn resume(
    inputs: &Inputs,
    settings: &FormatSettings,
    options: Options,
    out: &Path,
    console: &mut Console,
) -> anyhow::Result<Summary> {
    let output = ResumedOutput::check(out, &inputs.all)?;
    let mut progress = ProgressFile::open(out, &inputs.all, settings, options.visible_engine().as_deref())?;
    output.remove_leftovers();
    let start = progress.position();
    if start.count.cases > 0 {
        let faults = if start.faults > 0 {
            format!(", and {} faults that were reported then", start.faults)
        } else {
            String::new()
        };
        tell(format_args!("note: going on after case {}{faults}", start.count.cases));
        if console.distribution.is_some() {
            tell("note: the summary will leave out the cases before that");
        }
    }
    let printer =
        Printer::new(progress.partial.try_clone()?, settings, inputs.datasets().iter().map(Input::name));
    let sink = if progress.has_output() { printer.continuing() } else { printer };
    console.bar.set_position(progress.input_bytes());
    console.bar.reset_eta();
    let span = |source| Span::Onwards(if source == start.source { start.offset } else { 0 });
    let saving = Some(Saving { file: &mut progress, sources: inputs.datasets().len() });
    let summary =
        print(inputs, span, &Options { start, ..options }, WatchedOutput { sink, console, saving })?;
    output.install(&progress.partial_path)?;
    progress.remove().context("the answers are complete, but their progress files cannot be removed")?;
    Ok(summary)
}
