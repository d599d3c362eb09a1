//! Checks that the variant flags (engine, layout and so on) do not change any answer, and that none of them
//! is silently ignored.

use std::path::Path;

use super::{CLEAN, Ran, Workbench, gzip};

#[test]
fn the_datasets_in_the_repository_give_their_answers() {
    let bench = Workbench::new();
    for name in ["queen", "maze"] {
        let dataset = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("datasets/{name}.txt"));
        let expected = std::fs::read_to_string(dataset.with_extension("answers")).unwrap();
        for arguments in ["solve", "solve --engine textbook"] {
            assert_eq!(Ran::from(bench.process(arguments).arg(&dataset).output().unwrap()).good(), expected);
        }
    }
}

#[test]
fn every_variant_gives_the_same_output() {
    let bench = Workbench::new();
    let families =
        ["queen-small --cases 900", "maze-random --cases 40", "queen-30 --cases 3 --rows 300 --cols 200"];
    bench.write("data", families.map(|family| bench.run(&format!("generate {family}")).good()).concat());
    let expected = bench.run("solve data --format csv --engine textbook --threads 1").good();
    let layouts =
        ["planes", "tiled", "bytes", "nested"].map(|layout| format!("--engine textbook --layout {layout}"));
    let others = [
        "--layout 8x64",
        "--layout 32x64",
        "--threads 1",
        "--threads 2",
        "--threads 9",
        "--io read",
        "--io mmap",
        "--buffers fresh",
        "--allocator system",
    ];
    for variant in layouts.iter().map(String::as_str).chain(others) {
        assert_eq!(bench.run(&format!("solve data --format csv {variant}")).good(), expected, "{variant}");
    }
}

#[test]
fn the_chosen_allocator_is_the_one_in_use() {
    let bench = Workbench::with("data", CLEAN);
    let built_in = [("jemalloc", cfg!(feature = "jemalloc")), ("snmalloc", cfg!(feature = "snmalloc"))];
    for (name, built) in [("system", true), ("mimalloc", true)].into_iter().chain(built_in) {
        let ran = bench.run(&format!("solve data --stats --allocator {name}"));
        let expected = if built { format!("allocator    {name}") } else { format!("--features {name}") };
        assert!(ran.err.contains(&expected), "{}", ran.err);
    }
    assert!(bench.run("solve data --stats").err.contains("allocator    mimalloc"));
}

#[test]
fn choices_that_make_no_sense_are_refused() {
    let bench = Workbench::with("data", CLEAN);
    bench.write("data.gz", gzip(CLEAN.as_bytes()));
    bench.write("wide", format!("1 40\nS{}F\n", ".".repeat(38)));
    for (arguments, message) in [
        ("data --layout tiled", "belongs to the `textbook` engine"),
        ("data --layout 8x64 --engine textbook", "belongs to the `auto`"),
        ("data --engine blocks --problem maze", "does not solve maze cases"),
        ("data --engine blocks", "case 3: the `blocks` engine takes only queen boards"),
        ("data --engine walk", "case 1: the `walk` engine takes only mazes"),
        ("wide --engine pocket", "takes only boards of up to 32x32 cells"),
        ("data.gz --io mmap", "a gzip file cannot be mapped"),
        ("data --threads 0", "--threads"),
    ] {
        bench.run(&format!("solve {arguments}")).refused(message);
    }
    for variable in ["GRIDRUSH_ALLOCATOR", "GRIDRUSH_SIMD"] {
        Ran::from(bench.process("solve data").env(variable, "nonsense").output().unwrap()).refused(variable);
    }
}
