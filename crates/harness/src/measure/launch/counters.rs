//! Hardware event counters for a child that is about to start. Virtual machines often have none.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io::Read;
use std::os::fd::FromRawFd;

use perf_event_open_sys::bindings as perf;

use crate::record::Counters;

const EVENTS: [u32; 4] = [
    perf::PERF_COUNT_HW_INSTRUCTIONS,
    perf::PERF_COUNT_HW_CPU_CYCLES,
    perf::PERF_COUNT_HW_BRANCH_MISSES,
    perf::PERF_COUNT_HW_CACHE_MISSES,
];

pub struct Hardware {
    /// For each of the `EVENTS`, one counter per core type. Only hybrid CPUs have more than one type.
    counters: Vec<Vec<Counter>>,
    with_kernel: bool,
}

impl Hardware {
    /// Opens the counters, or returns `None` if the machine has none or denies access. Most users may not
    /// count events in kernel mode, so this falls back to counting user mode only.
    pub fn open() -> Option<Self> {
        let kinds = kinds_of_core();
        [true, false].into_iter().find_map(|with_kernel| {
            let on_each_kind = |&event: &u32| {
                let open = |kind: &u64| {
                    Counter::open(perf::PERF_TYPE_HARDWARE, kind << 32 | u64::from(event), with_kernel)
                };
                kinds.iter().map(open).collect()
            };
            Some(Self { counters: EVENTS.iter().map(on_each_kind).collect::<Option<_>>()?, with_kernel })
        })
    }

    /// Reads the counts. Call this after the child has exited.
    pub fn read(self) -> Option<Counters> {
        let mut totals = self.counters.iter().map(|kinds| total(kinds.iter().filter_map(Counter::read)));
        Some(Counters {
            with_kernel: self.with_kernel,
            instructions: totals.next()??,
            cycles: totals.next()??,
            branch_misses: totals.next()??,
            cache_misses: totals.next()??,
        })
    }
}

/// Returns the type IDs of a hybrid CPU's performance monitoring units (PMUs). Each PMU counts events on only
/// one type of core. Returns `[0]` for any other CPU.
fn kinds_of_core() -> Vec<u64> {
    let units = fs::read_dir("/sys/bus/event_source/devices").into_iter().flatten().flatten();
    let of_cores = units.map(|unit| unit.path()).filter(|unit| unit.join("cpus").exists());
    let kinds: Vec<u64> =
        of_cores.filter_map(|unit| fs::read_to_string(unit.join("type")).ok()?.trim().parse().ok()).collect();
    if kinds.len() > 1 { kinds } else { vec![0] }
}

/// A counter's value, the time for which it was enabled, and the time for which it was actually counting.
/// Both times are in nanoseconds.
type Reading = [u128; 3];

/// Sums one event's readings over the core types. The sum is scaled up to compensate for time during which
/// none of the counters was counting.
fn total(readings: impl Iterator<Item = Reading>) -> Option<u64> {
    let [count, wanted, taken] =
        readings.fold([0; 3], |sum, one| [sum[0] + one[0], sum[1].max(one[1]), sum[2] + one[2]]);
    (count * wanted.max(taken)).checked_div(taken)?.try_into().ok()
}

struct Counter(File);

impl Counter {
    /// Opens a counter that stays disabled in this thread. A child process inherits the counter, which is
    /// enabled when the child calls `exec`.
    fn open(kind: u32, config: u64, with_kernel: bool) -> Option<Self> {
        let mut attributes = perf::perf_event_attr {
            size: size_of::<perf::perf_event_attr>() as u32,
            type_: kind,
            config,
            read_format: (perf::PERF_FORMAT_TOTAL_TIME_ENABLED | perf::PERF_FORMAT_TOTAL_TIME_RUNNING).into(),
            ..Default::default()
        };
        attributes.set_disabled(1);
        attributes.set_inherit(1);
        attributes.set_enable_on_exec(1);
        attributes.set_exclude_kernel((!with_kernel).into());
        attributes.set_exclude_hv(1);
        // SAFETY: `attributes` is fully initialised and outlives the call. A returned descriptor has no other
        // owner.
        unsafe {
            let descriptor = perf_event_open_sys::perf_event_open(
                &mut attributes,
                0,
                -1,
                -1,
                perf::PERF_FLAG_FD_CLOEXEC.into(),
            );
            (descriptor >= 0).then(|| Self(File::from_raw_fd(descriptor)))
        }
    }

    fn read(&self) -> Option<Reading> {
        let mut words = [[0; 8]; 3];
        (&self.0).read_exact(words.as_flattened_mut()).ok()?;
        Some(words.map(|word| u64::from_ne_bytes(word).into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Uses a software event, which goes through the same code as a hardware event but also exists in a
    /// virtual machine.
    #[test]
    fn a_counter_counts_the_child_and_not_us() {
        let open = || Counter::open(perf::PERF_TYPE_SOFTWARE, perf::PERF_COUNT_SW_PAGE_FAULTS.into(), false);
        let Some((alone, with_child)) = open().zip(open()) else {
            return eprintln!("skipped: this system does not allow perf_event_open");
        };
        assert_eq!(total(alone.read().into_iter()), None);
        std::process::Command::new("true").status().unwrap();
        assert!(total(with_child.read().into_iter()).unwrap() > 0);
    }

    #[test]
    fn time_on_another_kind_of_core_is_not_made_up_for_twice() {
        assert_eq!(total([[900, 100, 30], [70, 100, 70]].into_iter()), Some(970));
        assert_eq!(total([[900, 100, 30], [70, 100, 20]].into_iter()), Some(1940));
        assert_eq!(total([[0, 100, 0], [70, 100, 100]].into_iter()), Some(70));
    }
}
