//! Fuzzes the dataset reader and the engines. Any input must produce the same answers and the same error
//! whether it is memory-mapped or streamed, and the `auto` and `textbook` engines must agree on any board.
//!
//! Run it with `cargo fuzz run --sanitizer none dataset`, which does not need a nightly compiler.

#![no_main]

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::LazyLock;

use gridrush::{Dataset, Error};
use gridrush_engines::{AUTO, Board, Limits, Problem, Scratch, TEXTBOOK, Variant};
use tempfile::NamedTempFile;

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

/// The byte offset at which a small memory-mapped file is first split into segments for the workers.
const FIRST_CUT: usize = 16 << 10;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [mode, size, data @ ..] = input else { return };
    match mode % 4 {
        0 => check_board(mode / 4, *size, data),
        1 => check_reader(data, usize::from(*size) + 1),
        // Prepend a long blank line, so that the first segment boundary falls inside the fuzzer's data.
        _ => {
            check_reader(&[&vec![b' '; FIRST_CUT - 1 - usize::from(*size)], &b"\n"[..], data].concat(), 4000)
        }
    }
});

fn check_reader(text: &[u8], chunk: usize) {
    std::fs::write(&*FILE, text).unwrap();
    let chunks = Chunks { text: text.to_vec().into(), chunk };
    assert_eq!(transcript(Dataset::from_path(&*FILE)), transcript(Dataset::from_reader(chunks)));
}

/// Solves `dataset` and returns one line per answer, followed by any error message without the dataset's
/// name.
fn transcript(dataset: Dataset) -> Vec<String> {
    let mut lines = Vec::new();
    let run = dataset.threads(1).for_each(|answer| {
        lines.push(format!("{answer:?}"));
        Ok(())
    });
    match run {
        Ok(_) => {}
        // Do not compare the answers for a corrupt archive, because how much of it is decompressed depends on
        // the read size.
        Err(error) if error.to_string().contains(" archive is ") => lines.clear(),
        Err(Error::Input(error)) => {
            lines.extend(error.to_string().split_once(':').map(|(_, rest)| rest.into()))
        }
        Err(error) => panic!("{error}"),
    }
    lines
}

struct Chunks {
    text: VecDeque<u8>,
    chunk: usize,
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.chunk);
        self.text.read(&mut buffer[..length])
    }
}

/// Builds a valid board from the fuzzer's bytes, and checks that `auto` and `textbook` agree on it. Parsing
/// random bytes would almost never produce a large valid board.
fn check_board(mode: u8, steps: u8, data: &[u8]) {
    let [rows, cols, start, goal, pattern @ ..] = data else { return };
    let (problem, alphabet, ends): (_, &[u8], _) = match mode % 3 {
        0 => (Problem::Queen, b".X", b"SF"),
        1 => (Problem::King, b".X", b"SF"),
        _ => (Problem::Maze, b"..#..#.#..#..#.#..#.abcdefABCDEF", b"01"),
    };
    let mut board = Board::filled(usize::from(*rows) % 140 + 1, usize::from(*cols) % 140 + 2, b'.');
    let cells = board.cells_mut();
    let drawn = pattern.iter().map(|&byte| alphabet[usize::from(byte) % alphabet.len()]).chain([b'.']);
    cells.iter_mut().zip(drawn.cycle()).for_each(|(cell, byte)| *cell = byte);
    let first = usize::from(*start) * cells.len() / 256;
    let second = (first + 1 + usize::from(*goal) * (cells.len() - 1) / 256) % cells.len();
    cells[first] = ends[0];
    cells[second] = ends[1];

    let limits = Limits { steps_percent: u32::from(steps) * u32::from(mode / 2) / 16, ..Limits::DEFAULT };
    let solve = |engine| {
        Scratch::new(Variant { engine, limits, ..Variant::default() })
            .prepare(problem, board.grid())
            .unwrap()
            .solve()
    };
    assert_eq!(solve(AUTO), solve(TEXTBOOK), "{board}");
}
