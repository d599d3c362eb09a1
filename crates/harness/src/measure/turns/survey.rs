//! What a program was seen to do, and which way of timing suits that.

use std::collections::BTreeSet;
use std::ops::AddAssign;
use std::path::PathBuf;
use std::time::Duration;

use crate::record::{Cores, Timing, TimingMethod, plain_text};

/// A program waits if nothing of it could run in more than this share of the looks.
const MOST_IDLE: f64 = 0.01;
/// It works in parallel if several of its threads could run in more than this share, and if all but the busiest have
/// had more than this share of its CPU time.
const MOST_PARALLEL: f64 = 0.03;
/// One look may catch a process as it hands over to another, so it proves nothing.
const STRAY_LOOKS: u32 = 1;

/// A shorter program is over within a few turns.
const SHORTEST: Duration = Duration::from_millis(10);
/// Each turn costs a little, which weighs more on the faster of two very different programs.
const MOST_RATIO: f64 = 3.0;
/// Each pause wakes every thread, which costs about 0.2% of a short turn for each. 64 sleeping threads made a program seem 12%
/// slower.
const MOST_EXTRA_THREADS: u32 = 4;
/// Two programs are alike if they have as many threads, and their anonymous memory differs by at most this share and these bytes.
const ALIKE_SHARE: f64 = 0.05;
const ALIKE_BYTES: u64 = 64 << 10;

/// A tally of looks at a program's threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    pub looks: u32,
    /// The looks at which no thread could run, and at which several could.
    pub idle: u32,
    pub parallel: u32,
    /// The threads that could run, summed over the looks.
    pub runnable: u32,
    /// The most threads that one look has found, in all of the program's processes.
    pub most_threads: u32,
    /// Whether a process was outside the program's process group.
    pub has_left_group: bool,
}

impl Activity {
    fn is_often(&self, count: u32, most: f64) -> bool {
        count > STRAY_LOOKS && f64::from(count) > most * f64::from(self.looks)
    }

    /// Why turns would mistime the program, as a phrase that follows its name.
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
    /// The system did not let them be watched.
    Unknown,
}

impl Default for Writes {
    fn default() -> Self {
        Self::Known(BTreeSet::new())
    }
}

impl Writes {
    /// Adds those of another run.
    pub fn add(&mut self, more: &Self) {
        match (&mut *self, more) {
            (Self::Known(paths), Self::Known(more)) => paths.extend(more.iter().cloned()),
            _ => *self = Self::Unknown,
        }
    }
}

/// One run of a program, with looks at its threads.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The clock while it was allowed to run.
    pub wall: Duration,
    /// The CPU time of its first process, with those that it waited for.
    pub cpu: Duration,
    /// The CPU time that its threads were seen to have had.
    pub seen_cpu: Duration,
    /// The CPU time of all threads but the busiest.
    pub side_cpu: Duration,
    pub peak_bytes: u64,
    pub anonymous_bytes: u64,
    pub activity: Activity,
    pub writes: Writes,
}

impl Survey {
    /// Whether it keeps one core busy, and its CPU time is all there is to it.
    pub fn is_serial(&self) -> bool {
        let has_lost_children = self.seen_cpu > self.cpu.mul_f64(1.0 + MOST_IDLE);
        // On a busy machine a shell can wait long for a core, beside the program that it has just started.
        let is_parallel = self.activity.is_often(self.activity.parallel, MOST_PARALLEL)
            && self.side_cpu > self.cpu.mul_f64(MOST_PARALLEL);
        !has_lost_children && !is_parallel
    }

    /// Whether it shows nothing that a cold cache or a busy machine might have caused.
    pub fn is_plain(&self) -> bool {
        self.is_serial() && self.activity.obstacle().is_none()
    }

    /// How long it would take if no other work took the cores from it.
    pub fn length(&self) -> Duration {
        if self.is_serial() {
            return self.cpu;
        }
        let runnable = f64::from(self.activity.runnable) / f64::from(self.activity.looks.max(1));
        let busy_cores = runnable.clamp(1.0, crate::measure::machine::cores() as f64);
        self.cpu.max(self.seen_cpu).div_f64(busy_cores)
    }

    /// Whether a pause can be expected to cost both programs the same.
    pub fn is_like(&self, other: &Self) -> bool {
        let tolerated =
            ALIKE_BYTES + (ALIKE_SHARE * self.anonymous_bytes.min(other.anonymous_bytes) as f64) as u64;
        self.activity.most_threads == other.activity.most_threads
            && self.anonymous_bytes.abs_diff(other.anonymous_bytes) <= tolerated
    }
}

/// Why two programs must not be alive at once. With [`Timing::Turns`], the user vouches for what is merely in doubt.
fn clash(timing: Timing, pair: [(&str, &Survey); 2]) -> Option<String> {
    // The folders are left out, since a run may be published.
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

/// The way to time two named programs against each other, where processes may use so much memory.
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

    /// The method for `other` against a plain program of 30 ms.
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
