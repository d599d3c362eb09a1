//! Tests the king problem in every subcommand that takes `--problem`.

use crate::workbench::Workbench;

#[test]
fn a_board_gets_king_moves_only_when_they_are_chosen() {
    let bench = Workbench::with("boards", "1 5\nS...F\n2 3\nSXF\nX.X\n1 3\nSXF\n");
    assert_eq!(bench.output("solve boards"), "1\n2\n-1\n");
    for engine in ["auto", "textbook", "textbook --layout nested"] {
        assert_eq!(bench.output(&format!("solve boards --problem king --engine {engine}")), "4\n2\n-1\n");
    }
    let line = r#""problem":"king","rows":2,"cols":3,"moves":2,"path":[[0,0],[1,1],[0,2]]"#;
    assert!(bench.output("solve boards --problem king --paths").contains(line));
    assert!(
        bench.run("solve boards --problem king --engine blocks").err.contains("does not solve king cases")
    );
    assert!(bench.pipe("solve --problem king", b"1 2\n01\n").err.contains("a king board holds"));
}

#[test]
fn verify_show_and_scenarios_take_king_moves() {
    let bench = Workbench::with("board", "2 7\nSX...XF\nX.XXX.X\n");
    assert!(bench.output("show board --problem king").contains(" S X > > \\ X F\n X / X X X / X\n"));
    bench.write("answers", "6\n");
    assert_eq!(bench.run("verify board --problem king --answers answers").status, 0);
    assert_eq!(bench.run("verify board --answers answers").status, 1);
    bench.write("m.map", "height 2\nwidth 4\nmap\n....\n....\n");
    bench.write("m.scen", "version 1\n0 m.map 4 2 0 0 3 1 3.4\n");
    assert_eq!(bench.output("solve m.scen --problem king"), "3\n");
    assert_eq!(bench.run("verify m.scen --problem king").status, 0);
}
