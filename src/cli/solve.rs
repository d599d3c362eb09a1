use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use indicatif::ProgressBar;

use super::output::Output;
use super::values::{one_of, size};
use super::variant::VariantArgs;
use super::{Outcome, progress, tell};
use crate::batch::format::{Format, Printer};
use crate::batch::shard::{self, Shard};
use crate::batch::{self, Answer, Formatter, Options, Sink, Summary, Workers};
use crate::input::{InputError, Io, Source};
use crate::{Error, memory};
use gridrush_engines::{Descriptor, PROBLEMS};
use gridrush_harness::interrupt;
use gridrush_harness::measure::Resident;

/// Answer every case of a dataset, in order
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrush solve boards.txt -o answers.txt --stats
  gridrush solve mazes.txt.zst --format jsonl --paths
  gridrush generate queen-small --cases 1000 | gridrush solve
  gridrush solve big.txt --shard 3/8 -o 3.part")]
pub struct Args {
    /// Datasets: plain, gzip or zstd. None, or `-`, is standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    /// Write to this file, which is replaced only by a whole run
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Read every case as this problem [default: recognised from its cells]
    #[arg(long, value_parser = one_of(&PROBLEMS, |problem| problem.name))]
    problem: Option<&'static Descriptor>,
    /// [default: plain, or jsonl with --paths]
    #[arg(long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    /// Add one shortest path to each answer
    #[arg(long)]
    paths: bool,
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
        memory: args.memory.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX)),
        ..args.variant.apply(args.problem.map(|descriptor| descriptor.problem))?
    };
    let format = args.format.unwrap_or(if args.paths { Format::Jsonl } else { Format::Plain });
    ensure!(
        !args.paths || format != Format::Plain,
        "the plain format has no room for --paths; use jsonl or csv"
    );
    if args.shard.is_some() {
        ensure!(options.io != Some(Io::Read), "--shard maps its file; leave out `--io read`");
        if args.files.len() > 1 {
            bail!("--shard splits one file; join the files with `cat` first");
        }
    }
    let sources: Vec<Source> = args.files.iter().map(|file| Source::argument(file)).collect();
    let length = batch::total_length(&sources)?;
    let mut output = Output::open(args.output.as_deref(), &args.files)?;
    let _watching = interrupt::watch_mapped(&args.files)?;

    // Answers that scroll past are progress enough, and a bar would tear them.
    let bar = match args.shard {
        _ if args.output.is_none() && io::stdout().is_terminal() => ProgressBar::hidden(),
        Some(shard) => progress::bytes(length.map(|length| length / u64::from(shard.count))),
        None => progress::bytes(length),
    };
    let began = Instant::now();
    let summary = if let Some(shard) = args.shard {
        let mut observer = Watched { sink: |_: &Answer<'_>| Ok(()), bar };
        shard::solve(&args.files[0], shard, format, &options, &mut output, &mut observer)?
    } else {
        let mut printer = Watched { sink: Printer::new(&mut output, format, args.paths), bar };
        let summary = batch::run(sources, &options, &mut printer);
        // The answers before an error count too.
        let flushed = printer.flush().map_err(Error::Output);
        summary.and_then(|summary| flushed.map(|()| summary))?
    };
    output.commit()?;
    if args.stats {
        tell(stats(&summary, began.elapsed()));
    }
    Ok(if summary.faults == 0 { Outcome::Done } else { Outcome::Failed })
}

/// A sink whose progress, notes and faults are shown to the user.
struct Watched<S> {
    sink: S,
    bar: ProgressBar,
}

impl<S: Sink> Sink for Watched<S> {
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

    fn fault(&mut self, error: &InputError, replaces: Option<u64>) -> io::Result<()> {
        self.bar.suspend(|| tell(format_args!("error: {error}")));
        self.sink.fault(error, replaces)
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
