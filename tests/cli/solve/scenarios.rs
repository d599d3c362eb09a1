//! Tests Moving AI scenarios as input to `solve`, `verify` and `show`.

use std::fmt::Write;

use super::{Workbench, gzip};

const YARD: &str = "type octile\nheight 3\nwidth 4\nmap\n...@\nTT.@\n...@\n";

/// Returns a workbench whose `a.scen` has three scenarios: one with a path, one whose goal is blocked, and
/// one whose start equals its goal.
fn yard() -> Workbench {
    let bench = Workbench::with("yard.map", YARD);
    bench.write(
        "a.scen",
        "version 1\n0 yard.map 4 3 0 0 0 2 0\n\n0 yard.map 4 3 0 0 3 0 0\n0 yard.map 4 3 2 1 2 1 0\n",
    );
    bench
}

#[test]
fn every_scenario_is_answered_in_either_problems_moves() {
    let bench = yard();
    assert_eq!(
        [bench.output("solve a.scen"), bench.output("solve a.scen --problem maze")],
        ["3\n-1\n0\n", "6\n-1\n0\n"]
    );
    let table = bench.output("solve a.scen a.scen --format csv --paths --with file,ends");
    assert!(table.ends_with("\n5,queen,3,4,-1,,\"a.scen\",2,\"[0,0]\",\"[0,3]\"\n6,queen,3,4,0,\"[[1,2]]\",\"a.scen\",3,\"[1,2]\",\"[1,2]\"\n"), "{table}");
    bench.write("b.SCEN.gz", gzip(bench.read("a.scen").replace('\n', "\r").as_bytes()));
    bench.write("cases.scen", "version 1\n1 2\nSF\n");
    assert_eq!(bench.output("solve b.SCEN.gz cases.scen"), "3\n-1\n0\n1\n");
    bench.refuses("solve a.scen -o yard.map", "also an input");
    bench.refuses("solve a.scen --engine planes", "takes only mazes");
}

#[test]
fn the_answers_and_paths_are_those_of_the_converted_boards() {
    let bench = Workbench::new();
    let mut lines = String::from("version 1\n");
    for (name, family) in [("one", "queen-30"), ("two", "queen-labyrinth")] {
        let board = bench.output(&format!("generate {family} --rows 71 --cols 91 --no-count"));
        let rows = board.split_once('\n').unwrap().1.replace('X', "@").replace(['S', 'F'], ".");
        bench.write(name, format!("width 91\nheight 71\nmap\n{rows}"));
        let floor: Vec<usize> = rows.match_indices('.').map(|(at, _)| at).collect();
        for (start, goal) in (0..300).map(|trip| (floor[trip * 7], floor[floor.len() - 1 - trip * 3])) {
            writeln!(lines, "0 {name} 91 71 {} {} {} {} 0", start % 92, start / 92, goal % 92, goal / 92)
                .unwrap();
        }
    }
    bench.write("both.scen", lines);
    for problem in ["queen", "maze"] {
        bench.output(&format!("convert both.scen --problem {problem} -o boards"));
        for options in ["--format csv", "--paths"] {
            let direct = bench.output(&format!("solve both.scen --problem {problem} --threads 3 {options}"));
            assert!(
                direct.lines().count() >= 600 && direct == bench.output(&format!("solve boards {options}"))
            );
        }
    }
}

#[test]
fn a_maps_relative_path_comes_before_its_bare_name() {
    let bench = Workbench::with("set/a.scen", "version 1\n0 maps/m.map 3 1 0 0 2 0 2\n");
    bench.refuses("solve set/a.scen", "m.map");
    bench.write("set/m.map", "height 1\nwidth 3\nmap\n.E.\n");
    assert_eq!(bench.output("solve set"), "1\n");
    bench.write("set/maps/m.map", "height 1\nwidth 3\nmap\n.T.\n");
    assert_eq!(bench.output("solve set"), "-1\n");
}

#[test]
fn a_broken_line_is_a_broken_case() {
    let bench = yard();
    bench.write(
        "b.scen",
        "version 1\n0 yard.map 4 3 0 0 1 0 0\n0 yard.map 8 6 0 0 1 0 0\n0 yard.map 4 3 0 0 0 0 0\n",
    );
    let message = "b.scen:3: case 2: the scenario is for a map 8 wide and 6 high";
    assert_eq!(bench.run("solve b.scen").refused(message), "1\n");
    assert_eq!(
        bench.run("solve b.scen --keep-going").refused("scaled, which is not supported"),
        "1\nerror\n0\n"
    );
    bench.write("b.scen", "version 2\nheight 1\n");
    bench.refuses(
        "solve b.scen",
        "b.scen:1: version 2 of the scenario format, whose maps change between queries, is not supported",
    );
    bench.write("yard.map", YARD.replace("TT", "T"));
    bench.refuses("solve a.scen --keep-going", "yard.map:6: the row has 3 cells");
}

#[test]
fn verify_and_show_count_the_scenarios_as_solve_does() {
    let bench = yard();
    bench.write("answers", "6 -1 0");
    assert!(
        bench
            .output("verify a.scen --problem maze --answers answers")
            .contains("(cases: 3, paths replayed: 1)")
    );
    #[cfg(unix)]
    bench.output(r#"verify a.scen --against '[ "$(tr -d "\n")" = "13 4S..XXX.XF..X" ] && echo 3'"#);
    let titles = [1, 2, 3]
        .map(|case| bench.output(&format!("show a.scen --case {case}")).lines().next().unwrap().to_owned());
    assert_eq!(
        titles,
        [
            "Case 1: queen, 3x4, 3 moves",
            "Case 2: queen, 3x4, no way, since an end is blocked",
            "Case 3: queen, 3x4, 0 moves"
        ]
    );
    for case in [2, 3] {
        bench.output(&format!("show a.scen --case {case} --svg case.svg"));
        roxmltree::Document::parse(&bench.read("case.svg")).unwrap();
    }
}

#[test]
fn a_line_that_starts_like_a_header_does_not_make_it_a_file_of_cases() {
    const LINE: &str = "0\t2x2.map\t2\t2\t0\t0\t1\t1\t1.41421356\n";
    let bench = Workbench::with("2x2.map", "height 2\nwidth 2\nmap\n..\n..\n");
    // Pad the file so that its first 64 KiB end `cut` bytes into a line.
    for cut in 2..6 {
        let padding = ((64 << 10) - cut - "version 1\n".len()) % LINE.len();
        bench.write("a.scen", format!("version 1{}\n{}", " ".repeat(padding), LINE.repeat(2100)));
        assert_eq!(bench.output("solve a.scen"), "1\n".repeat(2100));
    }
    bench.write("a.scen", format!("version 1\n0\t2\n{LINE}0\t2"));
    assert_eq!(
        bench.run("solve a.scen --keep-going").refused("a.scen:4: case 3: expected nine"),
        "error\n1\nerror\n"
    );
}

/// Each line refers to its map by a different path, so each counts as a different map. Comparing each path
/// with all earlier ones would take 800 million comparisons.
#[test]
fn every_line_may_name_another_map() {
    const FOLDERS: usize = 200;
    let bench = Workbench::new();
    let mut lines = String::from("version 1\n");
    for last in 0..FOLDERS {
        bench
            .write(&format!("{last}/m.map"), format!("height 1\nwidth 3\nmap\n{}", ["...", ".@."][last % 2]));
    }
    for map in 0..FOLDERS * FOLDERS {
        writeln!(lines, "0 {}/../{}/m.map 3 1 0 0 2 0 2", map / FOLDERS, map % FOLDERS).unwrap();
    }
    bench.write("a.scen", lines);
    assert!(bench.output("solve a.scen") == "1\n-1\n".repeat(FOLDERS * FOLDERS / 2));
}

#[test]
fn the_answers_before_a_broken_map_are_written() {
    let bench = yard();
    bench.write("broken.map", YARD.replace("TT", "T"));
    bench.write(
        "b.scen",
        "version 1\n0 yard.map 4 3 0 0 1 0 0\n?\n0 broken.map 4 3 0 0 1 0 0\n0 yard.map 4 3 0 0 1 0 0\n",
    );
    assert_eq!(
        bench.run("solve b.scen --keep-going").refused("broken.map:6: the row has 3 cells"),
        "1\nerror\n"
    );
}

#[test]
fn broken_lines_keep_their_numbers_across_units_and_shards() {
    let bench = yard();
    let lines = format!("{}0 yard.map 4 3 0 0 1 0 0\r\n", "?\r\n".repeat(300)).repeat(3);
    bench.write("b.scen", format!("version 1\r\n{lines}"));
    let whole = bench.run("solve b.scen --keep-going --threads 3");
    let shards =
        (0..4).map(|shard| bench.run(&format!("solve b.scen --keep-going --shard {shard}/4 -o {shard}")).err);
    assert!(shards.collect::<String>() == whole.err);
    assert_eq!(bench.run("merge 0 1 2 3").out, whole.out);
    assert_eq!(whole.refused("b.scen:903: case 902: "), format!("{}1\n", "error\n".repeat(300)).repeat(3));
}
