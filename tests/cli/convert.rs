//! Tests `convert` on Moving AI maps and scenarios, including the quirks of the published files.

use crate::workbench::Workbench;
use predicates::str::contains;

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";

/// Returns a workbench with `yard.map` and `yard.scen`. Each element of `ends` holds the start and goal
/// coordinates of one scenario.
fn yard(ends: &[&str]) -> Workbench {
    let bench = Workbench::new();
    let lines: String =
        ends.iter().map(|ends| format!("0\t/far away/yard.map\t4\t2\t{ends}\t1.5\n")).collect();
    bench.write("yard.scen", format!("version 1\n{lines}"));
    bench.write("yard.map", MAP);
    bench
}

#[test]
fn x_is_the_column_and_swamp_is_no_start() {
    assert_eq!(yard(&["1 0 3 1"]).output("convert yard.scen"), "1\n2 4\n.S.X\nXXXF\n");
}

#[test]
fn windows_files_are_read_and_the_map_is_found_beside_them() {
    let bench = Workbench::new();
    std::fs::create_dir(bench.path("maps")).unwrap();
    bench.write("maps/yard.map", MAP.replace('\n', "\r\n"));
    bench.write("maps/a.scen", "\u{feff}version 1.0\r\n0 C:\\maps\\yard.map 4 2 0 0 2 0 2\r\n\r\n");
    assert_eq!(bench.output("convert maps/a.scen"), "1\n2 4\nS.FX\nXXX.\n");
}

#[test]
fn each_scenario_gets_its_own_map_unless_one_is_chosen() {
    let bench = yard(&[]);
    bench.write("bare.map", MAP.replace("OTW", "..."));
    bench.write("two.scen", "version 1\n0 yard.map 4 2 0 0 1 0 1\n0 bare.map 4 2 0 0 1 0 1\n");
    assert_eq!(bench.output("convert two.scen"), "2\n2 4\nSF.X\nXXX.\n2 4\nSF.X\n....\n");
    assert_eq!(bench.output("convert two.scen --map bare.map"), "2\n2 4\nSF.X\n....\n2 4\nSF.X\n....\n");
}

#[test]
fn unusable_scenarios_are_skipped_and_counted() {
    let bench = yard(&["3 0 0 0", "0 0 3 1", "0 0 2 1", "1 0 1 0"]);
    let summary = "converted 1 of 1 usable scenarios; skipped 2 with a blocked end and 1 with equal ends";
    bench.command("convert yard.scen --cases 9 -o yard.zst").assert().success().stderr(contains(summary));
    assert_eq!(bench.output("solve yard.zst"), "2\n");
    yard(&["1 0 1 0"]).refuses("convert yard.scen", "no usable scenario");
}

#[test]
fn cases_are_spread_evenly() {
    let bench = yard(&["0 0 1 0", "0 0 2 0", "0 0 3 1", "1 0 0 0", "2 0 0 0", "3 1 0 0"]);
    assert_eq!(bench.output("convert yard.scen --cases 2"), "2\n2 4\nS.FX\nXXX.\n2 4\nF.SX\nXXX.\n");
}

#[test]
fn a_bad_scenario_is_located() {
    let bench = yard(&[]);
    for (text, reason) in [
        ("", "bad.scen:1: expected the `version 1` line"),
        ("version 1\n\n0 yard.map 4 2 0 0 1 0", "bad.scen:3: expected nine fields"),
        ("version 1\n0 yard.map 4 2 -1 0 1 0 1", "bad.scen:2: expected a whole number for the start"),
        ("version 1\n0 yard.map 4 2 0 0 1 2 1", "bad.scen:2: the goal at x 1, y 2 is off"),
        ("version 1\n0 yard.map 2 4 0 0 1 3 1", "bad.scen:2: the scenario is for a map 2 wide"),
        (
            "version 1\n0 lost.map 4 2 0 0 1 0 1",
            "bad.scen:2: there is no map at \"lost.map\"; put it there, or give it to `convert` with --map",
        ),
    ] {
        bench.write("bad.scen", text);
        bench.refuses("convert bad.scen", reason);
    }
}

#[test]
fn a_bad_map_is_located() {
    let bench = yard(&["0 0 1 0"]);
    for (from, to, reason) in [
        ("height 2\n", "", "yard.map:3: expected the `height` line"),
        ("height 2", "height 0", "yard.map:2: the height must be a positive number"),
        ("width 4", "width 9999999999", "yard.map:3: a board may have at most"),
        (".GS@", ".GS", "yard.map:5: the row has 3 cells"),
        ("OTW", "O\x1bW", "yard.map:6: unknown terrain '\\u{1b}' in column 2"),
        ("OTW.\n", "", "yard.map:6: the map ends after 1 of its 2 rows"),
        ("OTW.\n", "OTW.\n....", "yard.map:7: the map has more rows"),
    ] {
        bench.write("yard.map", MAP.replace(from, to));
        bench.refuses("convert yard.scen", reason);
    }
}

#[test]
fn the_map_is_not_overwritten() {
    let bench = yard(&["0 0 1 0"]);
    bench.refuses("convert yard.scen -o yard.map", "also an input");
    assert_eq!(bench.read("yard.map"), MAP);
}

#[test]
fn a_map_needs_no_type_and_a_warehouses_stations_are_floor() {
    let bench = yard(&["0 0 2 0"]);
    bench.write("yard.map", "Width 4\nHeight 2\nmap\n.E.@\n\nOTW.\x1a");
    assert_eq!(bench.output("convert yard.scen --problem maze"), "1\n2 4\n0.1#\n###.\n");
}

#[cfg(unix)]
#[test]
fn compressed_scenarios_may_come_through_a_pipe() {
    let ran = yard(&["1 0 3 1"]).shell(r#"gzip -c yard.scen | "$0" convert /dev/stdin --map yard.map"#);
    assert_eq!(ran.good(), "1\n2 4\n.S.X\nXXXF\n");
}
