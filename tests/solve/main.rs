//! `solve` and `merge`, through the command line.

#![cfg(feature = "cli")]

mod faults;
mod library;
mod output;
mod shards;
mod spellings;
mod streams;
mod variants;

use std::io::Write;
use std::path::PathBuf;

use assert_cmd::Command;
use tempfile::TempDir;

/// Four cases, two of each problem, and their answers.
const CLEAN: &str = "2\n3 3\nS.X\n.X.\nX.F\n2 3\nSXF\n.X.\n1 5\na.0A1\n3 1\n0\n.\n1\n";
const ANSWERS: &str = "3\n-1\n6\n2\n";

/// A folder to run the binary in.
struct Desk(TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let desk = Self::new();
        desk.write(name, bytes);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The binary with these arguments, which are parted by spaces.
    fn process(&self, arguments: &str) -> std::process::Command {
        let mut process = std::process::Command::new(env!("CARGO_BIN_EXE_gridrush"));
        process.args(arguments.split_whitespace()).current_dir(&self.0);
        process
    }

    fn run(&self, arguments: &str) -> Ran {
        self.pipe(arguments, b"")
    }

    fn pipe(&self, arguments: &str, input: &[u8]) -> Ran {
        Command::from_std(self.process(arguments)).write_stdin(input).output().unwrap().into()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Ran {
    /// The output of a run that must have gone well.
    #[track_caller]
    fn good(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    /// The output of a run that must have failed with this in its message.
    #[track_caller]
    fn refused(self, message: &str) -> String {
        assert!(
            self.status == 2 && self.err.contains(message),
            "status {}, no {message:?} in {}",
            self.status,
            self.err
        );
        self.out
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes_of).collect()
}

/// A proptest set-up that gives the same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1194);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
