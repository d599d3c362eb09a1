//! The profiling pass, which counts allocations and times every case. It is a separate run because this
//! instrumentation would distort a timed sample.

use std::io;
use std::path::Path;
use std::time::Duration;

use crate::batch::{self, Answer, CaseTimes, Options, Sink};
use crate::input::Source;
use crate::memory;
use gridrush_harness::record::Profile;

/// Solves `dataset`, which has `cases` cases, and returns its profile. The caller fills in the profile's
/// dataset and variant names.
pub fn profile(dataset: &Path, cases: usize, options: Options) -> Result<Profile, crate::Error> {
    // Allocate the vector before counting starts, so that the profiler's own allocation is not counted.
    let mut sink = Timings { latencies: Vec::with_capacity(cases), ..Timings::default() };
    memory::start_counting();
    let summary = batch::run(vec![Source::file(dataset)], &Options { timings: true, ..options }, &mut sink)?;
    let counts = memory::counts();

    let Timings { mut latencies, parsing, solving } = sink;
    latencies.sort_unstable();
    Ok(Profile {
        allocations: counts.allocations,
        allocated_bytes: counts.bytes,
        read_ns: nanoseconds(summary.workers.busy.saturating_sub(parsing + solving)),
        parse_ns: nanoseconds(parsing),
        solve_ns: nanoseconds(solving),
        case_p50_ns: percentile(&latencies, 50),
        case_p99_ns: percentile(&latencies, 99),
        case_max_ns: percentile(&latencies, 100),
        ..Profile::default()
    })
}

#[derive(Default)]
struct Timings {
    latencies: Vec<u64>,
    parsing: Duration,
    solving: Duration,
}

impl Sink for Timings {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        let CaseTimes { parse, search } = answer.details.map(|details| details.timing).unwrap_or_default();
        self.parsing += parse;
        self.solving += search;
        self.latencies.push(nanoseconds(parse + search));
        Ok(())
    }
}

fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos() as u64
}

/// Returns the nearest-rank percentile: the smallest value such that at least `percent` percent of the values
/// are no greater.
fn percentile(sorted: &[u64], percent: usize) -> u64 {
    sorted.get((sorted.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_values_that_occurred() {
        let many: Vec<u64> = (1..=200).collect();
        assert_eq!([50, 99, 100].map(|percent| percentile(&many, percent)), [100, 198, 200]);
        assert_eq!([50, 99, 100].map(|percent| percentile(&[7], percent)), [7; 3]);
    }
}
