//! `solve --summary`.

use super::Workbench;

/// A maze whose answer is `moves`.
fn corridor(moves: usize) -> String {
    format!("1 {}\n0{}1\n", moves + 1, ".".repeat(moves - 1))
}

#[test]
fn the_summary_is_exact_in_any_format_and_on_any_threads() {
    let mazes: String = (1..=1000).map(|case| corridor(1 + case * 7 % 1000)).collect();
    let bench = Workbench::with("data", format!("1 3\nSXF\n1 1\n?\n{mazes}"));
    let expected = "\
cases        1002
no path      1
broken       1
least moves  1
median       500
p90          900
p99          990
most moves   1000
longest      cases 859,716,573,430,287
";
    for options in ["--threads 1", "--threads 3 --format csv", "--shard 0/1", "--resume -o out"] {
        let ran = bench.run(&format!("solve data --summary --keep-going {options}"));
        assert!(ran.err.ends_with(expected), "{options}: {}", ran.err);
    }
}

#[test]
fn a_dataset_without_a_path_has_no_quantiles() {
    let ran = Workbench::new().pipe("solve --summary", b"1 3\nSXF\n");
    assert!(
        ran.err.contains("no path      1\nleast moves  -\n") && ran.err.ends_with("longest      -\n"),
        "{}",
        ran.err
    );
    assert_eq!(ran.good(), "-1\n");
}
