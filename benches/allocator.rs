//! Measures the cost of choosing the allocator at run time, by making the same calls to mimalloc directly and
//! through gridrush's forwarding global allocator.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};

fn allocate_and_free(allocator: &impl GlobalAlloc) {
    let layout = black_box(Layout::new::<[u64; 8]>());
    // SAFETY: the layout has a non-zero size, and the block is freed once, by the allocator that allocated
    // it.
    unsafe { allocator.dealloc(black_box(allocator.alloc(layout)), layout) };
}

fn switch(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("allocator");
    group.bench_function("direct", |bencher| bencher.iter(|| allocate_and_free(&mimalloc::MiMalloc)));
    group.bench_function("switched", |bencher| bencher.iter(|| allocate_and_free(&gridrush::cli::Allocator)));
}

criterion_group!(benches, switch);
criterion_main!(benches);
