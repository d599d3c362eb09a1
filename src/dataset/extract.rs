//! Writes a dataset whose cases arrive one at a time, optionally filtering them by their number of moves.
//!
//! The count line (the number of cases) must be written first, but is known only at the end. So the cases are
//! stored in a temporary file, compressed as the output will be, and copied to the output afterwards. Cases
//! are processed in batches called rounds: the calling thread reads the next round while the thread pool
//! solves and compresses the previous one.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::ops::RangeInclusive;
use std::sync::mpsc::{self, SyncSender};

use anyhow::{Context, Result, anyhow};
use gridrush_engines::{Board, Descriptor, Problem, Scratch, Variant};
use rayon::prelude::*;
use zeekstd::SeekTable;

use super::judges_text::write_for_judge;
use super::packing::{CHUNK_BYTES, Packing};

/// The approximate size of a round (one batch of cases), in bytes per pool thread.
const ROUND_BYTES_PER_THREAD: usize = 2 * CHUNK_BYTES as usize;

struct ChosenCase {
    problem: Problem,
    board: Board,
}

/// Collects valid cases in order, and sends them to the writer thread one round (batch) at a time.
pub struct Intake {
    round: Vec<ChosenCase>,
    bytes: usize,
    round_bytes: usize,
    sender: SyncSender<Vec<ChosenCase>>,
}

impl Intake {
    pub fn push(&mut self, problem: Problem, board: Board) -> Result<()> {
        self.bytes += board.grid().area() + size_of::<ChosenCase>();
        self.round.push(ChosenCase { problem, board });
        if self.bytes < self.round_bytes { Ok(()) } else { self.end_round() }
    }

    fn end_round(&mut self) -> Result<()> {
        self.bytes = 0;
        self.sender.send(std::mem::take(&mut self.round)).map_err(|_| anyhow!("the writer has stopped"))
    }
}

/// A dataset under construction. It holds the cases that have passed the filter so far.
pub struct Extract {
    /// If set, a case is kept only if it has a shortest path whose number of moves is in this range. If
    /// `None`, all cases are kept without being solved.
    moves: Option<RangeInclusive<u32>>,
    packing: Packing,
    /// Text that does not yet fill a chunk (the amount of text that is compressed at a time).
    pending: Vec<u8>,
    chunks: File,
    /// The compressed and the uncompressed length of each chunk in `chunks`.
    lengths: Vec<(usize, usize)>,
    last_problem: Option<Problem>,
    pub cases: u64,
}

impl Extract {
    /// `chunks` must be an empty temporary file, in which the compressed chunks will be stored.
    pub fn new(moves: Option<RangeInclusive<u32>>, packing: Packing, chunks: File) -> Self {
        Self {
            moves,
            packing,
            pending: Vec::new(),
            chunks,
            lengths: Vec::new(),
            last_problem: None,
            cases: 0,
        }
    }

    /// Calls `read`, and adds the cases that it pushes into the `Intake`.
    pub fn fill(&mut self, read: impl FnOnce(&mut Intake) -> Result<()>) -> Result<()> {
        let pool = crate::threads::pool()?;
        let (sender, rounds) = mpsc::sync_channel(0);
        let round_bytes = ROUND_BYTES_PER_THREAD * pool.current_num_threads();
        std::thread::scope(|scope| {
            let write = || rounds.into_iter().try_for_each(|round| pool.install(|| self.add(round)));
            let writer =
                std::thread::Builder::new().spawn_scoped(scope, write).context("cannot start a thread")?;
            let mut intake = Intake { round: Vec::new(), bytes: 0, round_bytes, sender };
            let read = read(&mut intake).and_then(|()| intake.end_round());
            drop(intake);
            let written = writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            written.context("cannot write to a temporary file").and(read)
        })
    }

    fn add(&mut self, mut round: Vec<ChosenCase>) -> io::Result<()> {
        if let Some(wanted) = &self.moves {
            let keep_if_wanted = |scratch: &mut Scratch, case: ChosenCase| {
                let moves = scratch.prepare(case.problem, case.board.grid()).ok()?.solve()?;
                wanted.contains(&moves).then_some(case)
            };
            let new_scratch = || Scratch::new(Variant::default());
            round = round.into_par_iter().map_init(new_scratch, keep_if_wanted).flatten_iter().collect();
        }
        self.cases += round.len() as u64;
        self.last_problem = round.last().map(|case| case.problem).or(self.last_problem);
        // End a chunk after the case that fills it, not at the end of a round, so that the output does not
        // depend on the round size.
        let mut full = Vec::new();
        for ChosenCase { problem, board } in round {
            write_for_judge(problem, board.grid(), &mut self.pending)?;
            if self.pending.len() as u64 >= CHUNK_BYTES {
                full.push(std::mem::take(&mut self.pending));
            }
        }
        let packed: io::Result<Vec<_>> = full.into_par_iter().map(|text| self.packing.pack(text)).collect();
        packed?.into_iter().try_for_each(|(bytes, text_length)| {
            self.lengths.push((bytes.len(), text_length));
            self.chunks.write_all(&bytes)
        })
    }

    /// Writes the count line and the cases to `out`. The count line is omitted if there is exactly one case
    /// and the input format of its problem's online judge has none.
    pub fn write(mut self, out: &mut impl Write) -> io::Result<()> {
        let has_count_line =
            self.cases > 1 || self.last_problem.is_none_or(|it| Descriptor::of(it).has_count_line);
        let count_line = if has_count_line { format!("{}\n", self.cases) } else { String::new() };
        let (first, first_length) = self.packing.pack(count_line.into_bytes())?;
        let (last, last_length) = self.packing.pack(self.pending)?;
        out.write_all(&first)?;
        self.chunks.rewind()?;
        io::copy(&mut io::BufReader::with_capacity(1 << 20, self.chunks), out)?;
        out.write_all(&last)?;
        if self.packing == Packing::Zstd {
            let mut table = SeekTable::new();
            let frames = [(first.len(), first_length)]
                .into_iter()
                .chain(self.lengths)
                .chain([(last.len(), last_length)]);
            for (packed, text) in frames {
                table.log_frame(packed as u32, text as u32).map_err(io::Error::other)?;
            }
            io::copy(&mut table.into_serializer(), out)?;
        }
        Ok(())
    }
}
