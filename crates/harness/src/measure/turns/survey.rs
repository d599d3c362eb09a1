//! What a program was seen to do, and which way of timing suits that.

use std::ops::AddAssign;
use std::time::Duration;

use crate::record::{Cores, Method, Timing};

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

/// A tally of looks at a program's threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    pub looks: u32,
    /// The looks at which no thread could run, and at which several could.
    pub idle: u32,
    pub parallel: u32,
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
        self.has_left_group |= more.has_left_group;
    }
}

/// One run of a program, with looks at its threads.
#[derive(Clone, Copy, Debug, Default)]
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
    pub activity: Activity,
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

    /// How long it takes, as far as possible without the time that other work took from it.
    pub fn length(&self) -> Duration {
        if self.is_serial() { self.cpu } else { self.wall }
    }
}

/// The way to time two named programs against each other, on a machine with so much memory.
pub fn choose_method(timing: Timing, pair: [(&str, &Survey); 2], memory_bytes: Option<u64>) -> Method {
    let obstacle =
        pair.iter().find_map(|(name, survey)| Some(format!("{name} {}", survey.activity.obstacle()?)));
    if let Some(obstacle) = obstacle {
        return Method::Whole(obstacle);
    }
    let [one, other] = pair.map(|(_, survey)| survey);
    let (shorter, longer) = (one.length().min(other.length()), one.length().max(other.length()));
    let reason = if memory_bytes.is_some_and(|memory| one.peak_bytes + other.peak_bytes > memory / 2) {
        "together they would take over half of the memory".to_owned()
    } else if timing == Timing::Auto && longer > shorter.mul_f64(MOST_RATIO) {
        format!("one takes over {MOST_RATIO} times as long as the other")
    } else if timing == Timing::Auto && shorter < SHORTEST {
        format!("a run of under {} ms is too short for turns", SHORTEST.as_millis())
    } else {
        return Method::Turns(if one.is_serial() && other.is_serial() { Cores::One } else { Cores::All });
    };
    Method::Whole(reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn survey(millis: u64, idle: u32, parallel: u32) -> Survey {
        let (time, activity) = (Duration::from_millis(millis), Activity::default());
        let activity = Activity { looks: 1000, idle, parallel, ..activity };
        Survey { wall: time, cpu: time, seen_cpu: time, side_cpu: time / 32, peak_bytes: 250, activity }
    }

    /// The method for `other` against a plain program of 30 ms.
    fn method(timing: Timing, other: Survey) -> String {
        match choose_method(timing, [("a", &survey(30, 0, 0)), ("b", &other)], Some(1000)) {
            Method::Turns(cores) => format!("{cores:?}"),
            Method::Whole(reason) => reason,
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
            (Survey { seen_cpu: plain.cpu * 2, ..plain }, "All", "All"),
            (Survey { activity: escaping, ..plain }, "b starts a process outside", "b starts"),
            (Survey { peak_bytes: 251, ..plain }, "together they would", "together they would"),
            (survey(90, 0, 0), "One", "One"),
            (survey(91, 0, 0), "one takes over 3 times", "One"),
            (survey(10, 0, 0), "One", "One"),
        ] {
            assert!(method(Timing::Auto, other).starts_with(by_choice), "{other:?}");
            assert!(method(Timing::Turns, other).starts_with(when_forced), "{other:?}");
        }
        let brief = survey(9, 0, 0);
        let method = choose_method(Timing::Auto, [("a", &brief), ("b", &brief)], None);
        assert_eq!(method, Method::Whole("a run of under 10 ms is too short for turns".into()));
    }
}
