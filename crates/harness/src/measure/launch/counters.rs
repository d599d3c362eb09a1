//! Hardware event counters for a child that is about to start. Virtual machines often have none.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::Read;
use std::os::fd::FromRawFd;

use perf_event_open_sys::bindings as perf;

use crate::record::Counters;

pub struct Hardware([Counter; 4]);

impl Hardware {
    /// `None` unless the machine has the counters and lets us use them.
    pub fn open() -> Option<Self> {
        let open = |event| Counter::open(perf::PERF_TYPE_HARDWARE, event);
        Some(Self([
            open(perf::PERF_COUNT_HW_INSTRUCTIONS)?,
            open(perf::PERF_COUNT_HW_CPU_CYCLES)?,
            open(perf::PERF_COUNT_HW_BRANCH_MISSES)?,
            open(perf::PERF_COUNT_HW_CACHE_MISSES)?,
        ]))
    }

    /// The counts, once the child has ended.
    pub fn read(self) -> Option<Counters> {
        let [instructions, cycles, branch_misses, cache_misses] = self.0.map(Counter::read);
        Some(Counters {
            instructions: instructions?,
            cycles: cycles?,
            branch_misses: branch_misses?,
            cache_misses: cache_misses?,
        })
    }
}

struct Counter(File);

impl Counter {
    /// The counter stays off in this thread. A child inherits it, and switches it on with its `exec`.
    fn open(kind: u32, event: u32) -> Option<Self> {
        let mut attributes = perf::perf_event_attr {
            size: size_of::<perf::perf_event_attr>() as u32,
            type_: kind,
            config: event.into(),
            read_format: (perf::PERF_FORMAT_TOTAL_TIME_ENABLED | perf::PERF_FORMAT_TOTAL_TIME_RUNNING).into(),
            ..Default::default()
        };
        attributes.set_disabled(1);
        attributes.set_inherit(1);
        attributes.set_enable_on_exec(1);
        attributes.set_exclude_kernel(1);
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

    /// Scaled up if the counter had to take turns with others.
    fn read(mut self) -> Option<u64> {
        let mut words = [[0; 8]; 3];
        self.0.read_exact(words.as_flattened_mut()).ok()?;
        let [count, enabled, running] = words.map(|word| u128::from(u64::from_ne_bytes(word)));
        (count * enabled).checked_div(running)?.try_into().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A software event takes the same way as a hardware event, and exists in a virtual machine too.
    #[test]
    fn a_counter_counts_the_child_and_not_us() {
        let open = || Counter::open(perf::PERF_TYPE_SOFTWARE, perf::PERF_COUNT_SW_PAGE_FAULTS);
        let Some((alone, with_child)) = open().zip(open()) else {
            return eprintln!("skipped: this system does not allow perf_event_open");
        };
        assert_eq!(alone.read(), None);
        std::process::Command::new("true").status().unwrap();
        assert!(with_child.read().unwrap() > 0);
    }
}
