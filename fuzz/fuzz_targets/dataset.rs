//! Any bytes must give the same answers and the same errors mapped as streamed, and from `auto` as from
//! `textbook`. Run it with `cargo fuzz run --sanitizer none dataset`, which needs no nightly compiler.

#![no_main]

use std::sync::LazyLock;

use gridrush::internals::{Delivery, transcript};
use tempfile::NamedTempFile;

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [mode, size, data @ ..] = input else { return };
    let text = if mode % 4 == 0 { board(*mode, data) } else { data.to_vec() };
    let size = usize::from(*size) + 1;
    std::fs::write(&*FILE, &text).unwrap();
    let mapped = transcript(Delivery::Mapped(FILE.path(), size), "auto", 1);

    // Archives and UTF-16 are unpacked before the place where chunks come in.
    let other = if matches!(
        text[..],
        [0x1f | 0x28 | 0x50..=0x5f | 0xfe | 0xff, 0x8b | 0xb5 | 0x2a | 0xfe | 0xff, ..]
    ) {
        Delivery::Mapped(FILE.path(), 0)
    } else {
        Delivery::Chunks(text.chunks(size).map(<[u8]>::to_vec).collect())
    };
    assert_eq!(mapped, transcript(other, "textbook", 1));
});

/// A valid case, since random bytes would hardly ever reach an engine with a large one.
fn board(mode: u8, data: &[u8]) -> Vec<u8> {
    let [rows, cols, start, goal, pattern @ ..] = data else { return Vec::new() };
    let (rows, cols) = (usize::from(*rows) % 140 + 1, usize::from(*cols) % 140 + 2);
    let (alphabet, ends): (&[u8], _) = match mode / 4 % 2 {
        0 => (b".X", b"SF"),
        _ => (b"..#..#.#..#..#.#..#.abcdefABCDEF", b"01"),
    };
    let drawn = pattern.iter().map(|&byte| alphabet[usize::from(byte) % alphabet.len()]).chain([b'.']);
    let mut cells: Vec<u8> = drawn.cycle().take(rows * cols).collect();
    let first = usize::from(*start) * cells.len() / 256;
    let second = (first + 1 + usize::from(*goal) * (cells.len() - 1) / 256) % cells.len();
    (cells[first], cells[second]) = (ends[0], ends[1]);
    let mut text = format!("{rows} {cols}\n").into_bytes();
    cells.chunks(cols).for_each(|row| text.extend(row.iter().chain(b"\n")));
    text
}
