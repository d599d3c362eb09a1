//! Tests `verify FOLDER` on the folder layouts that judges and problem setters use for their tests.

use crate::packing::{gzip, utf16, zstd};
use crate::workbench::Workbench;

/// A maze whose answer is 6.
const MAZE: &str = "1 5\na.0A1\n";

fn packed(name: &str, text: &str) -> Vec<u8> {
    if name.ends_with(".gz") { gzip(text.as_bytes()) } else { text.into() }
}

#[test]
fn every_naming_finds_its_answer_file() {
    for (folder, input, answers) in [
        ("t", "t/1.in.gz", "t/1.out.gz"),
        ("t", "t/in/01", "t/out/01"),
        ("t/in", "t/in/01", "t/out/01"),
        ("t/input/g1", "t/input/g1/input0.txt", "t/output/g1/output0.txt"),
        ("t", "t/01", "t/01.a"),
        ("t", "t/x.in.3", "t/x.out.3"),
        ("t", "t/1.in", "t/1.sol"),
        ("t", "t/maze.dat", "t/maze.out"),
        ("t", "t/way-out.txt", "t/way-out.answers"),
    ] {
        let bench = Workbench::with(input, packed(input, MAZE));
        bench.write(answers, packed(answers, "6\n"));
        let ran = bench.run(&format!("verify {folder}"));
        assert_eq!(ran.err, "", "{input}");
        assert_eq!(ran.good(), format!("{input}  ok\n1 of 1 tests are ok\n"));
        bench.write(answers, packed(answers, "50\n"));
        let ran = bench.run(&format!("verify {folder}"));
        assert!(ran.status == 1 && ran.out.contains(&format!("but {answers}:1 says 50")), "{}", ran.out);
    }
}

#[test]
fn a_right_answer_file_does_not_hide_a_wrong_one() {
    let bench = Workbench::with("t/1.in", MAZE);
    bench.write("t/1.out", "6\n");
    bench.write("t/1.ans", "7\n");
    assert_eq!(bench.run("verify t").status, 1);
}

#[test]
fn other_files_are_skipped_with_a_note_but_broken_tests_are_not() {
    let bench = Workbench::with("t/secret/1.in", MAZE);
    bench.write("t/secret/1.ans", "6\n");
    let others = ["t/testdata.yaml", "t/Makefile", "t/secret/1.desc", "t/sol.cpp", "t/2.out"];
    others.iter().for_each(|name| bench.write(name, "on_reject: break\n"));
    let ran = bench.run("verify t");
    assert!(others.iter().all(|name| ran.err.contains(&format!("note: skipped {name},"))), "{}", ran.err);
    assert!(ran.good().ends_with("1 of 1 tests are ok\n"));
    for (name, text) in [("t/3.in", ""), ("t/4.txt", "S.F\n"), ("t/big", "1 2\n0?\n")] {
        bench.write(name, text);
    }
    assert!(bench.run("verify t").refused("").ends_with("1 of 4 tests are ok\n"));
}

#[test]
fn an_answer_file_may_be_spelt_as_a_dataset_may() {
    let bench = Workbench::with("data", MAZE.repeat(2));
    for answers in [
        b"6\r\n6\r\n\x1a".to_vec(),
        "\u{feff}6\u{a0}\r\u{feff}6".into(),
        b"```text\n6\n6\n```\n".to_vec(),
        b"Answers of 2 mazes\n6\n6\n".to_vec(),
        zstd(&utf16("6\n6\n", u16::to_be_bytes)),
    ] {
        bench.write("answers", answers);
        bench.output("verify data --answers answers");
    }
    bench.write("answers", "6\r\r7\r");
    assert!(bench.run("verify data --answers answers").out.contains("answers:3 says 7"));
    bench.write("answers", "Case 1: 6\nCase 2: 6\n");
    bench.refuses(
        "verify data --answers answers",
        "answers:1: expected a number of moves or -1, found `Case`",
    );
}

#[cfg(unix)]
#[test]
fn a_long_stack_trace_keeps_the_line_that_names_the_exception() {
    let bench = Workbench::with("t/1.in", MAZE);
    let exception = "Exception in thread \"main\" java.lang.StackOverflowError";
    bench.write("trace", format!("{exception}\n{}", "\tat Main.search(Main.java:17)\n".repeat(1024)));
    for path in ["t", "t/1.in"] {
        let report = bench.run(&format!("verify {path} --against 'cat trace >&2; exit 1'")).out;
        assert!(report.contains(&format!("exited with status 1: {exception}")), "{report}");
        assert!(report.contains("Main.java:17") && report.lines().count() < 30, "{report}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_table_has_cpu_time_and_the_slowest_case() {
    let bench = Workbench::with("t/1.in", MAZE);
    let row = bench.output("verify t --per-case --against 'echo 6'");
    let words: Vec<&str> = row.split_whitespace().collect();
    assert!(
        words[6].parse::<f64>().is_ok() && words[7..12] == ["s", "CPU", "slowest:", "case", "1"],
        "{row}"
    );
    assert!(bench.run("verify t/1.in --per-case --against 'echo 6'").err.starts_with("slowest: case 1 in "));
}
