//! The result of a race: a sentence for each command.

use super::number::{change, closeness, figure, interval, percent_figure, times};
use crate::record::{Analysis, Ratio, Row, Verdict};

/// From this factor on, a ratio reads better than a percentage.
const LARGE: f64 = 1.5;

/// The first command's time, and then each later command against it.
pub fn sentences(analysis: &Analysis) -> Vec<String> {
    let (plan, ranking) = (&analysis.run.plan, &analysis.overall);
    let first = format!("'{}'", plan.baseline().name);
    let tell = |row: &Row| match row.speedup {
        Some(speedup) => {
            let cpu = row.cpu_speedup.map(|cpu| format!("; CPU time {}", change(cpu.inverse().value)));
            format!("'{}' {}{}.", row.variant.name, against(&first, speedup), cpu.unwrap_or_default())
        }
        None => format!("'{}' takes {}.", row.variant.name, duration(row)),
    };
    plan.variants.iter().filter_map(|variant| ranking.row(variant)).map(tell).collect()
}

/// A row's time, with its CPU time where that is known.
pub fn duration(row: &Row) -> String {
    let text =
        |seconds: f64| if seconds < 1.0 { figure(seconds * 1e3) + " ms" } else { figure(seconds) + " s" };
    let cpu = row.cpu_seconds.map(|seconds| format!(", with {} of CPU time", text(seconds)));
    text(row.seconds) + &cpu.unwrap_or_default()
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
