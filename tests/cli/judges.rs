//! `generate --tests` and `verify --strict`.

use std::fs::File;
use std::process::Command;

use crate::packing::{gzip, utf16};
use crate::workbench::Workbench;

/// A workbench with the problem's test set in `tests/`, and with `solution` built from `tests/programs`.
fn contest(problem: &str) -> Workbench {
    let bench = Workbench::new();
    bench.build_solution(problem);
    bench.output(&format!("generate --tests {problem} -o tests"));
    bench
}

/// Returns the number and the purpose of each test, from the test set's README.
fn listed(bench: &Workbench) -> Vec<(String, String)> {
    let list = bench.read("tests/README.md");
    let rows = list.lines().skip_while(|line| !line.starts_with("|---")).skip(1);
    rows.map(|row| row.split(" | ").collect::<Vec<_>>())
        .map(|row| (row[0][2..].into(), row[2].into()))
        .collect()
}

fn passes(bench: &Workbench, mistake: &str, test: &str) -> bool {
    let input = File::open(bench.path(&format!("tests/{test}.in"))).unwrap();
    let output =
        Command::new(bench.path("solution")).arg(mistake).stdin(input).current_dir(bench.path("")).output();
    output.unwrap().stdout == bench.read(&format!("tests/{test}.out")).as_bytes()
}

fn longest_answer(bench: &Workbench) -> i64 {
    let answers: String =
        listed(bench).iter().map(|(test, _)| bench.read(&format!("tests/{test}.out"))).collect();
    answers.lines().map(|answer| answer.parse().unwrap()).max().unwrap()
}

#[test]
fn the_maze_tests_are_valid_and_catch_every_wrong_program() {
    let bench = contest("maze");
    let tests = listed(&bench);
    assert!(
        bench.output("verify tests --strict").ends_with(&format!("{0} of {0} tests are ok\n", tests.len()))
    );
    assert!(tests.iter().all(|(test, _)| passes(&bench, "none", test)));
    for mistake in [
        "key-leaks-to-siblings",
        "visited-by-key-count",
        "visited-by-union-of-keys",
        "visited-by-greatest-mask",
        "restarts-at-each-key",
        "no-cycles",
        "doors-use-up-keys",
        "every-door-has-a-key",
        "one-key-per-letter",
        "one-door-per-letter",
        "one-exit",
        "five-letters",
        "rows-wrap-round",
        "start-is-a-wall",
        "keys-vanish",
        "keys-toggle",
        "infinity-is-10000",
        "queue-of-100000",
    ] {
        assert!(tests.iter().any(|(test, _)| !passes(&bench, mistake, test)), "{mistake}");
    }
    assert!(longest_answer(&bench) > 10_000);
}

#[test]
fn the_queen_tests_are_valid_and_catch_every_wrong_program() {
    let bench = contest("queen");
    let mut tests = listed(&bench);
    let (slowest, purpose) = tests.pop().unwrap();
    assert!(purpose.contains("worst case for time"));
    for mistake in [
        "stops-at-any-visited-cell",
        "crashes-without-a-way",
        "no-slipping-between-walls",
        "rays-as-long-as-the-rows",
        "answers-in-16-bits",
        "infinity-is-100000",
    ] {
        assert!(tests.iter().any(|(test, _)| !passes(&bench, mistake, test)), "{mistake}");
    }
    assert!(longest_answer(&bench) > 300_000);

    // Keep only two of this test's thirty boards, because the `never-stops` solution takes billions of steps
    // on each.
    assert_eq!(bench.read(&format!("tests/{slowest}.out")), "-1\n".repeat(30));
    bench.output(&format!("convert tests/{slowest}.in --select 1-2 -o tests/{slowest}.in.gz"));
    std::fs::remove_file(bench.path(&format!("tests/{slowest}.in"))).unwrap();
    bench.write(&format!("tests/{slowest}.out"), "-1\n-1\n");
    bench.output("verify tests --strict");
    #[cfg(unix)]
    {
        let ran = bench
            .run(&format!("verify tests/{slowest}.in.gz --against './solution never-stops' --timeout 300ms"));
        assert!(ran.out.contains("timed out"), "{}", ran.out);
    }
}

#[test]
fn a_seed_gives_the_same_set_and_no_folder_is_overwritten() {
    let bench = Workbench::new();
    let [first, again, other] = [("a", 1), ("b", 1), ("c", 2)].map(|(folder, seed)| {
        bench.output(&format!("generate --tests maze --seed {seed} -o {folder}"));
        bench.output(&format!("convert {folder}"))
    });
    assert!(first == again && first != other);
    bench.refuses("generate --tests maze -o a", "a is not empty");
    bench.refuses("generate --tests maze", "--output");
    bench.refuses("generate maze-small --tests maze -o d", "cannot be used with");
}

fn queen_board(rows: usize, cols: usize) -> String {
    format!("{rows} {cols}\n{}", rows_of("SF", rows, cols))
}

fn maze(rows: usize, cols: usize) -> String {
    format!("{rows} {cols}\n{}", rows_of("01", rows, cols))
}

fn rows_of(ends: &str, rows: usize, cols: usize) -> String {
    let cells: Vec<char> = ends.chars().chain(std::iter::repeat('.')).take(rows * cols).collect();
    cells.chunks(cols).map(|row| String::from_iter(row) + "\n").collect()
}

#[test]
fn strict_accepts_the_judges_limits_and_nothing_beyond() {
    let boards = |count: usize| format!("{count}\n{}", queen_board(2, 2).repeat(count));
    let one = |rows, cols| format!("1\n{}", queen_board(rows, cols));
    let bench = Workbench::new();
    for text in [boards(30), one(2, 1000), one(1000, 2), maze(1, 50), maze(50, 1)] {
        bench.pipe("verify - --strict", text.as_bytes()).good();
    }
    for (text, reason) in [
        (boards(31), "1: not valid for SPOJ QUEEN: the count of cases is 31, and must be from 1 to 30"),
        (one(1, 2), "2: not valid for SPOJ QUEEN: the number of rows is 1"),
        (one(2, 1001), "the number of columns is 1001"),
        (maze(51, 1), "1: not valid for Baekjoon 1194: the number of rows is 51"),
        (maze(1, 51), "the number of columns is 51"),
    ] {
        bench.pipe("verify - --strict", text.as_bytes()).refused(reason);
    }
}

#[test]
fn strict_refuses_each_spelling_that_is_otherwise_forgiven() {
    for (text, line, reason) in [
        ("2 2\nSF\n..\n", 1, "must be the count"),
        ("1\n2 2\nSF\n..\n2 2\nSF\n..\n", 5, "nothing may follow case 1"),
        ("1\n2 2\nSF\n.#\n", 4, "column 2 holds `#`"),
        ("1\n2 2\nsF\n..\n", 3, "column 1 holds `s`"),
        ("1\n1 2\n01\n", 1, "no count line"),
        ("1 2\r\n01\r\n", 1, "carriage return"),
        ("\u{feff}1 2\n01\n", 1, "byte-order mark"),
        ("1  2\n01\n", 1, "one space between"),
        ("01 2\n01\n", 1, "two numbers"),
        ("1 2\n01 \n", 2, "white space"),
        ("1 2\n\n01\n", 2, "empty"),
        ("1 2\n01", 2, "line feed"),
        ("1 2\n01\n\n", 3, "not even an empty line"),
        ("1 2\n0.\n", 1, "has no `1`"),
    ] {
        let bench = Workbench::with("test", text);
        bench.output("verify test");
        let ran = bench.run("verify test --strict");
        assert!(ran.err.contains(&format!("test:{line}: not valid")), "{text:?}: {}", ran.err);
        ran.refused(reason);
    }
    Workbench::with("test", utf16("1 2\n01\n", u16::to_le_bytes)).refuses("verify test --strict", "UTF-16");
    Workbench::with("test", gzip(b"1 2\n01\n")).output("verify test --strict");
}
