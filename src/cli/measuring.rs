//! Code shared by the benchmarking subcommands: their flags, their progress bar, and the exit status of the
//! regression gate (the check that fails if a program is slower than `--fail-above` allows).

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrush_harness::measure::Observer;
use gridrush_harness::record::{Gate, Goal, Length, Ruling, Timing};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::values::{self, one_of};
use super::{Outcome, tell};
use crate::bench::Sampling;

#[derive(clap::Args)]
#[command(next_help_heading = "Measuring")]
pub struct MeasuringArgs {
    /// Stop once every interval, without its allowance for drift, reaches no further than this from its estimate
    #[arg(long, value_name = "PERCENT", value_parser = precision)]
    precision: Option<f64>,
    /// Stop after this long in all, such as 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = time)]
    time: Option<Duration>,
    /// Time everything exactly this often instead
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rounds: Option<u32>,
    /// Take ratios from programs that run in turns, or from whole runs
    #[arg(long, value_name = "HOW", default_value = "auto", value_parser = one_of(Timing::ALL, Timing::name))]
    timing: Timing,
    /// The gate's allowance: how much longer the new program may take
    #[arg(long, value_name = "PERCENT", value_parser = values::share)]
    fail_above: Option<f64>,
    /// Go on with the run in DIR. Only --precision, --time, --rounds and --fail-above may change
    #[arg(long, requires = "out")]
    resume: bool,
    /// Decides the order within each round
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// When to give up on a process, such as 90s
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    /// The run's name in its report and in the history [default: the current folder's git commit]
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
}

impl MeasuringArgs {
    /// Converts the flags to a `Sampling`, using the given defaults if `--precision` or `--time` is absent.
    pub fn with_defaults(self, default_precision: f64, default_time: Duration) -> Sampling {
        let Self { precision, time, rounds, timing, fail_above, resume, seed, timeout, label } = self;
        if rounds.is_some() && (precision.is_some() || time.is_some()) {
            tell("note: --rounds is given, so --precision and --time play no part");
        }
        let precision = precision.unwrap_or(default_precision);
        let seconds = time.unwrap_or(default_time).as_secs_f64();
        let length = rounds.map_or(Length::Until { precision, seconds }, |rounds| Length::Fixed { rounds });
        Sampling { goal: Goal { length, fail_above }, timing, resume, seed, timeout, label }
    }
}

fn precision(text: &str) -> Result<f64, &'static str> {
    values::share(text).ok().filter(|&share| share > 0.0).ok_or("expected a percentage above 0, such as 1%")
}

fn time(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .ok()
        .filter(|time| !time.is_zero())
        .ok_or("expected a time such as 30s or 5m")
}

/// Prints `results`, and returns the outcome (exit status) implied by failed programs and by the regression
/// `gate`. An outcome other than `Done` is returned even if printing fails, for example on a closed pipe.
pub fn conclude(results: &str, has_failures: bool, gate: Option<&Gate>) -> Result<Outcome> {
    let printed = io::stdout().write_all(results.as_bytes());
    let ruling = gate.map(Gate::ruling);
    if has_failures || ruling == Some(Ruling::Fail) {
        return Ok(Outcome::Finding);
    } else if gate.is_some_and(Gate::leans_to_fail) {
        return Ok(Outcome::Undecided);
    } else if ruling == Some(Ruling::Undecided) {
        tell(
            "warning: the gate is undecided, and exits with 0 only because no estimate is beyond the allowance",
        );
    }
    Ok(printed.map(|()| Outcome::Done)?)
}

/// Shows a progress bar if standard error is a terminal, and otherwise prints a progress line periodically.
pub struct ProgressDisplay {
    bar: ProgressBar,
    last_line: Instant,
}

impl ProgressDisplay {
    const STEPS: f64 = 1000.0;
    const LINE_INTERVAL: Duration = Duration::from_secs(15);

    pub fn new() -> Result<Self> {
        let style = ProgressStyle::with_template("{msg:15} {wide_bar} {elapsed}")?;
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, last_line: Instant::now() })
    }
}

impl Observer for ProgressDisplay {
    fn note(&mut self, note: &str) {
        if self.bar.length().is_some() { self.bar.suspend(|| tell(note)) } else { tell(note) }
    }

    fn progress(&mut self, stage: &str, done: f64) {
        self.bar.set_length(Self::STEPS as u64);
        self.bar.set_position((done * Self::STEPS) as u64);
        self.bar.set_message(stage.to_owned());
        if !io::stderr().is_terminal() && self.last_line.elapsed() >= Self::LINE_INTERVAL {
            tell(format_args!("{stage}, {:.0}% done", done * 100.0));
            self.last_line = Instant::now();
        }
    }
}
