//! Polls the threads of a process and all its descendants through `/proc`. One such poll is called a *look*.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

use super::Activity;
use crate::measure::Resident;

/// Thread states in `/proc/PID/stat`. `RUNNABLE` means running or waiting for a core, and `ENDED` is a
/// zombie.
const RUNNABLE: u8 = b'R';
const ENDED: u8 = b'Z';

/// The longest interval between the kernel's updates of a running thread's CPU time.
const LONGEST_TICK: Duration = Duration::from_millis(10);

/// A program's first process (the leader of its process group) and all its descendants, with the statistics
/// gathered by polling it.
pub struct Tree {
    leader: u32,
    pub activity: Activity,
    /// The largest total of anonymous memory, over all processes, that `look_closely` has seen.
    pub anonymous_bytes: u64,
    /// The most recently read CPU time of each thread, in nanoseconds, by thread ID.
    cpu: BTreeMap<u32, u64>,
}

struct Thread {
    process: u32,
    id: u32,
    state: u8,
    group: u32,
}

impl Thread {
    /// Returns whether the thread is blocked because of the polling itself. A process that reaps a child must
    /// wait for the kernel to drop the child's `/proc` entries, which the poll has just used. On a busy
    /// machine, this made a shell appear to wait for 2% of its time.
    fn waits_for_this_look(&self) -> bool {
        read(self.process, self.id, "wchan").starts_with("shrink_dcache")
    }

    fn cpu_nanoseconds(&self) -> Option<u64> {
        read(self.process, self.id, "schedstat").split(' ').next()?.parse().ok()
    }
}

impl Tree {
    pub fn new(leader: u32) -> Self {
        Self { leader, activity: Activity::default(), anonymous_bytes: 0, cpu: BTreeMap::new() }
    }

    /// Polls the threads once, and adds the result to [`activity`](Self::activity).
    pub fn look(&mut self) {
        self.tally(|| false);
    }

    /// Like `look`, but also records the processes' memory and each thread's CPU time. If `is_held_up`
    /// returns true, the harness itself is blocking the program, so the poll does not count as idle.
    pub fn look_closely(&mut self, is_held_up: impl Fn() -> bool) {
        let threads = self.tally(is_held_up);
        self.cpu.extend(threads.iter().filter_map(|thread| Some((thread.id, thread.cpu_nanoseconds()?))));
        let processes = threads.iter().filter(|thread| thread.id == thread.process);
        let memory =
            processes.filter_map(|it| Some(Resident::parse(&read(it.process, it.id, "status"))?.anonymous));
        self.anonymous_bytes = self.anonymous_bytes.max(memory.sum());
    }

    pub fn seen_cpu(&self) -> Duration {
        Duration::from_nanos(self.cpu.values().sum())
    }

    /// Returns how much of the program's total CPU time, `all`, was used by threads other than the busiest.
    /// This includes threads that were too short-lived for polling to see. The busiest thread's time may be
    /// out of date, so `LONGEST_TICK` is subtracted from `all` first.
    pub fn side_cpu(&self, all: Duration) -> Duration {
        let busiest = Duration::from_nanos(self.cpu.values().copied().max().unwrap_or(0));
        self.seen_cpu().max(all.saturating_sub(LONGEST_TICK)) - busiest
    }

    /// Returns whether any thread in the process group is still runnable.
    pub fn is_running(&self) -> bool {
        self.threads().iter().any(|thread| thread.state == RUNNABLE && thread.group == self.leader)
    }

    fn tally(&mut self, is_held_up: impl Fn() -> bool) -> Vec<Thread> {
        let threads = self.threads();
        let runnable = threads.iter().filter(|thread| thread.state == RUNNABLE).count() as u32;
        let has_ended = threads.iter().all(|thread| thread.process != self.leader || thread.state == ENDED);
        if !has_ended {
            self.activity += Activity {
                looks: 1,
                idle: u32::from(runnable == 0 && self.stays_idle(&threads) && !is_held_up()),
                parallel: u32::from(runnable > 1),
                runnable,
                most_threads: threads.len() as u32,
                has_left_group: threads.iter().any(|thread| thread.group != self.leader),
            };
        }
        threads
    }

    /// Confirms that a program with no runnable thread is really waiting. Threads are read one at a time, so
    /// a hand-over between two threads can look like waiting, especially on a busy machine. Returns true only
    /// if a second poll also finds no runnable thread, and no thread has used CPU time in between.
    fn stays_idle(&self, threads: &[Thread]) -> bool {
        let times = |threads: &[Thread]| threads.iter().map(Thread::cpu_nanoseconds).collect::<Vec<_>>();
        if threads.iter().any(Thread::waits_for_this_look) {
            return false;
        }
        let before = times(threads);
        let again = self.threads();
        again.iter().all(|thread| thread.state != RUNNABLE) && times(&again) == before
    }

    /// Lists the threads of the leader and all its descendants. A thread that exits during the scan is
    /// omitted.
    fn threads(&self) -> Vec<Thread> {
        let mut threads = Vec::new();
        let mut processes = vec![self.leader];
        while let Some(process) = processes.pop() {
            let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
            for id in entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()) {
                let Some((state, group)) = parse_stat(&read(process, id, "stat")) else { continue };
                threads.push(Thread { process, id, state, group });
                processes.extend(read(process, id, "children").split(' ').flat_map(str::parse::<u32>));
            }
        }
        threads
    }
}

fn read(process: u32, thread: u32, file: &str) -> String {
    let mut bytes = Vec::with_capacity(1024);
    let _ =
        File::open(format!("/proc/{process}/task/{thread}/{file}")).map(|mut it| it.read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Parses a thread's state and process group from its `stat` file. The name that precedes these fields may
/// contain any character. Returns `None` for a thread that is gone, which has no group.
fn parse_stat(stat: &str) -> Option<(u8, u32)> {
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.bytes().next()?, fields.nth(1)?.parse().ok().filter(|&group| group > 0)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_pass_for_a_state() {
        assert_eq!(parse_stat("7 (a) R 1 2 (b) S 6 5 4"), Some((b'S', 5)));
        assert_eq!(parse_stat("7 (gone) X 0 -1 -1"), None);
    }
}
