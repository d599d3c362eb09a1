//! `solve` and `merge`, through the command line.

mod archives;
mod batched;
mod checksums;
mod endings;
mod faults;
mod fields;
mod folders;
mod limits;
mod memory;
mod other_formats;
mod output;
mod resume;
mod scenarios;
mod shards;
mod slurm;
mod spellings;
mod streams;
mod summary;
mod variants;

use crate::datasets::seeded;
use crate::packing::{gzip, utf16, zstd};
use crate::workbench::{Ran, Workbench};

/// A dataset of two queen boards and two mazes. `ANSWERS` holds their answers.
pub const CLEAN: &str = "2\n3 3\nS.X\n.X.\nX.F\n2 3\nSXF\n.X.\n1 5\na.0A1\n3 1\n0\n.\n1\n";
const ANSWERS: &str = "3\n-1\n6\n2\n";

/// Builds a seekable zstd archive: one frame for every `frame` bytes of input, followed by the seek table.
fn seekable(bytes: &[u8], frame: usize) -> Vec<u8> {
    let mut archive = Vec::new();
    let mut table = zeekstd::SeekTable::new();
    for text in bytes.chunks(frame) {
        let packed = zstd(text);
        table.log_frame(packed.len() as u32, text.len() as u32).unwrap();
        archive.extend(packed);
    }
    std::io::copy(&mut table.into_serializer(), &mut archive).unwrap();
    archive
}
