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
    /// For each event, a counter on each kind of core.
    counters: Vec<Vec<Counter>>,
    with_kernel: bool,
}

impl Hardware {
    /// `None` unless the machine has the counters and lets us use them. Most users may not count in the kernel.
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

    /// The counts, once the child has ended.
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

/// The numbers of a hybrid CPU's counting units, each of which sees only its own cores. Any other CPU has unit 0.
fn kinds_of_core() -> Vec<u64> {
    let units = fs::read_dir("/sys/bus/event_source/devices").into_iter().flatten().flatten();
    let of_cores = units.map(|unit| unit.path()).filter(|unit| unit.join("cpus").exists());
    let kinds: Vec<u64> =
        of_cores.filter_map(|unit| fs::read_to_string(unit.join("type")).ok()?.trim().parse().ok()).collect();
    if kinds.len() > 1 { kinds } else { vec![0] }
}

/// A count, with the time for which it was wanted and the time for which it was taken.
type Reading = [u128; 3];

/// The sum over the kinds of core, scaled up only for the time that none of them counted.
fn total(readings: impl Iterator<Item = Reading>) -> Option<u64> {
    let [count, wanted, taken] =
        readings.fold([0; 3], |sum, one| [sum[0] + one[0], sum[1].max(one[1]), sum[2] + one[2]]);
    (count * wanted.max(taken)).checked_div(taken)?.try_into().ok()
}

struct Counter(File);

impl Counter {
    /// The counter stays off in this thread. A child inherits it, and switches it on with its `exec`.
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
        // SAFETY: the attributes are whole and outlive the call, and a descriptor that it returns is ours.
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

    /// A software event takes the same way as a hardware event, and exists in a virtual machine too.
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
