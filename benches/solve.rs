//! Criterion benchmarks of parsing, solving and the whole pipeline, on the standard suite of datasets. Run
//! some of them with, for example, `cargo bench --bench solve -- engine/queen-30`.
//!
//! Use these benchmarks when optimising a single function. To compare variants, `gridrush bench` is more
//! reliable.

mod suite;

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use gridrush::Dataset;
use gridrush_engines::family::families;
use gridrush_engines::{Board, Layout, Problem, Scratch, TEXTBOOK, Variant};
use suite::standard_suite;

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
    let boards = boards(text);
    let (descriptor, _) =
        families().find(|(_, it)| it.name == family).expect("the suite is made of families");
    let problem = descriptor.problem;
    let variants = descriptor.engines.iter().flat_map(|engine| {
        layouts_to_time(engine.name, problem).into_iter().map(|layout| (engine.name, layout))
    });
    for (engine, layout) in variants {
        let mut scratch = Scratch::new(Variant { engine, layout, ..Variant::default() });
        let mut parse =
            || boards.iter().all(|board| scratch.prepare(problem, black_box(board.grid())).is_ok());
        // Skip a specialised engine if it does not support this family's boards.
        if !parse() {
            continue;
        }
        let id = BenchmarkId::new(
            family,
            layout.map_or(engine.into(), |layout| format!("{engine}-{}", layout.name())),
        );
        criterion.benchmark_group("parse").throughput(bytes.clone()).bench_function(id.clone(), |bencher| {
            bencher.iter(&mut parse);
        });
        let mut solve = |board: &Board| scratch.prepare(problem, black_box(board.grid())).ok()?.solve();
        criterion.benchmark_group("engine").throughput(bytes.clone()).bench_function(id, |bencher| {
            bencher.iter(|| boards.iter().filter_map(&mut solve).count());
        });
    }
}

/// Returns the layouts to benchmark `engine` with. `None` means the engine's default layout, whose benchmark
/// is labelled with only the engine's name.
fn layouts_to_time(engine: &str, problem: Problem) -> Vec<Option<Layout>> {
    let layouts = Layout::of_engine(engine).filter(|layout| layout.applies_to(problem)).map(Some);
    if engine == TEXTBOOK {
        layouts.collect()
    } else {
        std::iter::once(None).chain(layouts.skip(1)).collect()
    }
}

/// Splits a generated dataset into boards. Header lines are recognised by containing a space, which rows
/// never do.
fn boards(text: &[u8]) -> Vec<Board> {
    let lines: Vec<&str> = str::from_utf8(text).expect("a generated dataset is ASCII").lines().collect();
    lines.split(|line| line.contains(' ')).skip(1).map(|rows| Board::drawn(&rows.join(" "))).collect()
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
