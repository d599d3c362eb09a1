//! Tests `convert` on datasets: selecting cases by number and by moves, and changing the compression.

use crate::packing::gzip;
use crate::workbench::{Ran, Workbench};

/// The answers are 1, -1, 6 and 2.
const CASES: [&str; 4] = ["1 3\nS.F\n", "1 3\nSXF\n", "1 5\na.0A1\n", "3 1\n0\n.\n1\n"];

#[test]
fn cases_are_chosen_by_number_and_by_moves() {
    let bench = Workbench::with("data", CASES.concat());
    for (options, chosen) in [
        ("", &[0, 1, 2, 3][..]),
        ("--select 4,1-2", &[0, 1, 3]),
        ("--select 3-", &[2, 3]),
        ("--select 2", &[1]),
        ("--min-moves 2", &[2, 3]),
        ("--max-moves 2", &[0, 3]),
        ("--min-moves 0 --max-moves 6 --select 1-3", &[0, 2]),
    ] {
        let cases: String = chosen.iter().map(|&index| CASES[index]).collect();
        assert_eq!(
            bench.output(&format!("convert data {options}")),
            format!("{}\n{cases}", chosen.len()),
            "{options}"
        );
    }
}

#[test]
fn one_maze_has_no_count_line_as_at_its_judge() {
    assert_eq!(Workbench::with("data", CASES.concat()).output("convert data --select 3"), CASES[2]);
}

#[test]
fn files_pipes_and_scenarios_are_numbered_as_solve_numbers_them() {
    let bench = Workbench::with("a.gz", gzip(b"\xef\xbb\xbf1x3\r\ns#f \r\n"));
    bench.write("m.map", "height 1\nwidth 3\nmap\n..@\n");
    bench.write("m.scen", "version 1\n0 m.map 3 1 0 0 2 0 1\n0 m.map 3 1 1 0 0 0 1\n");
    let ran = bench.pipe("convert a.gz m.scen - --select 1,3,5", CASES.concat().as_bytes());
    assert_eq!(ran.good(), "3\n1 3\nSXF\n1 3\nFSX\n1 3\nSXF\n");
}

#[test]
fn scenarios_are_known_under_any_name() {
    let bench = Workbench::with("m.map", "height 1\nwidth 2\nmap\n..\n");
    let scenarios = "version 1\n0 m.map 2 1 1 0 0 0 1\n";
    bench.write("routes.txt", scenarios);
    assert_eq!(bench.output("convert routes.txt"), "1\n1 2\nFS\n");
    assert_eq!(bench.pipe("convert -", scenarios.as_bytes()).good(), "1\n1 2\nFS\n");
}

#[test]
fn a_repacked_file_is_seekable_and_the_same_on_any_threads() {
    let bench = Workbench::new();
    bench.output("generate queen-10 --rows 400 --cols 400 --cases 60 -o data.gz");
    let packed = ["1", "3"].map(|threads| {
        let mut convert = bench.process("convert data.gz --min-moves 0 -o data.zst");
        Ran::from(convert.env("RAYON_NUM_THREADS", threads).output().unwrap()).good();
        std::fs::read(bench.path("data.zst")).unwrap()
    });
    assert!(packed[0] == packed[1]);
    for shard in 0..2 {
        bench.output(&format!("solve data.zst --shard {shard}/2 -o {shard}.part"));
    }
    assert_eq!(bench.output("merge 0.part 1.part"), bench.output("solve data.gz"));
}

#[test]
fn reading_stops_after_the_last_chosen_case() {
    let bench = Workbench::with("data", format!("{}1 1\n?\n", CASES.concat()));
    assert_eq!(bench.output("convert data --select 1"), format!("1\n{}", CASES[0]));
    bench.refuses("convert data --select 1,5", "data:12:1: case 5: stray character");
}

#[test]
fn nothing_is_written_when_nothing_is_chosen() {
    let bench = Workbench::with("data", CASES.concat());
    bench.write("out", "old");
    for (options, reason) in [
        ("--select 5", "--select names case 5, but there are only 4"),
        ("--min-moves 7", "none of the 4 cases"),
        ("--min-moves 3 --max-moves 2", "--min-moves is above"),
        ("--select 0", "numbered from 1"),
        ("--cases 2", "choose its cases with --select"),
    ] {
        bench.refuses(&format!("convert data -o out {options}"), reason);
    }
    bench.refuses("convert data -o data", "also an input");
    assert_eq!(bench.read("out"), "old");
    assert_eq!(bench.files(), ["data", "out"]);
    assert!(bench.run("convert data --select 3-9").err.contains("warning: --select names case 9"));
}
