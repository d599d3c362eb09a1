use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use gridrush_engines::Problem;
use gridrush_harness::measure::Resident;
use indicatif::ProgressBar;

use super::inputs::Inputs;
use super::output::Output;
use super::values::{self, one_of, size};
use super::variant::VariantArgs;
use super::{Outcome, progress, tell};
use crate::batch::fields::Field;
use crate::batch::format::{Format, Printer, Settings};
use crate::batch::resume::Progress;
use crate::batch::shard::{self, Shard};
use crate::batch::{self, Answer, Formatter, Options, Position, Sink, Summary, Workers};
use crate::dataset::Packing;
use crate::input::{Input, InputError, Io, Place, Span};
use crate::{Error, memory};

/// Answer every case of a dataset, in order
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrush solve boards.txt -o answers.txt --stats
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
    let (settings, out) = (args.settings()?, args.output.as_deref());
    ensure!(
        args.shard.is_none() || options.io != Some(Io::Read),
        "--shard maps its file; leave out `--io read`"
    );
    let inputs = Inputs::list(&args.files)?;
    // Answers that scroll past are progress enough, and a bar would tear them.
    let bar = match args.shard {
        _ if out.is_none() && io::stdout().is_terminal() => ProgressBar::hidden(),
        shard => {
            progress::bytes(inputs.length().map(|length| length / shard.map_or(1, |it| it.count.into())))
        }
    };
    let began = Instant::now();
    let summary = match (args.shard, out.filter(|_| args.resume)) {
        (Some(shard), _) => {
            let mut output = Output::open(out, &inputs.all)?;
            let mut observer = Watched { sink: |_: &Answer<'_>| Ok(()), bar, progress: None };
            let files = (inputs.datasets(), inputs.maps());
            let summary = shard::solve(files, shard, (&settings, &options), &mut output, &mut observer)?;
            output.commit().map(|()| summary)?
        }
        (None, Some(out)) => resume(&inputs, (&settings, options), out, bar)?,
        (None, None) => {
            let mut output = Output::open_packed(out, &inputs.all)?;
            let printer = Printer::new(&mut output, &settings, inputs.datasets().iter().map(Input::name));
            let summary =
                print(&inputs, |_| Span::Whole, &options, Watched { sink: printer, bar, progress: None })?;
            output.commit().map(|()| summary)?
        }
    };
    if args.stats {
        tell(stats(&summary, began.elapsed()));
    }
    Ok(if summary.faults == 0 { Outcome::Done } else { Outcome::Failed })
}

impl Args {
    fn settings(&self) -> anyhow::Result<Settings> {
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
        if let Some(named) = named.filter(|&named| self.format.is_none() && named != format) {
            let (format, named) = (format.name(), named.name());
            tell(format_args!(
                "note: the answers are in the {format} format, whatever the file's name; add `--format {named}`"
            ));
        }
        let with = Field::ALL.iter().copied().filter(|field| self.with.contains(field)).collect();
        let problem = self.problem.map(|problem| problem.to_string());
        Ok(Settings { format, paths: self.paths, problem, keep_going: self.keep_going, with })
    }
}

fn format_named_by(path: &Path) -> Option<Format> {
    let unpacked = if Packing::of(path) == Packing::Plain { path } else { Path::new(path.file_stem()?) };
    let extension = unpacked.extension()?;
    [Format::Csv, Format::Jsonl].into_iter().find(|format| extension.eq_ignore_ascii_case(format.name()))
}

/// Solves each dataset's `span`, by its number.
fn print(
    inputs: &Inputs,
    span: impl Fn(usize) -> Span,
    options: &Options,
    mut sink: Watched<'_, impl Sink>,
) -> Result<Summary, Error> {
    let sources = inputs.datasets().iter().enumerate().map(|(index, input)| input.source(span(index)));
    let summary = batch::run(sources.collect(), options, &mut sink);
    // The answers before an error count too.
    let flushed = sink.flush().map_err(Error::Output);
    summary.and_then(|summary| flushed.map(|()| summary))
}

fn resume(
    inputs: &Inputs,
    (settings, options): (&Settings, Options),
    out: &Path,
    bar: ProgressBar,
) -> anyhow::Result<Summary> {
    ensure!(
        Output::open(Some(out), &inputs.all)?.is_file(),
        "--resume needs a file to write, and {} is none",
        out.display()
    );
    let engine = (options.paths || options.ends).then_some(options.variant.engine);
    let mut progress = Progress::open(out, &inputs.all, settings, engine)?;
    let start = progress.position();
    if start.count.cases > 0 {
        let faults = if start.faults > 0 {
            format!(", and {} faults that were reported then", start.faults)
        } else {
            String::new()
        };
        tell(format_args!("note: going on after case {}{faults}", start.count.cases));
    }
    let printer =
        Printer::new(progress.partial.try_clone()?, settings, inputs.datasets().iter().map(Input::name));
    let sink = if progress.has_output() { printer.continuing() } else { printer };
    let bar = bar.with_position(progress.input_bytes());
    let span = |source| Span::Onwards(if source == start.source { start.offset } else { 0 });
    let sources = inputs.datasets().len();
    let summary = print(
        inputs,
        span,
        &Options { start, ..options },
        Watched { sink, bar, progress: Some((&mut progress, sources)) },
    )?;
    Output::install(&progress.partial_path, out)?;
    progress.remove().context("the answers are complete, but their progress files cannot be removed")?;
    Ok(summary)
}

/// A sink whose progress, notes and faults are shown to the user.
struct Watched<'a, S> {
    sink: S,
    bar: ProgressBar,
    /// Where the progress is kept, and the number of sources.
    progress: Option<(&'a mut Progress, usize)>,
}

impl<S: Sink> Sink for Watched<'_, S> {
    #[inline]
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        self.sink.answer(answer)
    }

    fn formatter(&self) -> Option<Box<dyn Formatter>> {
        self.sink.formatter()
    }

    fn text(&mut self, text: &[u8]) -> io::Result<()> {
        self.sink.text(text)
    }

    fn fault(&mut self, error: &InputError, replaces: Option<Place>) -> io::Result<()> {
        self.bar.suspend(|| tell(format_args!("error: {error}")));
        self.sink.fault(error, replaces)
    }

    fn reach(&mut self, position: &Position) -> io::Result<()> {
        match &mut self.progress {
            Some((progress, sources)) if progress.is_due() || position.source == *sources => {
                self.sink.flush().and_then(|()| progress.note(*position, self.bar.position()))
            }
            _ => Ok(()),
        }
    }

    fn note(&mut self, note: &str) {
        self.bar.suspend(|| tell(format_args!("note: {note}")));
    }

    fn advance(&mut self, bytes: u64) {
        self.bar.inc(bytes);
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

fn stats(summary: &Summary, elapsed: Duration) -> String {
    let Summary { cases, bytes, workers: Workers { threads, busy, serial, memory_wait }, .. } = *summary;
    let seconds = elapsed.as_secs_f64();
    let peak = Resident::own().map_or("not measured on this system".into(), |usage| {
        format!("{:.1} MiB", usage.peak as f64 / f64::from(1 << 20))
    });
    let lines = [
        ("cases", cases.to_string()),
        ("bytes", bytes.to_string()),
        ("time", format!("{seconds:.3} s")),
        ("cases/s", format!("{:.0}", cases as f64 / seconds)),
        ("MB/s", format!("{:.1}", bytes as f64 / 1e6 / seconds)),
        ("peak memory", peak),
        ("threads", threads.to_string()),
        ("serial share", format!("{:.2}%", 100.0 * serial.div_duration_f64(busy))),
        ("allocator", memory::in_use().name.into()),
        ("memory wait", format!("{:.3} s", memory_wait.as_secs_f64())),
    ];
    lines.map(|(name, value)| format!("{name:<13}{value}")).join("\n")
}
