//! Each stage on its own, and all together, over the standard suite:
//! `cargo bench --bench solve -- engine/queen-30`.
//!
//! These are for work on one function. To compare variants, `gridrush bench` is the sounder tool.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use gridrush::Dataset;
use gridrush::internals::{Contender, split, standard_suite};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    for (family, text) in standard_suite() {
        stages(&mut criterion, family, &text);
        pipeline(&mut criterion, family, &text);
    }
    criterion.final_summary();
}

fn stages(criterion: &mut Criterion, family: &str, text: &[u8]) {
    let bytes = Throughput::Bytes(text.len() as u64);
    criterion.benchmark_group("split").throughput(bytes.clone()).bench_function(family, |bencher| {
        bencher.iter(|| split(black_box(text)));
    });
    for mut contender in Contender::all_for(family) {
        // Specialists refuse some families.
        if contender.parse(text).is_none() {
            continue;
        }
        let id = BenchmarkId::new(family, &contender.name);
        criterion.benchmark_group("parse").throughput(bytes.clone()).bench_function(id.clone(), |bencher| {
            bencher.iter(|| contender.parse(black_box(text)));
        });
        criterion.benchmark_group("engine").throughput(bytes.clone()).bench_function(id, |bencher| {
            bencher.iter(|| contender.solve(black_box(text)));
        });
    }
}

fn pipeline(criterion: &mut Criterion, family: &str, text: &[u8]) {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, text).expect("room for the dataset");
    let mut group = criterion.benchmark_group("pipeline");
    group.throughput(Throughput::Bytes(text.len() as u64));
    for threads in [1, 2] {
        group.bench_function(BenchmarkId::new(family, format!("{threads}-threads")), |bencher| {
            bencher.iter(|| {
                Dataset::from_path(&file).threads(threads).for_each(|_| Ok(())).expect("a valid dataset")
            });
        });
    }
}
