//! `show`: one case and its path, as text and as an SVG.

use crate::workbench::{Workbench, stdout};

const CASES: &str = "3\n4 5\nS..XX\nXXX.X\nXXXX.\nXXXXF\n2 4\n0.a#\n#.A1\n1 3\nSXF\n";

fn with_cases() -> Workbench {
    let bench = Workbench::new();
    bench.write("cases", CASES);
    bench
}

/// Draws a case as an SVG, and returns the file's size in bytes and its text labels. Panics if the SVG is not
/// well-formed XML.
fn picture(bench: &Workbench, arguments: &str) -> (usize, Vec<String>) {
    bench.output(&format!("show {arguments} --svg out.svg"));
    let svg = bench.read("out.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    (svg.len(), texts.filter_map(|node| node.text()).map(str::to_owned).collect())
}

#[test]
fn the_path_shows_without_colour() {
    let bench = with_cases();
    let queen = "Case 1: queen, 4x5, 3 moves\n S - 1 X X\n X X X \\ X\n X X X X 2\n X X X X F\n";
    assert_eq!(bench.output("show cases --case 1"), queen);
    let maze = "Case 2: maze, 2x4, 4 moves\n 0 > a #\n # . A 1\nKeys and doors by move: a 2, A 3\n";
    assert_eq!(bench.output("show cases --case 2"), maze);
    assert_eq!(bench.output("show cases --case 3"), "Case 3: queen, 1x3, no way\n S X F\n");
}

#[test]
fn no_color_outranks_a_wish_for_colour() {
    let bench = with_cases();
    let is_coloured = |no_color| {
        let settings = [("CLICOLOR_FORCE", "1"), ("NO_COLOR", no_color)];
        stdout(bench.command("show cases").envs(settings).assert().success()).contains('\x1b')
    };
    assert!(is_coloured("") && !is_coloured("1"));
}

#[test]
fn an_svg_numbers_the_moves_and_marks_keys_and_doors() {
    let bench = with_cases();
    assert_eq!(picture(&bench, "cases").1, ["Case 1: queen, 4x5, 3 moves", "S", "F", "1", "2"]);
    assert!(bench.read("out.svg").contains(r#"d="m0.5 0.5 2 0 2 2 0 1""#));
    assert_eq!(picture(&bench, "cases --case 2").1[2..], ["0", "a", "A", "1", "1"]);
}

#[test]
fn an_svg_of_a_large_board_stays_small_and_marked() {
    let bench = Workbench::new();
    for (family, marks) in [
        ("queen-50", "SF"),
        ("queen-serpentine", "SF"),
        ("maze-vault --rows 200 --cols 200", "01abcdefABCDEF"),
        ("maze-keys --rows 200 --cols 200", "01abcdefABCDEF"),
    ] {
        bench.output(&format!("generate {family} -o board"));
        let (bytes, words) = picture(&bench, "board");
        assert!(bytes < 250_000 && words.len() < 80, "{family}: {bytes} bytes");
        assert!(marks.chars().all(|mark| words.contains(&mark.to_string())), "{family}: {words:?}");
        assert!(words.iter().any(|word| word.parse().is_ok_and(|number: u32| number > 1)), "{family}");
    }
}

#[test]
fn a_broken_case_further_on_does_not_matter() {
    let bench = Workbench::new();
    bench.write("cases", "1 2\nSF\n1 2\nS?\n");
    assert_eq!(bench.output("show cases"), "Case 1: queen, 1x2, 1 move\n S F\n");
    bench.refuses("show cases --case 2", "cases:4");
}

#[test]
fn a_bad_request_is_refused_and_keeps_the_dataset() {
    let bench = with_cases();
    bench.refuses("show cases --case 4", "there is no case 4: cases has only 3");
    bench.refuses("show cases --case 0", "--case");
    bench.refuses("show cases --svg cases", "also an input");
    assert_eq!(bench.read("cases"), CASES);
}

#[test]
fn a_path_of_one_move_too_many_is_refused() {
    let bench = Workbench::new();
    let corridor = |moves: usize| format!("1 {}\n0{}1\n", moves + 1, ".".repeat(moves - 1));
    bench.write("cases", corridor((1 << 22) + 1) + &corridor(1 << 22));
    bench.refuses("show cases", "case 1 takes 4194305 moves, and the most that can be drawn are 4194304");
    assert!(bench.output("show cases --case 2").starts_with("Case 2: maze, 1x4194305, 4194304 moves\n0>>"));
}
