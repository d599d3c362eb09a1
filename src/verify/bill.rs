//! Accumulates the time and memory used by the runs of a tested program.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use gridrush_harness::measure::launch::Meter;

#[derive(Debug)]
pub struct Bill {
    /// If set, CPU time and peak memory are measured too, at the cost of one extra process per run.
    pub(super) meter: Option<Meter>,
    cost: Mutex<Option<ProgramCost>>,
}

/// The total time of a set of runs, and the highest peak memory among them.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProgramCost {
    pub time: Duration,
    pub cpu_time: Option<Duration>,
    pub peak_bytes: Option<u64>,
    /// The slowest run among those that were given a single case.
    pub slowest: Option<CaseTime>,
}

#[derive(Clone, Copy, Debug)]
pub struct CaseTime {
    pub case: u64,
    pub time: Duration,
}

impl Bill {
    pub fn new(meter: Option<Meter>) -> Self {
        Self { meter, cost: Mutex::default() }
    }

    /// Returns the accumulated cost and resets it. Returns `None` if no run has finished since the last call.
    pub fn settle(&self) -> Option<ProgramCost> {
        self.cost().take()
    }

    /// Records a run for which the caller measured the wall time `elapsed`. `case` is the case number if the
    /// run had a single case, and `None` if it had a whole dataset. With a `meter`, its measured time
    /// replaces `elapsed`, and a run that was killed before the meter could report is not recorded.
    pub(super) fn add_run(&self, elapsed: Duration, case: Option<u64>) {
        let usage = self.meter.as_ref().and_then(Meter::take_usage);
        if self.meter.is_some() && usage.is_none() {
            return;
        }
        let time = usage.as_ref().map_or(elapsed, |usage| Duration::from_nanos(usage.wall_ns));
        let mut cost = self.cost();
        let cost = cost.get_or_insert_default();
        cost.time += time;
        if let Some(nanoseconds) = usage.as_ref().and_then(|usage| usage.cpu_ns()) {
            *cost.cpu_time.get_or_insert_default() += Duration::from_nanos(nanoseconds);
        }
        cost.peak_bytes = cost.peak_bytes.max(usage.and_then(|usage| usage.peak_bytes));
        if let Some(case) = case.filter(|_| cost.slowest.is_none_or(|slowest| time > slowest.time)) {
            cost.slowest = Some(CaseTime { case, time });
        }
    }

    fn cost(&self) -> MutexGuard<'_, Option<ProgramCost>> {
        self.cost.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Display for CaseTime {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "slowest: case {} in {:.3} s", self.case, self.time.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slowest_case_is_found_among_the_runs() {
        let bill = Bill::new(None);
        for (case, seconds) in [(1, 2), (2, 5), (3, 1)] {
            bill.add_run(Duration::from_secs(seconds), Some(case));
        }
        let cost = bill.settle().unwrap();
        assert_eq!(cost.slowest.unwrap().to_string(), "slowest: case 2 in 5.000 s");
        assert!(cost.time.as_secs() == 8 && bill.settle().is_none());
    }
}
