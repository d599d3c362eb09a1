//! Checks that a worker makes no allocation per case once its buffers have grown. This file has only one
//! test, because the allocation counter is shared by the whole process.

#![allow(unsafe_code)]

#[path = "../benches/suite/mod.rs"]
mod suite;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU64, Ordering};

use gridrush::{Dataset, Solver};

static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);

struct Counting;

// SAFETY: both calls go to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller upholds the contract of `alloc`, and `layout` is forwarded unchanged.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warm_worker_allocates_nothing() {
    let mut text: Vec<u8> = suite::standard_suite().flat_map(|(_, text)| text).collect();
    text.extend_from_slice(b"2 3\n S.F \n\n...\t\n");
    let cases =
        gridrush::Dataset::from_reader(std::io::Cursor::new(text.clone())).for_each(|_| Ok(())).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text.repeat(4)).unwrap();

    let mut after_each_round = Vec::with_capacity(4);
    let count_rounds = |answer: &gridrush::Answer<'_>| {
        if answer.case.is_multiple_of(cases) {
            after_each_round.push(ALLOCATIONS.load(Ordering::Relaxed));
        }
        Ok(())
    };
    Dataset::from_path(&file).threads(1).for_each(count_rounds).unwrap();
    assert_eq!(after_each_round[2], after_each_round[3], "in {cases} cases");

    let mut solver = Solver::new();
    let maze = ["a.0A1", "#####"];
    solver.solve(&maze).unwrap();
    let before = ALLOCATIONS.load(Ordering::Relaxed);
    assert_eq!(solver.solve(&maze).unwrap(), Some(6));
    assert_eq!(ALLOCATIONS.load(Ordering::Relaxed), before);
}
