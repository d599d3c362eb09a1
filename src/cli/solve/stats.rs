//! What `--stats` and `--summary` print.

use std::time::Duration;

use gridrush_harness::measure::Resident;

use crate::batch::{Summary, Workers};
use crate::memory;
use crate::solve::distribution::Distribution;

pub fn stats(summary: &Summary, elapsed: Duration) -> String {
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
    let lines = lines.into_iter().map(|(name, value)| format!("{name:<13}{value}"));
    let methods =
        summary.finished_by.iter().map(|(method, count)| format!("by {:<10}{count}", method.name()));
    lines.chain(methods).collect::<Vec<_>>().join("\n")
}

/// Formats the output of `--summary`. `cases` is the total number of cases, including invalid ones.
pub fn summary(cases: u64, distribution: &Distribution) -> String {
    let mut lines = vec![("cases", cases.to_string()), ("no path", distribution.without_path().to_string())];
    let broken = cases - distribution.with_path() - distribution.without_path();
    if broken > 0 {
        lines.push(("broken", broken.to_string()));
    }
    for (name, percent) in [("least moves", 0), ("median", 50), ("p90", 90), ("p99", 99), ("most moves", 100)]
    {
        lines.push((name, distribution.percentile(percent).map_or("-".into(), |moves| moves.to_string())));
    }
    // Join the case numbers with commas, so that they can be pasted into `convert --select`.
    let longest: Vec<String> = distribution.longest().iter().map(|case| case.number.to_string()).collect();
    lines.push((
        "longest",
        if longest.is_empty() { "-".into() } else { format!("cases {}", longest.join(",")) },
    ));
    lines.into_iter().map(|(name, value)| format!("{name:<13}{value}")).collect::<Vec<_>>().join("\n")
}
