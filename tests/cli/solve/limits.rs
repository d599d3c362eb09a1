//! The limits on threads and memory.

use gridrush::{Dataset, Error};

use super::{ANSWERS, CLEAN, Workbench};

#[test]
fn a_budget_changes_no_answer_even_if_no_case_fits_it() {
    let bench = Workbench::new();
    let families = ["queen-10 --rows 600 --cols 600", "maze-large --rows 300 --cols 300", "queen-small"];
    bench.write(
        "data",
        families.map(|family| bench.output(&format!("generate {family} --cases 3"))).concat().repeat(2),
    );
    let expected = bench.output("solve data --threads 1");
    for memory in ["1", "4MiB", "1GB"] {
        let ran = bench.run(&format!("solve data --threads 8 --memory {memory} --stats"));
        assert!(ran.err.contains("\nmemory wait  "), "{}", ran.err);
        assert_eq!(ran.good(), expected);
    }
    bench.refuses("solve data --memory lots", "such as 500MB");
}

#[test]
fn more_threads_than_the_limit_are_refused() {
    let bench = Workbench::with("data", CLEAN);
    let most = 512.max(8 * std::thread::available_parallelism().unwrap().get());
    for verb in ["solve data", "bench data --out run"] {
        bench.refuses(&format!("{verb} --threads {}", most + 1), &format!("{most} threads are the most"));
    }
    // The thread count is accepted, so the run fails only because the file is missing.
    bench.refuses(&format!("solve absent --threads {most}"), "cannot read absent");
    assert_eq!(bench.output("solve data --threads 40"), ANSWERS);
    let run = Dataset::from_path(bench.path("data")).threads(usize::MAX).for_each(|_| Ok(()));
    assert!(matches!(run, Err(Error::Threads(_))));
}
