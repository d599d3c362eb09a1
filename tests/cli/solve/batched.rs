//! Small queen boards are solved several at a time, and finish out of order. These tests check that this does
//! not affect the output.

use super::Workbench;

/// The `--stats` lines that count the cases by the method that finished them.
fn methods(bench: &Workbench, arguments: &str) -> Vec<String> {
    let stats = bench.run(&format!("solve data --stats {arguments}")).err;
    let lines = stats.lines().filter_map(|line| line.strip_prefix("by "));
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn stats_count_the_cases_that_each_method_finished() {
    let bench = Workbench::new();
    let families =
        ["queen-small --cases 70", "maze-small --cases 5", "queen-10 --cases 2 --rows 90 --cols 90"];
    bench.write("data", families.map(|family| bench.output(&format!("generate {family}"))).concat());
    assert_eq!(methods(&bench, ""), ["pocket 5", "lanes 70", "blocks 2"]);
    assert_eq!(methods(&bench, "--paths"), ["pocket 75", "blocks 2"]);
    assert_eq!(methods(&bench, "--engine textbook"), ["textbook 77"]);
}

#[test]
fn answers_and_errors_keep_their_places() {
    let bench = Workbench::new();
    let deep = bench.output("generate queen-serpentine --rows 32 --cols 32 --no-count");
    let shallow = bench.output("generate queen-small --cases 40 --no-count");
    let broken = "1 3\nS?F\n";
    // The last sequence of invalid cases is long enough to make a worker hand over a partial result before
    // the end of its segment.
    let pieces =
        [&deep, &shallow, broken, &deep, "1 2\n01\n", &shallow, &deep, &broken.repeat(5000), &shallow];
    bench.write("data", pieces.concat());
    for options in ["", "--keep-going", "--keep-going --format csv --threads 3"] {
        let batched = bench.run(&format!("solve data {options}"));
        let plain = bench.run(&format!("solve data {options} --engine textbook"));
        assert_eq!(batched.err, plain.err, "{options}");
        assert_eq!(batched.refused("case 42: stray character"), plain.out, "{options}");
    }
}
