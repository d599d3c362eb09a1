//! Tests `convert --walls`, which reads grids that have no headers and use custom characters.

use crate::packing::{gzip, utf16};
use crate::workbench::{Ran, Workbench};

fn convert(text: impl AsRef<[u8]>, options: &str) -> Ran {
    Workbench::with("grid", text).run(&format!("convert grid --walls '#' --start S --goal E {options}"))
}

#[test]
fn a_pacman_layout_has_an_exit_at_each_dot() {
    let bench = Workbench::with("tiny.lay", "%%%%%%\n%P o.%\n%.%G %\n");
    assert_eq!(
        bench.output("convert tiny.lay --walls % --start P --goal ."),
        "3 6\n######\n#0..1#\n#1#..#\n"
    );
}

#[test]
fn any_characters_may_be_named() {
    let bench = Workbench::with("grid", "+-█\n☺ ⬛\u{fe0f}\n|\u{a0}x\n");
    let converted = bench.output("convert grid --walls '-+|█⬛\u{fe0f}' --start ☺ --goal x --problem queen");
    assert_eq!(converted, "1\n3 3\nXXX\nS.X\nX.F\n");
}

#[test]
fn spaces_that_an_editor_has_cut_are_floor() {
    let expected = "3 4\n0.#1\n#...\n#.#.\n";
    assert_eq!(convert("S #E\n#   \n# # \n", "").good(), expected);
    let ran = convert("S #E\n#\n# #\n", "");
    assert_eq!(ran.err, "");
    assert_eq!(ran.good(), expected);
}

#[test]
fn a_grid_is_the_same_however_it_is_saved() {
    let clean = "S#E\n.#.\n\nS.E\n...\n";
    let spellings = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{clean}\x1a").into_bytes(),
        format!("\n \n\n```text\n{}\n```\n\n", clean.trim_end()).into_bytes(),
        "  S#E \t\n  .#.  \n  \n\n\tS.E\n\t...\n".into(),
        utf16(clean, u16::to_le_bytes),
        gzip(clean.as_bytes()),
    ];
    for text in spellings {
        assert_eq!(convert(&text, "").good(), "2\n2 3\n0#1\n.#.\n2 3\n0.1\n...\n", "{}", text.escape_ascii());
    }
}

#[test]
fn grids_can_be_chosen_like_any_cases() {
    assert_eq!(convert("SE\n\nS.E\n\nS..E\n", "--select 2- --max-moves 2").good(), "1 3\n0.1\n");
}

#[test]
fn a_doubtful_grid_gets_a_warning() {
    assert!(convert("S.#\n.\n..E\n", "").err.contains("warning: grid:2:2: grid 1: this row is shorter"));
    assert!(convert("S.#\n", "").err.contains("warning: grid:1:1: grid 1: no goal"));
}

#[test]
fn a_bad_grid_is_located() {
    for (text, options, reason) in [
        (&b"SE\n\n..\n.E\n"[..], "", "grid:3:1: grid 2: no start 'S' from here to line 4"),
        (b"S.E\n..S\n", "", "grid:2:3: grid 1: a second start"),
        (b"S.E\nE..\n", "--problem queen", "grid:2:1: grid 1: a second goal"),
        (b"S..\n", "--problem queen", "grid:1:1: grid 1: no goal"),
        (b"S E\n#\t#\n", "", "grid:2:2: grid 1: a tab"),
        (b"S.E\n\xdb\xdb\xdb\n", "", "grid:2: this is not UTF-8"),
        (b"S\0E\n", "", "grid:1:2: the control character"),
        (b"\n \n", "", "grid:1: the file holds no grid"),
    ] {
        assert_eq!(convert(text, options).refused(reason), "");
    }
}

#[test]
fn short_rows_count_in_full_towards_the_limit() {
    let text = format!("SE{}\n{}", "#".repeat(4094), "#\n".repeat(4096));
    convert(text, "").refused("grid:4097: the grid is too large");
}

#[test]
fn a_character_has_one_meaning() {
    let bench = Workbench::with("grid", "SE\n");
    bench.refuses("convert grid --walls '#S' --start S --goal E", "'S' cannot have two meanings");
    bench.refuses("convert grid --walls '#' --start SP --goal E", "--start takes one character");
    bench.refuses("convert grid --walls '#' --start S", "--goal");
}
