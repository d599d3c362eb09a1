//! Every way to write a dataset gives the clean file's answers.

use gridrush::internals::{Delivery, transcript};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{ANSWERS, CLEAN, Desk, gzip, seeded, utf16, zstd};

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
        let desk = Desk::with("data", &bytes);
        for ran in [desk.run("solve data"), desk.run("solve data --io read"), desk.pipe("solve", &bytes)] {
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
    let desk = Desk::with("a", CLEAN.trim_end());
    desk.write("b.gz", gzip(CLEAN.as_bytes()));
    let table = desk.pipe("solve a - b.gz --format csv --threads 3", b"1 2\nSF").good();
    assert_eq!(table.lines().nth(5), Some("5,queen,1,2,1"));
    assert_eq!(table.lines().last(), Some("9,maze,3,1,2"));
}

#[test]
fn a_count_of_zero_is_a_dataset_without_cases() {
    assert_eq!(Desk::with("none", "0\n").run("solve none").good(), "");
}

/// A valid case, as its rows.
fn case() -> impl Strategy<Value = Vec<String>> {
    let kinds = select(vec![("....XX#x", "SF"), (".....x", "fs"), ("....##abAB1", "0"), ("1", "0")]);
    (kinds, 1..6usize, 2..70usize, any::<bool>()).prop_flat_map(|((cells, marks), short, long, tall)| {
        let (rows, cols) = if tall { (long, short) } else { (short, long) };
        let cells = vec(select(cells.as_bytes()), rows * cols - marks.len());
        let cells = cells.prop_map(move |cells| [marks.as_bytes(), &cells].concat()).prop_shuffle();
        cells.prop_map(move |cells| {
            cells.chunks(cols).map(|row| String::from_utf8_lossy(row).into()).collect()
        })
    })
}

/// A dataset written cleanly, and in a mix of all spellings.
pub fn dataset() -> impl Strategy<Value = (String, String)> {
    let padding = || select(vec!["", "", "", "", " ", "\t", "\u{a0}", "  \u{feff}"]);
    let line_end = select(vec!["\n", "\n", "\r\n", "\r", "\n\n", "\r\n \r\n"]);
    let styles = vec((padding(), padding(), line_end), 1..4);
    let cases = vec((case(), select(vec![" ", "\t", ",", " ; ", "x", " x "]), 0..5usize, styles), 1..8);
    (cases, select(vec!["", "", "My boards\n"]), any::<bool>()).prop_map(|(cases, title, last_newline)| {
        let (mut clean, mut spelt) = (String::new(), String::from(title));
        let mut owed = 0;
        for (index, (rows, between, count, styles)) in cases.iter().enumerate() {
            let header = |between| format!("{}{between}{}", rows.len(), rows[0].len());
            clean += &format!("{}\n{}\n", header(" "), rows.join("\n"));
            let count = Some(*count).filter(|count| owed == 0 && (1..=cases.len() - index).contains(count));
            owed = count.unwrap_or(owed).saturating_sub(1);
            let lines =
                count.map(|count| count.to_string()).into_iter().chain([header(between)]).chain(rows.clone());
            spelt.extend(
                lines
                    .zip(styles.iter().cycle())
                    .map(|(line, (before, after, end))| format!("{before}{line}{after}{end}")),
            );
        }
        (clean, if last_newline { spelt } else { spelt.trim_end().into() })
    })
}

/// A dataset with a few bytes changed, added or taken out.
pub fn damaged_dataset() -> impl Strategy<Value = Vec<u8>> {
    let edits =
        vec((any::<prop::sample::Index>(), 0..3usize, vec(select(&b"\n\r .X0123S?\0"[..]), 0..3)), 0..4);
    (dataset(), any::<bool>(), edits).prop_map(|((clean, spelt), use_clean, edits)| {
        let mut bytes = if use_clean { clean } else { spelt }.into_bytes();
        for (at, removed, added) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + removed), added);
        }
        bytes
    })
}

/// Cuts the text into chunks of these sizes, over and over. A size of zero is a silence.
fn chunks(mut text: &[u8], sizes: &[usize]) -> Delivery<'static> {
    let sizes = sizes.iter().chain(&[1]).cycle();
    Delivery::Chunks(
        sizes
            .map_while(|&size| {
                (!text.is_empty()).then(|| text.split_off(..size.min(text.len())).unwrap().to_vec())
            })
            .collect(),
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_mix_of_spellings_cut_anywhere_gives_the_clean_answers(
        (clean, spelt) in dataset(), sizes in vec(prop_oneof![0..3usize, 0..200usize], 0..6), range in 1..300usize, threads in 1..4usize,
    ) {
        let expected = transcript(Delivery::Chunks(vec![clean.into()]), "textbook", 1);
        prop_assert!(!expected.contains("dataset"), "{expected}");
        let desk = Desk::with("data", &spelt);
        prop_assert_eq!(&transcript(Delivery::Mapped(&desk.path("data"), range), "auto", threads), &expected);
        prop_assert_eq!(&transcript(chunks(spelt.as_bytes(), &sizes), "auto", threads), &expected);
    }

    #[test]
    fn damage_gives_the_same_errors_however_the_text_is_cut(
        bytes in damaged_dataset(), sizes in vec(1..200usize, 0..6), range in 1..300usize, threads in 1..4usize,
    ) {
        let desk = Desk::with("data", &bytes);
        let whole = transcript(Delivery::Mapped(&desk.path("data"), 1 << 20), "textbook", 1);
        prop_assert_eq!(&transcript(Delivery::Mapped(&desk.path("data"), range), "auto", threads), &whole);
        prop_assert_eq!(&transcript(chunks(&bytes, &sizes), "auto", threads), &whole);
    }
}
