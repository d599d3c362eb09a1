//! Folders of datasets.

use super::{ANSWERS, CLEAN, Workbench, gzip, zstd};

/// Returns a one-row maze whose answer is `steps`.
fn corridor(steps: usize) -> String {
    format!("1 {}\n0{}1\n", steps + 1, ".".repeat(steps - 1))
}

#[test]
fn files_come_in_natural_order_without_hidden_files_and_answers() {
    let bench = Workbench::new();
    for (steps, name) in (1..).zip(["2.in", "10.in", "b/9", "b/11", "c.txt"]) {
        bench.write(&format!("tests/{name}"), corridor(steps));
    }
    for name in [".hidden", ".git/config", "2.out", "10.ANS", "c.answers", "c.out.gz", "README.md"] {
        bench.write(&format!("tests/{name}"), "no dataset");
    }
    let ran = bench.run("solve tests tests/2.in");
    assert!(ran.err.lines().count() == 1 && ran.err.contains("README.md"), "{}", ran.err);
    assert_eq!(ran.good(), "1\n2\n3\n4\n5\n1\n");
    bench.refuses("solve tests/.git/../b/none", "cannot read");
    bench.write("empty/1.out", "1");
    bench.refuses("solve empty", "cannot read empty: this folder holds no dataset");
}

#[test]
fn many_small_files_keep_their_order_their_counts_and_their_errors() {
    let bench = Workbench::new();
    (0..1200).for_each(|file| bench.write(&format!("tests/{file}.in"), corridor(1 + file % 50)));
    let answers: String = (0..1200).map(|file| format!("{}\n", 1 + file % 50)).collect();
    assert_eq!(bench.output("solve tests --threads 4"), answers);
    bench.refuses("solve tests -o tests/700.in", "also an input");
    bench.write("tests/1200.in", "2\n1 2\nSF\n");
    assert_eq!(
        bench.run("solve tests --threads 4").refused("1200.in:1:1: case 1202: fewer cases"),
        answers + "1\n"
    );
}

#[test]
fn a_small_archive_may_hold_much_text_or_be_damaged() {
    let bench = Workbench::with("tests/1.gz", gzip(CLEAN.as_bytes()));
    bench.write("tests/2", zstd(CLEAN.repeat(45_000).as_bytes()));
    bench.write("tests/3", CLEAN);
    let table = bench.output("solve tests --threads 3 --format csv --with file");
    assert!(
        table.lines().count() == 180_009
            && table.contains("\n180004,maze,3,1,2,")
            && table.contains("2\",180000\n180005,")
    );
    bench.write("tests/2", &gzip(CLEAN.as_bytes())[..20]);
    assert_eq!(bench.run("solve tests --threads 3").refused("archive is cut off"), ANSWERS);
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    let bench = Workbench::with("elsewhere/1.in", corridor(3));
    assert_eq!(
        bench
            .shell(r#"mkdir tests; ln -s ../elsewhere tests/in; ln -s gone tests/.#lock; "$0" solve tests"#)
            .good(),
        "3\n"
    );
    bench
        .shell(r#"ln -s . tests/loop; "$0" solve tests"#)
        .refused("tests/loop: it is a link to a folder that holds it");
}
