//! Checks that every accepted formatting variation of a dataset gives the same answers as the canonical file.

use super::{ANSWERS, CLEAN, Workbench, gzip, utf16, zstd};

#[test]
fn each_spelling_gives_the_clean_answers_mapped_read_and_piped() {
    let (queens, mazes) = CLEAN.split_at(CLEAN.find("1 5").unwrap());
    let (first_half, second_half) = CLEAN.as_bytes().split_at(17);
    let texts = [
        ("CRLF", CLEAN.replace('\n', "\r\n")),
        ("CR", CLEAN.replace('\n', "\r")),
        ("mixed line ends", CLEAN.replacen('\n', "\r\n", 4).replace("F\n", "F\r")),
        ("no last newline", CLEAN.trim_end().into()),
        ("blank lines", format!("\n \n{}", CLEAN.replace('\n', "\n\n"))),
        ("spaces and tabs", CLEAN.replace('\n', " \t\n\t ")),
        ("a BOM", format!("\u{feff}{CLEAN}")),
        ("no-break spaces", CLEAN.replace(' ', "\u{a0}").replace('\n', "\u{a0}\n")),
        ("no count", CLEAN[2..].into()),
        ("more counts", format!("0\n{queens}1\n{mazes}")),
        ("cat of files with BOMs", format!("\u{feff}{queens}\u{feff}{mazes}")),
        ("cat after no last newline", format!("{}{mazes}", queens.trim_end())),
        (
            "cat of a count after no last newline",
            format!("{}1\n{}", queens.trim_end(), mazes.replace("1\n3", "13")),
        ),
        ("a title", format!("Boards of 2024, set A\n=====\n\n{CLEAN}")),
        ("a tab between sizes", CLEAN.replace(' ', "\t")),
        ("a comma", CLEAN.replace(' ', ", ")),
        ("a semicolon", CLEAN.replace(' ', ";")),
        ("an x", CLEAN.replace(' ', "x")),
        ("lower case", queens.to_lowercase() + mazes),
        ("# walls", CLEAN.replace('X', "#")),
    ];
    let wrapped = [
        ("UTF-16 LE", utf16(&CLEAN.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16 BE", utf16(CLEAN, u16::to_be_bytes)),
        ("gzip", gzip(CLEAN.as_bytes())),
        ("zstd", zstd(CLEAN.as_bytes())),
        ("gzip members", [gzip(first_half), gzip(second_half)].concat()),
        ("zstd frames", [zstd(first_half), zstd(second_half)].concat()),
        ("UTF-16 in gzip", gzip(&utf16(CLEAN, u16::to_le_bytes))),
    ];
    for (spelling, bytes) in texts.map(|(name, text)| (name, text.into_bytes())).into_iter().chain(wrapped) {
        let bench = Workbench::with("data", &bytes);
        for ran in [bench.run("solve data"), bench.run("solve data --io read"), bench.pipe("solve", &bytes)] {
            assert_eq!((ran.status, ran.out.as_str()), (0, ANSWERS), "{spelling}: {}", ran.err);
            assert_eq!(
                ran.err.contains(":1: skipped the title"),
                spelling == "a title",
                "{spelling}: {}",
                ran.err
            );
        }
    }
}

#[test]
fn several_files_and_standard_input_make_one_dataset() {
    let bench = Workbench::with("a", CLEAN.trim_end());
    bench.write("b.gz", gzip(CLEAN.as_bytes()));
    let table = bench.pipe("solve a - b.gz --format csv --threads 3", b"1 2\nSF").good();
    assert_eq!(table.lines().nth(5), Some("5,queen,1,2,1"));
    assert_eq!(table.lines().last(), Some("9,maze,3,1,2"));
}

#[test]
fn a_count_of_zero_is_a_dataset_without_cases() {
    assert_eq!(Workbench::with("none", "0\n").run("solve none").good(), "");
}
