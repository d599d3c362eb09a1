//! Checks that malformed files are rejected with the error's location and cause.

use super::{ANSWERS, CLEAN, Workbench, gzip, zstd};

/// Pairs of a malformed case and the start of its expected error message. Each case is placed after a valid
/// case that occupies lines 1 and 2.
const FAULTS: &[(&str, &str)] = &[
    ("2 3\nS.\n..F\n", "4:3: case 2: row 1 is too short: it has 2 cells, and the header says 3"),
    ("2 3\nS..\n...F\n", "5:4: case 2: row 2 is too long"),
    ("3 3\nS..\n..\n...F\n", "5:3: case 2: row 2 is too short"),
    ("1 3\n0.11\n", "4:4: case 2: row 1 is too long"),
    ("2 3\nS.\n..\n.F\n", "3:1: case 2: rows and columns are swapped"),
    ("3 3\nS..\n..F\n", "3:1: case 2: too few rows: the header says 3, and the case ends after 2"),
    ("3 3\nS..\n..F\n1\n", "3:1: case 2: too few rows"),
    ("1 3\nS.F\n\n...\n", "6:1: case 2: too many rows: the header says 1"),
    ("1 2\n0.\n01\n", "5:1: case 2: too many rows"),
    ("2 3\nS..\n .?F\n", "5:3: case 2: stray character `?`: a queen board holds"),
    ("1 3\nSéF\n", "4:2: case 2: stray character `é`"),
    ("1 2\nS F\n", "4:2: case 2: stray character (a space)"),
    ("1 3\nS\x1bF\n", "4:2: case 2: stray character `\\u{1b}`"),
    ("2 3\nS?.\n.F\n", "4:2: case 2: stray character `?`"),
    ("1 4\n0XX1\n", "4:2: case 2: stray character `X`: a maze holds"),
    ("1 3\n0g1\n", "4:2: case 2: `g` is a key beyond `f`"),
    ("1 3\n0G1\n", "4:2: case 2: `G` is a door beyond `F`"),
    ("1 3\n.XF\n", "3:1: case 2: no start `S`"),
    ("1 3\nS..\n", "3:1: case 2: no finish `F`"),
    ("1 3\n.#1\n", "3:1: case 2: no start `0`"),
    ("2 2\nSF\n.s\n", "5:2: case 2: a second start `S`"),
    ("1 3\n010\n", "4:3: case 2: a second start `0`"),
    ("0 3\n", "3:1: case 2: a size is zero"),
    (
        "16384 16385\nSF\n",
        "3:1: case 2: the size is too large: the limit for a queen case is 268435456 cells",
    ),
    ("4097 4096\n01\n", "3:1: case 2: the size is too large: the limit for a maze case is 16777216 cells"),
    ("99999999999999999999999 99999999999999999999\n", "3:1: case 2: the size is too large"),
    ("-1 3\nS.F\n", "3:1: case 2: expected a header"),
    ("1 3 5\nS.F\n", "3:1: case 2: too many numbers: a header has two numbers"),
    ("0 0\n", "3:1: case 2: a size is zero"),
    ("2 3\nS.F\n```\n", "3:1: case 2: too few rows"),
    ("1 3\nS\0F\n", "4:2: case 2: this looks like a binary file"),
];

#[test]
fn each_fault_is_located_and_the_answers_before_it_are_written() {
    for (broken, message) in FAULTS {
        let text = format!("1 2\nSF\n{broken}1 3\n0.1\n");
        let bench = Workbench::with("in.txt", &text);
        for options in ["", "--io read --engine textbook"] {
            assert_eq!(
                bench.run(&format!("solve in.txt {options}")).refused(&format!("in.txt:{message}")),
                "1\n"
            );
        }
        let kept_going = bench.pipe("solve --keep-going", text.as_bytes());
        assert_eq!(kept_going.refused(&format!("<stdin>:{message}")), "1\nerror\n2\n", "{broken:?}");
    }
}

#[test]
fn the_offending_line_is_shown_cut_short_and_escaped() {
    let row = format!("S{}\x07{}F", ".".repeat(500), "X".repeat(500));
    let ran = Workbench::with("in", format!("1 1003\n{row}\n")).run("solve in");
    let shown = format!("    …{}\\u{{7}}{}…\n    {}^\n", ".".repeat(36), "X".repeat(35), " ".repeat(37));
    assert!(ran.err.starts_with("error: in:2:502: case 1: ") && ran.err.ends_with(&shown), "{}", ran.err);
}

#[test]
fn a_count_that_is_not_kept_means_a_cut_off_file() {
    let bench = Workbench::with("short", "3\n1 2\nSF\n1 2\nFS\n");
    let message = "short:1:1: case 3: fewer cases than counted: this line promises 3, and 2 follow";
    assert_eq!(bench.run("solve short").refused(message), "1\n1\n");
    bench.write("short", bench.read("short") + CLEAN);
    assert_eq!(bench.run("solve short").refused(message), "1\n1\n");
    assert_eq!(bench.run("solve short --keep-going").refused(message), format!("1\n1\n{ANSWERS}"));
}

#[test]
fn files_that_are_no_dataset_say_what_they_are() {
    let files: [(&[u8], &str); 10] = [
        (b"", "data:1:1: the file is empty"),
        (b" \n\n", "data:1:1: the file is empty"),
        (b"0 0\n", "data:1:1: case 1: a size is zero"),
        (b"1 4 9\n@aA^\n", "data:1:1: case 1: too many numbers"),
        (b"2,3,1", "data:1:1: case 1: too many numbers"),
        (b"Dear reader,\n", "data:1:1: no case found"),
        (b"\x7fELF\x02\x01\x01\0\0\0", "data:1:1: case 1: this looks like a binary file"),
        (b"1\0 \x002\0\n\0S\0F\0", "UTF-16 needs its BOM"),
        (b"S.F\n1 2\nSF\n", "data:1:1: case 1: a row with no header above it"),
        (b"1 by 3\nS.F\n1 2\nSF\n", "data:1:1: case 1: expected a header"),
    ];
    for (bytes, message) in files {
        assert_eq!(Workbench::with("data", bytes).run("solve data").refused(message), "");
    }
    let bench = Workbench::with("good", CLEAN);
    assert_eq!(bench.run("solve good absent").refused("cannot read absent"), "");
}

#[test]
fn a_cut_off_or_damaged_archive_is_no_shorter_dataset() {
    let text = "1 2\nSF\n".repeat(100_000);
    for (format, packed) in [("gzip", gzip(text.as_bytes())), ("zstd", zstd(text.as_bytes()))] {
        let answers = Workbench::with("data", &packed[..packed.len() - 5]).run("solve data");
        assert!(answers.refused(&format!("the {format} archive is cut off")).lines().all(|line| line == "1"));
        Workbench::with("data", [&packed[..], b"trailing rubbish"].concat())
            .run("solve data")
            .refused("archive is damaged");
    }
}

#[test]
fn the_first_fault_in_the_file_is_reported_for_any_number_of_threads() {
    let good = "2 2\nS.\n.F\n".repeat(9000);
    let bench = Workbench::with("data", format!("{good}1 2\nS?\n{}", format!("{good}1 1\n!\n").repeat(5)));
    for threads in [1, 2, 7] {
        let ran = bench.run(&format!("solve data --threads {threads}"));
        assert_eq!(ran.err.matches("error").count(), 1);
        assert_eq!(ran.refused("data:27002:2: case 9001: stray"), "1\n".repeat(9000));
    }
}

#[test]
fn a_forced_problem_refuses_the_other() {
    let bench = Workbench::with("data", CLEAN);
    assert_eq!(
        bench.run("solve data --problem queen").refused("10:1: case 3: stray character `a`"),
        "3\n-1\n"
    );
    assert_eq!(bench.run("solve data --problem maze").refused("3:1: case 1: stray character `S`"), "");
}

#[test]
fn a_broken_case_has_a_line_in_every_format() {
    let bench = Workbench::with("data", "1 2\nS\"\n1 2\nSF\n");
    let table = bench.run("solve data --keep-going --format csv --paths").refused("stray");
    assert_eq!(table, "case,problem,rows,cols,moves,path\n1,,,,error,\n2,queen,1,2,1,\"[[0,0],[0,1]]\"\n");
    let lines = bench.run("solve data --keep-going --format jsonl").refused("stray");
    let first: serde_json::Value = serde_json::from_str(lines.lines().next().unwrap()).unwrap();
    assert!(
        first["case"] == 1 && first["moves"].is_null() && first["error"].as_str().unwrap().contains("`\"`")
    );
}

#[test]
fn other_archives_are_named_with_the_pipe_that_reads_them_and_nothing_of_them_is_solved() {
    let tar = [&[0; 257][..], b"ustar  \0", &[0; 247], b"\n1 2\nSF\n"].concat();
    let files: [(&[u8], &str); 5] = [
        (
            b"\xfd7zXZ\0\0\x04",
            "xz archives are not read; unpack it, or use a pipe: xz -dc FILE | gridrush solve",
        ),
        (b"BZh91AY&SY\n1 2\nSF\n", "bzip2 -dc FILE"),
        (b"PK\x03\x04\n\0\n1 2\nSF\n", "unzip -p FILE"),
        (&tar, "tar -xOf FILE"),
        (&gzip(&tar), "tar -xOf FILE"),
    ];
    for (bytes, message) in files {
        let bench = Workbench::with("data", bytes);
        bench.refuses("solve data data --keep-going", message);
        assert_eq!(bench.pipe("solve --keep-going", bytes).refused(message), "");
    }
}
