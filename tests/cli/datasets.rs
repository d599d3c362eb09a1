//! Generates random datasets for property tests: in all accepted formatting variations, and with corruption.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// A proptest set-up that gives the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1194);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// Generates the rows of a valid case.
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

/// Generates one dataset in two forms: in the canonical format, and with a random mix of the accepted
/// variations (padding, line endings, header separators and so on).
pub fn dataset() -> impl Strategy<Value = (String, String)> {
    let padding = || select(vec!["", "", "", "", " ", "\t", "\u{a0}", "  \u{feff}"]);
    let line_end = select(vec!["\n", "\n", "\r\n", "\r", "\n\n", "\r\n \r\n"]);
    let styles = vec((padding(), padding(), line_end), 1..4);
    let cases = vec((case(), select(vec![" ", "\t", ",", " ; ", "x", " x "]), 0..5usize, styles), 1..8);
    (cases, select(vec!["", "", "My boards\n"]), any::<bool>()).prop_map(|(cases, title, last_newline)| {
        let mut clean = String::new();
        let mut spelt = String::from(title);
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
