//! `solve` and `merge`, through the command line.

mod archives;
mod faults;
mod limits;
mod output;
mod shards;
mod spellings;
mod streams;
mod variants;

use std::io::Write;

use crate::datasets::seeded;
use crate::workbench::{Ran, Workbench};

/// Four cases, two of each problem, and their answers.
pub const CLEAN: &str = "2\n3 3\nS.X\n.X.\nX.F\n2 3\nSXF\n.X.\n1 5\na.0A1\n3 1\n0\n.\n1\n";
const ANSWERS: &str = "3\n-1\n6\n2\n";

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
