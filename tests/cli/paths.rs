//! Tests `solve --paths`. The tests of `generate` use `verify` to check that paths are legal on every family.

use crate::workbench::Workbench;
use serde_json::{Value, json};

fn records(bench: &Workbench) -> Vec<Value> {
    let lines = bench.output("solve cases --paths --format jsonl");
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn path_on(picture: &str) -> Value {
    let bench = Workbench::new();
    let rows = picture.split_whitespace().collect::<Vec<_>>();
    bench.write("cases", format!("{} {}\n{}\n", rows.len(), rows[0].len(), rows.join("\n")));
    records(&bench)[0]["path"].clone()
}

#[test]
fn a_queen_path_lists_only_the_stops() {
    assert_eq!(path_on("S..X XXX. XXX. XXXF"), json!([[0, 0], [0, 2], [1, 3], [3, 3]]));
}

#[test]
fn a_maze_path_goes_back_over_the_start_and_over_a_key() {
    assert_eq!(path_on("ba0B1"), json!([[0, 2], [0, 1], [0, 0], [0, 1], [0, 2], [0, 3], [0, 4]]));
}

#[test]
fn no_path_is_null() {
    for board in ["SXF", "0A1", "0.a"] {
        assert_eq!(path_on(board), Value::Null);
    }
}

#[test]
fn each_path_is_as_long_as_its_answer_and_joins_the_ends_of_its_own_board() {
    let bench = Workbench::new();
    let text =
        bench.output("generate queen-small --cases 300") + &bench.output("generate maze-small --cases 300");
    bench.write("cases", &text);
    let mut lines = text.lines();
    let records = records(&bench);
    assert_eq!(records.len(), 600);
    for record in records {
        lines.find(|line| line.contains(' '));
        let rows: Vec<&str> = lines.by_ref().take(record["rows"].as_u64().unwrap() as usize).collect();
        let path: Vec<(usize, usize)> = serde_json::from_value(record["path"].clone()).unwrap_or_default();
        assert_eq!(record["moves"], path.len() as i64 - 1);
        if let [first, .., last] = path[..] {
            let ends = [first, last].map(|(row, col)| rows[row].as_bytes()[col]);
            assert!([b"SF", b"01"].contains(&&ends), "{record}");
        }
    }
}

#[test]
fn paths_and_case_numbers_do_not_depend_on_the_threads_or_the_instruction_set() {
    let bench = Workbench::new();
    let families = [
        "queen-30 --rows 90 --cols 200",
        "queen-labyrinth --rows 61 --cols 99",
        "maze-vault",
        "maze-crowded",
    ];
    let datasets = families.map(|family| bench.output(&format!("generate {family} --cases 40")));
    bench.write("cases", datasets.join("1 2\nS?\n"));
    let run = |threads: usize, instruction_set: &str| {
        let mut command = bench.command(&format!("solve cases --paths --keep-going --threads {threads}"));
        String::from_utf8(command.env("GRIDRUSH_SIMD", instruction_set).output().unwrap().stdout).unwrap()
    };
    let sets = gridrush_engines::instruction_sets();
    let expected = run(1, sets[0].0);
    assert_eq!(expected.lines().count(), 163);
    assert!(expected.lines().zip(1..).all(|(line, case)| line.starts_with(&format!(r#"{{"case":{case},"#))));
    for (threads, (name, _)) in (2..).zip(sets) {
        assert!(run(threads, name) == expected, "{name} on {threads} threads");
    }
}
