//! How much memory this process may use.

/// Returns the default memory budget of a run: half of the memory that the process may use.
pub fn default_budget() -> usize {
    usize::try_from(bytes() / 2).unwrap_or(usize::MAX)
}

/// The memory limit, in bytes, to assume if the system does not report one.
const UNKNOWN: u64 = 4 << 30;

#[cfg(not(target_os = "linux"))]
pub fn bytes() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.total_memory()).filter(|&bytes| bytes > 0).unwrap_or(UNKNOWN)
}

#[cfg(target_os = "linux")]
pub fn bytes() -> u64 {
    least_limit(|path| std::fs::read_to_string(path).ok()).unwrap_or(UNKNOWN)
}

/// Returns the smallest of these limits: the machine's physical memory, the address-space limit, and the
/// memory limits of the process's cgroups and all their ancestors. Ancestors matter because Slurm, for
/// example, sets its limit a few levels above the process's own cgroup.
#[cfg(target_os = "linux")]
fn least_limit(read: impl Fn(&std::path::Path) -> Option<String>) -> Option<u64> {
    use std::path::Path;

    // An unset limit reads as `max` or `unlimited`, which fails to parse and so yields `None`.
    let number_after = |path: &Path, label: &str| {
        read(path)?
            .lines()
            .find_map(|line| line.strip_prefix(label))?
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()
    };
    let mut limits = vec![
        number_after("/proc/meminfo".as_ref(), "MemTotal:").map(|kibibytes| kibibytes << 10),
        number_after("/proc/self/limits".as_ref(), "Max address space"),
    ];
    for line in read("/proc/self/cgroup".as_ref()).unwrap_or_default().lines() {
        let (root, group, files): (_, _, &[&str]) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", group, &["memory.max", "memory.high"]),
            [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => {
                ("/sys/fs/cgroup/memory", group, &["memory.limit_in_bytes"])
            }
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            limits.extend(files.iter().map(|file| number_after(&Path::new(root).join(group).join(file), "")));
        }
    }
    limits.into_iter().flatten().min()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_counts_wherever_it_is_set() {
        let machine = [
            ("/proc/meminfo", "MemTotal:  8000 kB\nMemFree: 1 kB"),
            ("/proc/self/cgroup", "4:cpu,memory:/old/task\n2:pids:/\n0::/job/step\n"),
            ("/sys/fs/cgroup/job/step/memory.max", "max\n"),
        ];
        for (file, text, expected) in [
            ("/proc/self/limits", "Max address space  unlimited  unlimited  bytes", 8000 << 10),
            ("/proc/self/limits", "Max address space  5000  unlimited  bytes", 5000),
            ("/sys/fs/cgroup/job/memory.max", "4000\n", 4000),
            ("/sys/fs/cgroup/memory.high", "3000\n", 3000),
            ("/sys/fs/cgroup/memory/old/memory.limit_in_bytes", "2000\n", 2000),
            ("/sys/fs/cgroup/other/memory.max", "1000\n", 8000 << 10),
        ] {
            let files = machine.into_iter().chain([(file, text)]);
            let read = |path: &std::path::Path| {
                files.clone().find(|(name, _)| path == *name).map(|it| it.1.to_owned())
            };
            assert_eq!(least_limit(read), Some(expected), "{file}");
        }
    }
}
