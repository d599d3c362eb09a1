//! Looks at the threads of a process and of all its descendants, in `/proc`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

use super::Activity;
use crate::measure::Resident;

/// The state of a thread that is on a core or waits for one, and that of one which has ended.
const RUNNABLE: u8 = b'R';
const ENDED: u8 = b'Z';

/// The kernel brings a running thread's CPU time up to date only this often.
const LONGEST_TICK: Duration = Duration::from_millis(10);

/// The processes under one that leads a process group.
pub struct Tree {
    leader: u32,
    pub activity: Activity,
    /// The most anonymous memory that a close look has found in all processes together.
    pub anonymous_bytes: u64,
    /// The CPU time of each thread when it was last asked for, in nanoseconds.
    cpu: BTreeMap<u32, u64>,
}

struct Thread {
    process: u32,
    id: u32,
    state: u8,
    group: u32,
}

impl Thread {
    /// A process that reaps a child must wait for the kernel to drop the child's entries in `/proc`, which a look has just used. On a
    /// busy machine, that made a shell seem to wait for 2% of its time.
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

    /// Adds a look to the [`activity`](Self::activity).
    pub fn look(&mut self) {
        self.tally(|| false);
    }

    /// The same, and notes the memory and the CPU time of each thread. A look at which nothing can run does not count if the program
    /// `is_held_up` by the harness.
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

    /// The part of all that CPU time which the busiest thread did not have. It includes threads too brief to be seen.
    pub fn side_cpu(&self, all: Duration) -> Duration {
        let busiest = Duration::from_nanos(self.cpu.values().copied().max().unwrap_or(0));
        self.seen_cpu().max(all.saturating_sub(LONGEST_TICK)) - busiest
    }

    /// Whether a thread of the group can still run.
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

    /// The threads are read one by one, so a hand-over between two can look like waiting, above all on a busy machine. The program
    /// waits only if a second look finds no runnable thread either, and none has had CPU time in between.
    fn stays_idle(&self, threads: &[Thread]) -> bool {
        let times = |threads: &[Thread]| threads.iter().map(Thread::cpu_nanoseconds).collect::<Vec<_>>();
        if threads.iter().any(Thread::waits_for_this_look) {
            return false;
        }
        let before = times(threads);
        let again = self.threads();
        again.iter().all(|thread| thread.state != RUNNABLE) && times(&again) == before
    }

    /// A thread that ends meanwhile is left out.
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

/// The state and the group. The name before them may hold anything, and a thread that is gone has no group.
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
