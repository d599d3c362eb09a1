//! Writes a dataset of any size, in parallel and in bounded memory.
//!
//! Cases are grouped into chunks based only on their sizes, and each chunk is built and compressed
//! independently, so the output does not depend on the number of threads. Chunks are processed in batches
//! called rounds: the thread pool builds one round while the calling thread writes the previous one.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;
use zeekstd::SeekTable;

use gridrush_engines::Board;

use super::packing::{CHUNK_BYTES, Packing};

/// No more chunks are added to a round (one batch of chunks) once its text has this many bytes. This bounds
/// memory use, but can leave threads idle when the boards are giant.
const ROUND_BYTES: u64 = 256 << 20;

/// A source of boards that can be built in any order. Case indices start at 0.
pub trait CaseSource: Sync {
    /// Returns the number of rows and columns of a case without building its board.
    fn sides(&self, case: u64) -> (usize, usize);

    fn board(&self, case: u64) -> Board;
}

/// Writes the cases in the range `wanted`, preceded by a line with their count if `has_count_line` is set.
/// After each round of chunks, `progress` is called with the number of uncompressed bytes that the round has
/// added.
pub fn write(
    cases: &dyn CaseSource,
    wanted: Range<u64>,
    has_count_line: bool,
    packing: Packing,
    out: &mut dyn Write,
    progress: &mut dyn FnMut(u64),
) -> io::Result<()> {
    let count_line = if has_count_line { format!("{}\n", wanted.end - wanted.start) } else { String::new() };
    let mut ready = vec![packing.pack(count_line.into_bytes())?];
    let pool = crate::threads::pool()?;
    let mut built = wanted.start;
    let mut table = (packing == Packing::Zstd).then(SeekTable::new);
    while !ready.is_empty() {
        if let Some(table) = &mut table {
            // The casts are safe: a chunk exceeds `CHUNK_BYTES` by at most one case, so its lengths fit in 32
            // bits.
            let mut frames = ready.iter().map(|(bytes, text)| (bytes.len() as u32, *text as u32));
            frames.try_for_each(|(packed, text)| table.log_frame(packed, text)).map_err(io::Error::other)?;
        }
        let round = plan_round(cases, built..wanted.end, pool.current_num_threads());
        let mut next = Ok(Vec::new());
        pool.in_place_scope(|scope| {
            scope.spawn(|_| next = round.par_iter().map(|chunk| packing.pack(chunk.text(cases))).collect());
            ready.iter().try_for_each(|(bytes, _)| out.write_all(bytes))
        })?;
        progress(round.iter().map(|chunk| chunk.bytes).sum());
        built = round.last().map_or(built, |chunk| chunk.cases.end);
        ready = next?;
    }
    if let Some(table) = table {
        io::copy(&mut table.into_serializer(), out)?;
    }
    out.flush()
}

/// Estimates the total text size of the first `count` cases from the first 100,000 of them.
pub fn estimate_bytes(cases: &dyn CaseSource, count: u64) -> u64 {
    let sample = count.min(100_000);
    let bytes: u64 = (0..sample).map(|case| case_bytes(cases.sides(case))).sum();
    (bytes as f64 * count as f64 / sample as f64) as u64
}

/// The size of a case as text, including its `rows cols` line.
pub fn case_bytes((rows, cols): (usize, usize)) -> u64 {
    let digits = |side: usize| u64::from(side.ilog10()) + 1;
    digits(rows) + digits(cols) + 2 + rows as u64 * (cols as u64 + 1)
}

struct Chunk {
    cases: Range<u64>,
    bytes: u64,
}

impl Chunk {
    fn first_of(cases: &dyn CaseSource, left: Range<u64>) -> Self {
        let mut end = left.start;
        let mut bytes = 0;
        while end < left.end && bytes < CHUNK_BYTES {
            bytes += case_bytes(cases.sides(end));
            end += 1;
        }
        Self { cases: left.start..end, bytes }
    }

    fn text(&self, cases: &dyn CaseSource) -> Vec<u8> {
        let mut text = Vec::with_capacity(self.bytes as usize);
        self.cases.clone().for_each(|case| cases.board(case).write_case(&mut text));
        text
    }
}

fn plan_round(cases: &dyn CaseSource, mut left: Range<u64>, threads: usize) -> Vec<Chunk> {
    let mut round = Vec::new();
    let mut bytes = 0;
    while !left.is_empty() && round.len() < 4 * threads && bytes < ROUND_BYTES {
        let chunk = Chunk::first_of(cases, left.clone());
        left.start = chunk.cases.end;
        bytes += chunk.bytes;
        round.push(chunk);
    }
    round
}
