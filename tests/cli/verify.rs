//! Tests `verify` with gridrush's own solvers, with answer files, and with programs that make known mistakes.

use crate::workbench::{Workbench, stdout};

/// Runs `verify`, asserts that it exits with status 1 (a discrepancy was found), and returns its standard
/// output.
#[track_caller]
fn finding(bench: &Workbench, arguments: &str) -> String {
    stdout(bench.command(&format!("verify {arguments}")).assert().code(1))
}

/// A workbench with `two`, a dataset whose answers are 1 and -1.
fn with_two_cases() -> Workbench {
    let bench = Workbench::new();
    bench.write("two", "2\n1 3\nS.F\n1 4\nS.XF\n");
    bench
}

#[test]
fn the_sample_datasets_have_the_answers_beside_them() {
    for name in ["queen", "maze", "traps"] {
        let mut verify = Workbench::new().command(&format!("verify {name}.txt --answers {name}.answers"));
        let report =
            stdout(verify.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/datasets")).assert().success());
        assert!(report.starts_with("ok: the engines, the answer file and the path finder agree"), "{report}");
    }
}

#[test]
fn an_answer_file_may_have_any_white_space_and_a_byte_order_mark() {
    let bench = with_two_cases();
    for answers in [&b"1 -1"[..], b"\xef\xbb\xbf1\r\n\r\n-1\r\n", b"\xff\xfe1\0\n\0-\x001\0"] {
        bench.write("answers", answers);
        assert!(bench.output("verify two --answers answers").contains("(cases: 2, paths replayed: 1)"));
    }
}

#[test]
fn a_wrong_short_or_long_answer_file_is_a_finding() {
    let bench = with_two_cases();
    for (answers, report) in [
        ("1\n\n7\n", "case 2 (queen, 1x4): the answer is -1, but answers:3 says 7\n"),
        ("1\n", "case 2 (queen, 1x4): the answer is -1, but answers has ended\n"),
        ("1\n-1\n5\n", "answers:3 says 5 after the last case\n"),
    ] {
        bench.write("answers", answers);
        assert_eq!(finding(&bench, "two --answers answers"), report);
    }
}

#[test]
fn bad_input_is_no_finding() {
    let bench = with_two_cases();
    bench.write("answers", "1\nnone\n");
    bench.write("cut", "2\n1 2\nSF\n");
    bench
        .refuses("verify two --answers answers", "answers:2: expected a number of moves or -1, found `none`");
    bench.refuses("verify two --answers lost", "cannot read lost");
    bench.refuses("verify cut", "cut:1");
    bench.refuses("verify two --per-case", "--against");
    bench.refuses("verify two --against x --save two", "also an input");
}

#[cfg(unix)]
mod against {
    use super::*;

    /// Returns a workbench with `./solution`, built from `tests/programs`, and a dataset `cases`, made by
    /// `generate` with the arguments `recipe`.
    fn contest(problem: &str, recipe: &str) -> Workbench {
        let bench = Workbench::new();
        bench.build_solution(problem);
        bench.output(&format!("generate {recipe} -o cases"));
        bench
    }

    /// Asserts that `verify` saves a small counterexample, on which the solution fails with `mistake` enabled
    /// and passes without it.
    fn assert_shrinks(bench: &Workbench, dataset: &str, mistake: &str, mode: &str) {
        let report = finding(
            bench,
            &format!("{dataset} --against './solution {mistake}' {mode} --save small --shrink-for 1h"),
        );
        let small = bench.read("small");
        assert!(
            report.starts_with("case ") && report.contains("\nshrunk to ") && report.contains(&small),
            "{report}"
        );
        let mut sides = small.lines().find(|line| line.contains(' ')).unwrap().split(' ');
        assert!(sides.all(|side| side.parse::<u32>().unwrap() <= 8), "{mistake}: {small}");
        finding(bench, &format!("small --against './solution {mistake}' {mode} --shrink-for 0s"));
        bench.output(&format!("verify small --against ./solution {mode}"));
    }

    #[test]
    fn a_queen_that_stops_at_any_visited_cell_is_caught_on_a_small_board() {
        let bench = contest("queen", "queen-30 --rows 150 --cols 150 --cases 3");
        bench.output("verify cases --against ./solution");
        assert_shrinks(&bench, "cases", "stops-at-any-visited-cell", "");
    }

    #[test]
    fn each_wrong_turn_in_the_maze_is_caught_on_a_small_board() {
        let bench = contest("maze", "maze-small --cases 700");
        // This dataset is a regression test: with `key-leaks-to-siblings`, it can send the shrinker into an
        // endless loop.
        for mistake in [
            "key-leaks-to-siblings",
            "visited-by-key-count",
            "restarts-at-each-key",
            "no-cycles",
            "doors-use-up-keys",
        ] {
            assert_shrinks(&bench, "cases", mistake, "--per-case");
        }
        bench.output("generate maze-crowded --cases 20 -o crowded");
        for mistake in ["one-key-per-letter", "one-door-per-letter", "one-exit"] {
            assert_shrinks(&bench, "crowded", mistake, "--per-case");
        }
        bench.write("keyless", "3 9\n0..b#..A1\n.#.....#.\n...#...C.\n");
        assert_shrinks(&bench, "keyless", "every-door-has-a-key", "--per-case");
    }

    #[test]
    fn answers_in_16_bits_are_caught_on_a_serpentine() {
        let bench = contest("queen", "queen-serpentine --rows 500 --cols 500");
        let report = finding(&bench, "cases --against './solution answers-in-16-bits' --shrink-for 0s");
        assert!(report.contains("not fully shrunk, at 500x500"), "{report}");
        assert!(bench.read("counterexample.txt") == bench.read("cases"));
    }

    #[test]
    fn a_queen_that_never_stops_times_out() {
        let bench = contest("queen", "queen-split --density 0 --rows 2000 --cols 2000");
        let report = finding(&bench, "cases --against './solution never-stops' --timeout 300ms");
        assert_eq!(report, "the program timed out after 300ms (right answers until then: 0)\n");
    }

    #[test]
    fn a_crash_is_traced_to_its_case_though_the_output_is_lost() {
        let bench = contest("queen", "queen-small --cases 10");
        let program = "'ulimit -c 0; all=$(./solution crashes-without-a-way) && echo $all'";
        let report = finding(&bench, &format!("cases --against {program}"));
        assert!(
            report
                .starts_with("case 6 (queen, 5x17): the answer is -1, but the program crashed with signal 6"),
            "{report}"
        );
        assert_eq!(bench.read("counterexample.txt"), "1\n1 3\nFXS\n");
    }

    #[test]
    fn each_way_to_go_wrong_is_told_apart() {
        let bench = with_two_cases();
        for (program, report) in [
            ("true", "case 1 (queen, 1x3): the answer is 1, but the program printed nothing for it"),
            ("'echo 1 -1 0'", "the program printed 0 after the last answer"),
            ("'echo 1 -1; exit 3'", "the program exited with status 3 (right answers until then: 2)"),
            ("'echo 1 1' --per-case", "the program printed 1 after it"),
            (
                "'read n; [ $n = 1 ] && grep -q X && echo -1 || echo 1'",
                "If it reads only one case, add --per-case",
            ),
            (
                "'sleep 600' --per-case --timeout 50ms",
                "even on a trivial case: the answer is 1, but the program timed out",
            ),
            (r#"'printf "\033[2J"'"#, r"the program printed \u{1b}[2J"),
            (
                "'read n; [ $n = 2 ] && echo 1 4 || { grep -q X && echo -1 || echo 1; }'",
                "look for state left by earlier cases",
            ),
        ] {
            let found = finding(&bench, &format!("two --against {program}"));
            assert!(found.contains(report), "{program}: {found}");
        }
        bench.refuses("verify two --against ./missing", "cannot run the program");
    }

    #[test]
    fn a_program_gets_plain_text_from_an_archive_or_a_pipe() {
        let bench = contest("queen", "queen-small --cases 30");
        bench.output("generate queen-small --cases 30 -o cases.zst");
        let program = "--against 'cmp {} cases && ./solution < {}'";
        bench.output(&format!("verify cases.zst {program}"));
        bench.command(&format!("verify - {program}")).write_stdin(bench.read("cases")).assert().success();
    }

    #[test]
    fn a_program_gets_the_judges_format_however_the_dataset_is_spelt() {
        let bench = Workbench::with("expected", "2\n1 2\nSF\n1 3\nSXF\n");
        for text in
            ["1\n1 2\nSF\n1\n1 3\nSXF\n", "\u{feff}2\r\n1x2\r\nsf\r\n1 3\r\nS#F", "1 2\nSF\n1 3\nSxF\n0 0\n"]
        {
            bench.write("data", text);
            bench.output("verify data --against 'cmp - expected && echo 1 -1'");
        }
        bench.output("verify expected --against '[ {} -ef expected ] && echo 1 -1'");
        bench.write("data", "2\n1 2\nsf\n1 2\n01\n");
        bench.output("verify data --per-case --against 'cat >> inputs; echo 1'");
        assert_eq!(bench.read("inputs"), "1\n1 2\nSF\n1 2\n01\n");
    }

    #[test]
    fn a_program_that_is_not_run_as_it_expects_gets_no_counterexample() {
        let bench = contest("maze", "maze-small --cases 3");
        for (program, hint) in
            [("'sh missing.sh 2>&1; exit 2'", "exited with status 2"), ("./solution", "add --per-case")]
        {
            let report = finding(&bench, &format!("cases --against {program}"));
            assert!(report.contains("nothing is saved") && report.contains(hint), "{report}");
        }
        assert_eq!(bench.files(), ["cases", "solution"]);
    }

    #[test]
    fn doubled_braces_are_braces() {
        with_two_cases().output(
            r#"verify two --against '[ "$(printf %s "{{}}" | wc -c)" -eq 2 ] && read n && echo 1 -1'"#,
        );
    }

    #[test]
    fn each_test_of_a_folder_gets_a_line() {
        let bench = contest("maze", "maze-small");
        for test in 1..=10 {
            bench.output(&format!("generate maze-crowded --no-count --seed {test} -o test"));
            bench.write(&format!("tests/{test}.in"), bench.read("test"));
            bench.write(&format!("tests/{test}.out"), bench.output("solve test"));
        }
        let report = bench.output("verify tests --against ./solution");
        let words: Vec<&str> = report.lines().nth(9).unwrap().split_whitespace().collect();
        assert!(
            words[..2] == ["tests/10.in", "ok"]
                && words[3] == "s"
                && report.ends_with("\n10 of 10 tests are ok\n"),
            "{report}"
        );
        assert!(words[4].parse::<f64>().is_ok() == cfg!(target_os = "linux"), "{report}");

        let report = finding(&bench, "tests --against './solution one-exit'");
        assert!(report.contains("FAILED") && report.ends_with("saved as counterexample.txt\n"), "{report}");
        bench.write("tests/2.out", "99999");
        assert!(finding(&bench, "tests").contains("but tests/2.out:1 says 99999\n"));
        bench.write("tests/3.in", "1 1\n?\n");
        assert!(bench.run("verify tests").refused("").ends_with("\n8 of 10 tests are ok\n"));
    }

    #[test]
    fn an_earlier_counterexample_is_kept() {
        let bench = with_two_cases();
        bench.write("counterexample.txt", "mine");
        assert!(
            finding(&bench, "two --against 'echo 1' --per-case").ends_with("saved as counterexample-2.txt\n")
        );
        assert_eq!(
            [bench.read("counterexample.txt"), bench.read("counterexample-2.txt")],
            ["mine", "1\n1 3\nSXF\n"]
        );
    }
}
