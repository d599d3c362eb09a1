//! Writes a dataset of any size, in parallel and in bounded memory.
//!
//! Cases are cut into chunks by their sizes alone, and each chunk is built and compressed on its own, so
//! the bytes do not depend on the number of threads. The pool builds one round of chunks while the caller's
//! thread writes the round before.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;
use zeekstd::SeekTable;

use gridrush_engines::Board;

use super::packing::{CHUNK_BYTES, Packing};

/// A round ends at this size even if that leaves threads idle, as it does with giant boards.
const ROUND_BYTES: u64 = 256 << 20;

/// A supply of boards that can be made in any order. Cases count from 0.
pub trait CaseSource: Sync {
    /// The rows and columns of a case, found without building it.
    fn sides(&self, case: u64) -> (usize, usize);

    fn board(&self, case: u64) -> Board;
}

/// Writes these cases, under their count if that is wanted. `progress` hears of each further amount of text made.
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
            // A chunk ends with the case that takes it past its size, so its lengths fit into 32 bits.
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

/// About how much text the first `count` cases come to, judged by a sample.
pub fn estimate_bytes(cases: &dyn CaseSource, count: u64) -> u64 {
    let sample = count.min(100_000);
    let bytes: u64 = (0..sample).map(|case| case_bytes(cases.sides(case))).sum();
    (bytes as f64 * count as f64 / sample as f64) as u64
}

/// The size of a case as text, with its header line.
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
