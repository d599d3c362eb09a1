//! Describes the result of a race (a benchmark of external commands) in sentences: each command's time, and
//! how it compares with the first command.

use super::number::{
    LARGE, change, closeness, count, figure, interval, percent_figure, seconds, time_interval, times,
};
use crate::record::{Analysis, Ratio, Row, Verdict};

/// Returns a description of each command's time, followed by a sentence comparing each later command with the
/// first.
pub fn sentences(analysis: &Analysis) -> Vec<String> {
    let run = analysis.run;
    let baseline = run.plan.baseline();
    let first = format!("'{}'", baseline.name);
    let comparison = |row: &Row| {
        let name = &row.variant.name;
        if row.variant != baseline && !run.are_comparable([row.variant, baseline]) {
            return Some(format!("'{name}' cannot be compared with {first}, because work is left running."));
        }
        let cpu = row.cpu_speedup.map(|cpu| {
            format!("; CPU time {} in whole runs ({})", change(cpu.inverse().value), time_interval(cpu))
        });
        Some(format!("'{name}' {}{}.", against(&first, row.speedup?), cpu.unwrap_or_default()))
    };
    let rows = || run.plan.variants.iter().filter_map(|variant| analysis.overall.row(variant));
    rows().map(own_figures).chain(rows().filter_map(comparison)).collect()
}

fn own_figures(row: &Row) -> String {
    let mut text = format!("'{}' takes {}.", row.variant.name, duration(row));
    if let Some(spread) = row.times.spread() {
        let [deviation, least, most] = [spread.deviation, spread.least, spread.most].map(seconds);
        text +=
            &format!(" Spread ±{deviation}, from {least} to {most} in {}.", count(row.times.rounds(), "run"));
    }
    text.extend(
        row.most(|usage| usage.peak_bytes).map(|bytes| format!(" Peak memory {} MB.", figure(bytes / 1e6))),
    );
    text
}

/// Formats the variant's wall time in uninterrupted runs, followed by its CPU time if that is known.
fn duration(row: &Row) -> String {
    let cpu = row.cpu_seconds.map(|cpu| format!(", with {} of CPU time", seconds(cpu)));
    seconds(row.whole_seconds) + &cpu.unwrap_or_default()
}

fn against(first: &str, speedup: Ratio) -> String {
    let time = speedup.inverse();
    let [estimate, low, high] = [time.value, time.low, time.high].map(|it| percent_figure((it - 1.0).abs()));
    match speedup.verdict() {
        Verdict::NoDifference => format!("against {first} is {}", closeness(speedup)),
        Verdict::Faster if speedup.value >= LARGE => {
            format!("is faster than {first}: {} as fast ({})", times(speedup.value), interval(speedup))
        }
        Verdict::Slower if time.value >= LARGE => {
            format!("is slower than {first}: it takes {} as long ({})", times(time.value), interval(time))
        }
        Verdict::Faster => format!("is faster than {first}: it takes {estimate} less time ({high} to {low})"),
        Verdict::Slower => format!("is slower than {first}: it takes {estimate} more time ({low} to {high})"),
    }
}
