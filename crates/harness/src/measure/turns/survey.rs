//! Records a program's behaviour in a `Survey`, and uses it to choose between timing in turns and timing
//! whole runs.
//!
//! A *look* is one poll of the states of all the program's threads.
//!
//! In *turns*, two programs run alternately for a few milliseconds each. A *whole run* is an ordinary run
//! without pauses.

use std::collections::BTreeSet;
use std::ops::AddAssign;
use std::path::PathBuf;
use std::time::Duration;

use crate::record::{Cores, Timing, TimingMethod, plain_text};

/// A program counts as sleeping or waiting if more than this fraction of the polls found no runnable thread.
const MOST_IDLE: f64 = 0.01;
/// A program counts as parallel if two fractions both exceed this value: the fraction of polls that found
/// several runnable threads, and the fraction of its CPU time used by threads other than the busiest.
const MOST_PARALLEL: f64 = 0.03;
/// A program counts as idle or parallel only if more than this many polls found it so. A single poll may
/// happen just as one process hands over to another.
const STRAY_LOOKS: u32 = 1;

/// Programs faster than this are timed in whole runs by default, because they would finish within a few
/// turns.
const SHORTEST: Duration = Duration::from_millis(10);
/// If two programs' times differ by more than this factor, they are timed in whole runs by default. Each turn
/// has a small overhead, which would distort the faster program's time more.
const MOST_RATIO: f64 = 3.0;
/// If two programs' thread counts differ by more than this, they are timed in whole runs by default. Each
/// pause wakes every thread, at a cost of about 0.2% of a short turn per thread. 64 sleeping threads made a
/// program appear 12% slower.
const MOST_EXTRA_THREADS: u32 = 4;
/// Two programs are *alike* if they have the same number of threads, and their anonymous memory differs by at
/// most `ALIKE_SHARE` of the smaller amount plus `ALIKE_BYTES`.
const ALIKE_SHARE: f64 = 0.05;
const ALIKE_BYTES: u64 = 64 << 10;

/// Counts gathered by repeatedly polling a program's threads. `looks` is the number of polls.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    pub looks: u32,
    /// The number of polls that found no runnable thread. `parallel` is the number that found more than one.
    pub idle: u32,
    pub parallel: u32,
    /// The number of runnable threads, summed over all polls.
    pub runnable: u32,
    /// The largest number of threads found in a single poll, across all of the program's processes.
    pub most_threads: u32,
    /// Whether any descendant was seen outside the program's process group.
    pub has_left_group: bool,
}

impl Activity {
    fn is_often(&self, count: u32, most: f64) -> bool {
        count > STRAY_LOOKS && f64::from(count) > most * f64::from(self.looks)
    }

    /// Returns the reason, if any, why timing in turns would give a wrong result for this program. The reason
    /// is a phrase to print after the program's name.
    pub fn obstacle(&self) -> Option<String> {
        if self.has_left_group {
            return Some("starts a process outside its group, which cannot be paused with it".to_owned());
        }
        let percent = 100.0 * f64::from(self.idle) / f64::from(self.looks);
        self.is_often(self.idle, MOST_IDLE)
            .then(|| format!("sleeps or waits for {percent:.0}% of its time, which turns would not count"))
    }
}

impl AddAssign for Activity {
    fn add_assign(&mut self, more: Self) {
        self.looks += more.looks;
        self.idle += more.idle;
        self.parallel += more.parallel;
        self.runnable += more.runnable;
        self.most_threads = self.most_threads.max(more.most_threads);
        self.has_left_group |= more.has_left_group;
    }
}

/// The files and folders that a program has created, changed or removed, or has tried to.
#[derive(Clone, Debug)]
pub enum Writes {
    Known(BTreeSet<PathBuf>),
    /// The writes could not be observed, either on this system or for this program.
    Unknown,
}

impl Default for Writes {
    fn default() -> Self {
        Self::Known(BTreeSet::new())
    }
}

impl Writes {
    /// Merges in the writes of another run. The result is `Unknown` if either side is.
    pub fn add(&mut self, more: &Self) {
        match (&mut *self, more) {
            (Self::Known(paths), Self::Known(more)) => paths.extend(more.iter().cloned()),
            _ => *self = Self::Unknown,
        }
    }
}

/// What was observed by polling a program during one run: its time, memory, thread activity and file writes.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The wall-clock time, excluding pauses.
    pub wall: Duration,
    /// The CPU time of the program's first process, including the children that it waited for.
    pub cpu: Duration,
    /// The total CPU time of all threads, as last seen by polling. Unlike `cpu`, it includes processes that
    /// nobody waited for.
    pub seen_cpu: Duration,
    /// The CPU time of all threads but the busiest.
    pub side_cpu: Duration,
    pub peak_bytes: u64,
    pub anonymous_bytes: u64,
    pub activity: Activity,
    pub writes: Writes,
}

impl Survey {
    /// Returns whether the program uses only one core at a time and `cpu` covers all of its work.
    pub fn is_serial(&self) -> bool {
        let has_lost_children = self.seen_cpu > self.cpu.mul_f64(1.0 + MOST_IDLE);
        // Require CPU time on the other threads too. On a busy machine, a shell can stay runnable for a long
        // time while waiting for a core, which looks like running in parallel with the program it has just
        // started.
        let is_parallel = self.activity.is_often(self.activity.parallel, MOST_PARALLEL)
            && self.side_cpu > self.cpu.mul_f64(MOST_PARALLEL);
        !has_lost_children && !is_parallel
    }

    /// Returns whether the program ran serially, without waiting or leaving its process group. Other results
    /// may be caused by a cold cache or a busy machine, so they are worth a second survey.
    pub fn is_plain(&self) -> bool {
        self.is_serial() && self.activity.obstacle().is_none()
    }

    /// Estimates the program's running time on an otherwise idle machine.
    pub fn length(&self) -> Duration {
        if self.is_serial() {
            return self.cpu;
        }
        let runnable = f64::from(self.activity.runnable) / f64::from(self.activity.looks.max(1));
        let busy_cores = runnable.clamp(1.0, crate::measure::machine::cores() as f64);
        self.cpu.max(self.seen_cpu).div_f64(busy_cores)
    }

    /// Returns whether both programs have the same thread count and similar memory use, so that a pause
    /// should cost them the same.
    pub fn is_like(&self, other: &Self) -> bool {
        let tolerated =
            ALIKE_BYTES + (ALIKE_SHARE * self.anonymous_bytes.min(other.anonymous_bytes) as f64) as u64;
        self.activity.most_threads == other.activity.most_threads
            && self.anonymous_bytes.abs_diff(other.anonymous_bytes) <= tolerated
    }
}

/// Returns the reason, if any, why the programs' file writes make it unsafe to run them at the same time.
/// With [`Timing::Turns`] the user has asked for turns, so the only reason accepted is a file that both
/// programs are known to write.
fn clash(timing: Timing, pair: [(&str, &Survey); 2]) -> Option<String> {
    // Show only the file name, because the run may be published and folders can identify the user.
    let file = |path: &PathBuf| plain_text(&path.file_name().unwrap_or_default().to_string_lossy());
    if let [Writes::Known(one), Writes::Known(other)] = pair.map(|(_, survey)| &survey.writes)
        && let Some(shared) = one.intersection(other).next()
    {
        return Some(format!("both write the file {}", file(shared)));
    }
    let doubt = |(name, survey): &(&str, &Survey)| match &survey.writes {
        Writes::Known(paths) => {
            Some(format!("{name} writes the file {}, which the other may use", file(paths.first()?)))
        }
        Writes::Unknown => Some(format!("this system does not show which files {name} writes")),
    };
    pair.iter().find_map(doubt).filter(|_| timing == Timing::Auto)
}

/// Decides whether to time two programs in turns or in whole runs. `pair` holds each program's name and
/// survey, and `memory_bytes` is the memory available to processes.
pub fn choose_method(timing: Timing, pair: [(&str, &Survey); 2], memory_bytes: Option<u64>) -> TimingMethod {
    let obstacle = clash(timing, pair).or_else(|| {
        pair.iter().find_map(|(name, survey)| Some(format!("{name} {}", survey.activity.obstacle()?)))
    });
    if let Some(obstacle) = obstacle {
        return TimingMethod::Whole(obstacle);
    }
    let [one, other] = pair.map(|(_, survey)| survey);
    let shorter = one.length().min(other.length());
    let longer = one.length().max(other.length());
    let threads = [one, other].map(|survey| survey.activity.most_threads);
    let reason = if memory_bytes.is_some_and(|memory| one.peak_bytes + other.peak_bytes > memory / 2) {
        "together they would take over half of the memory".to_owned()
    } else if timing == Timing::Auto && threads[0].abs_diff(threads[1]) > MOST_EXTRA_THREADS {
        let fewer = threads[0].min(threads[1]);
        let more = threads[0].max(threads[1]);
        format!("one has {more} threads and the other {fewer}, and each pause would wake them all")
    } else if timing == Timing::Auto && longer > shorter.mul_f64(MOST_RATIO) {
        format!("one takes over {MOST_RATIO} times as long as the other")
    } else if timing == Timing::Auto && shorter < SHORTEST {
        format!("a run of under {} ms is too short for turns", SHORTEST.as_millis())
    } else {
        return TimingMethod::Turns(if one.is_serial() && other.is_serial() {
            Cores::One
        } else {
            Cores::All
        });
    };
    TimingMethod::Whole(reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn survey(millis: u64, idle: u32, parallel: u32) -> Survey {
        let time = Duration::from_millis(millis);
        let activity = Activity { looks: 1000, idle, parallel, most_threads: 1, ..Activity::default() };
        Survey {
            wall: time,
            cpu: time,
            seen_cpu: time,
            side_cpu: time / 32,
            peak_bytes: 250,
            activity,
            ..Survey::default()
        }
    }

    fn writing(path: &str) -> Survey {
        Survey { writes: Writes::Known([path.into()].into()), ..survey(30, 0, 0) }
    }

    fn with_threads(most_threads: u32) -> Survey {
        let plain = survey(30, 0, 0);
        Survey { activity: Activity { most_threads, ..plain.activity }, ..plain }
    }

    /// Returns, as text, the timing method chosen for `other` when paired with a single-threaded 30 ms
    /// program.
    fn method(timing: Timing, other: &Survey) -> String {
        match choose_method(timing, [("a", &survey(30, 0, 0)), ("b", other)], Some(1000)) {
            TimingMethod::Turns(cores) => format!("{cores:?}"),
            TimingMethod::Whole(reason) => reason,
        }
    }

    #[test]
    fn each_limit_holds_at_its_edge() {
        let plain = survey(30, 0, 0);
        let escaping = Activity { has_left_group: true, ..plain.activity };
        for (other, by_choice, when_forced) in [
            (survey(30, 10, 30), "One", "One"),
            (survey(30, 11, 0), "b sleeps or waits for 1%", "b sleeps"),
            (survey(30, 0, 31), "All", "All"),
            (Survey { side_cpu: plain.cpu / 34, ..survey(30, 0, 500) }, "One", "One"),
            (Survey { seen_cpu: plain.cpu * 2, ..plain.clone() }, "All", "All"),
            (Survey { activity: escaping, ..plain.clone() }, "b starts a process outside", "b starts"),
            (Survey { peak_bytes: 251, ..plain.clone() }, "together they would", "together they would"),
            (survey(90, 0, 0), "One", "One"),
            (survey(91, 0, 0), "one takes over 3 times", "One"),
            (survey(10, 0, 0), "One", "One"),
            (Survey { wall: plain.wall * 9, ..survey(30, 0, 31) }, "All", "All"),
            (with_threads(5), "One", "One"),
            (with_threads(6), "one has 6 threads and the other 1", "One"),
            (writing("/home/x"), "b writes the file x,", "One"),
            (Survey { writes: Writes::Unknown, ..plain.clone() }, "this system does not show", "One"),
        ] {
            assert!(method(Timing::Auto, &other).starts_with(by_choice), "{other:?}");
            assert!(method(Timing::Turns, &other).starts_with(when_forced), "{other:?}");
        }
        let brief = survey(9, 0, 0);
        let method = choose_method(Timing::Auto, [("a", &brief), ("b", &brief)], None);
        assert_eq!(method, TimingMethod::Whole("a run of under 10 ms is too short for turns".into()));
    }

    #[test]
    fn two_writers_of_one_file_never_take_turns() {
        let method =
            |other| choose_method(Timing::Turns, [("a", &writing("/x/a")), ("b", &writing(other))], None);
        assert_eq!(method("/x/a"), TimingMethod::Whole("both write the file a".into()));
        assert_eq!(method("/y/a"), TimingMethod::Turns(Cores::One));
    }

    #[test]
    fn programs_are_alike_with_equal_threads_and_about_equal_memory() {
        let with_memory = |anonymous_bytes| Survey { anonymous_bytes, ..survey(30, 0, 0) };
        assert!(with_memory(1_000_000).is_like(&with_memory(1_115_536)));
        assert!(!with_memory(1_000_000).is_like(&with_memory(1_115_537)));
        assert!(!with_threads(1).is_like(&with_threads(2)));
    }
}
