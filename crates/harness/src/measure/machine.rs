//! Describes the machine, and warns about conditions that make measurements unreliable. Most of the
//! information is available only on Linux.

use std::env::consts::{ARCH, OS};
use std::num::NonZeroUsize;
use std::time::Duration;
use std::{fs, thread};

use crate::record::Machine;

/// The machine counts as busy if other processes use more than this fraction of the available CPU time.
const BUSY: f64 = 0.3;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Collects the machine's description. `instruction_set` names the best vector instruction set that the
/// measured program can use on this machine.
pub fn describe(instruction_set: &str) -> Machine {
    let memory_kib =
        field("/proc/meminfo", "MemTotal").and_then(|size| size.strip_suffix(" kB")?.parse::<u64>().ok());
    let modes = read("/sys/kernel/mm/transparent_hugepage/enabled");
    Machine {
        cpu: field("/proc/cpuinfo", "model name").or_else(|| sysctl("machdep.cpu.brand_string")),
        cores: cores(),
        caches: caches(),
        instruction_set: format!("{ARCH}, {instruction_set}"),
        memory_bytes: memory_kib.map(|kib| kib << 10).or_else(|| sysctl("hw.memsize")?.parse().ok()),
        os: OS.to_owned(),
        kernel: read("/proc/sys/kernel/osrelease").or_else(|| sysctl("kern.osrelease")),
        huge_pages: modes.and_then(|modes| Some(modes.split(['[', ']']).nth(1)?.to_owned())),
        load: read("/proc/loadavg").and_then(|loads| loads.split(' ').next()?.parse().ok()),
    }
}

/// Returns warnings about conditions that would make a run unreliable. `threads` is the largest number of
/// threads that any of the run's programs uses.
pub fn warnings(threads: usize) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(share) = busy_share().filter(|&share| share > BUSY) {
        warnings.push(format!(
            "The machine was busy: other work took {:.0}% of it at the start. That widens the intervals.",
            share * 100.0
        ));
    }
    if threads > cores() {
        warnings.push(format!(
            "{threads} threads are more than this machine runs at once, which is {}.",
            cores()
        ));
    }
    if !cfg!(target_os = "linux") {
        warnings
            .push(format!("Memory, CPU time, page faults and load are measured on Linux, and not on {OS}."));
    }
    warnings
}

/// Returns whether standard input is a file or pipe with unread data. No data is consumed.
pub fn has_standard_input() -> bool {
    #[cfg(unix)]
    return !std::io::IsTerminal::is_terminal(&std::io::stdin())
        && rustix::io::ioctl_fionread(std::io::stdin()).is_ok_and(|bytes| bytes > 0);
    #[cfg(not(unix))]
    false
}

/// Returns the fraction of time for which the CPUs are busy, sampled over a short interval. The load average
/// would not do, because it still reflects work that has just finished, such as a build.
fn busy_share() -> Option<f64> {
    let allowed = field("/proc/self/status", "Cpus_allowed_list")?;
    let before = read("/proc/stat")?;
    thread::sleep(Duration::from_millis(150));
    busy_between(&before, &read("/proc/stat")?, &allowed)
}

/// Computes the busy fraction between two snapshots of `/proc/stat`. Only the CPUs in `allowed` count, which
/// is a list such as `0-3,8`.
fn busy_between(before: &str, after: &str, allowed: &str) -> Option<f64> {
    let is_allowed = |cpu: u32| {
        allowed.split(',').any(|range| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            first.parse().is_ok_and(|first| cpu >= first) && last.parse().is_ok_and(|last| cpu <= last)
        })
    };
    let ticks_of = |line: &str| {
        let (cpu, ticks) = line.strip_prefix("cpu")?.split_once(' ')?;
        cpu.parse().ok().filter(|&cpu| is_allowed(cpu))?;
        let states: Vec<f64> = ticks.split(' ').take(8).map(str::parse).collect::<Result<_, _>>().ok()?;
        // Count both the fourth column (idle) and the fifth (iowait) as idle time.
        Some((states.iter().sum::<f64>(), states.get(3)? + states.get(4)?))
    };
    let ticks = |stat: &str| {
        stat.lines().filter_map(ticks_of).fold((0.0, 0.0), |sums, (all, idle)| (sums.0 + all, sums.1 + idle))
    };
    let (all_before, idle_before) = ticks(before);
    let (all, idle) = ticks(after);
    (all > all_before).then(|| 1.0 - (idle - idle_before) / (all - all_before))
}

fn caches() -> Option<String> {
    let cache = |index| {
        let about = |fact| read(&format!("/sys/devices/system/cpu/cpu0/cache/index{index}/{fact}"));
        let kind = match about("type")?.as_str() {
            "Data" => "d",
            "Instruction" => "i",
            _ => "",
        };
        Some(format!("L{}{kind} {}", about("level")?, about("size")?))
    };
    Some((0..).map_while(cache).collect::<Vec<_>>().join(", ")).filter(|caches| !caches.is_empty())
}

fn read(path: &str) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.trim().to_owned())
}

/// Returns the value from the first line of the form `name: value` in the file at `path`.
fn field(path: &str, name: &str) -> Option<String> {
    read(path)?.lines().find_map(|line| Some(line.strip_prefix(name)?.split_once(':')?.1.trim().to_owned()))
}

fn sysctl(name: &str) -> Option<String> {
    let output = cfg!(target_os = "macos")
        .then(|| std::process::Command::new("sysctl").args(["-n", name]).output())?;
    Some(String::from_utf8(output.ok()?.stdout).ok()?.trim().to_owned()).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stolen_time_is_busy_and_waiting_for_a_disk_is_not() {
        let before = "cpu0 100 0 50 1000 10 0 0 5 0 0";
        assert_eq!(busy_between(before, "cpu0 105 0 52 1020 20 0 0 8 0 0", "0"), Some(0.25));
        assert_eq!(busy_between(before, before, "0"), None);
    }

    #[test]
    fn only_the_allowed_cpus_count() {
        let before = "cpu  0 0 0 0 0\ncpu0 0 0 0 0 0\ncpu1 0 0 0 0 0\ncpu12 0 0 0 0 0";
        let after = "cpu  9 0 0 18 0\ncpu0 9 0 0 0 0\ncpu1 0 0 0 9 0\ncpu12 0 0 0 9 0";
        let shares = ["0", "1-12", "0,12"].map(|allowed| busy_between(before, after, allowed));
        assert_eq!(shares, [Some(1.0), Some(0.0), Some(0.5)]);
    }
}
