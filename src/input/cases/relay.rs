//! Reassembles cases that span two decompression jobs. A job is a group of consecutive frames of a compressed
//! file, which one worker decompresses.
//!
//! A frame may end in the middle of a case. Each worker therefore passes the text from its last header (the
//! `rows cols` line that starts a case) onwards to the worker that has the next job:
//!
//! ```text
//!   frames     │ job 0          │ job 1            │ job 2
//!   text       │ case case  ca··│··se case case  c·│··ase case
//!   segments   │ 0         │ 1                   │ 2
//! ```

use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::stream::{Piece, Stream};
use crate::input::bytes::{ChunkSource, FrameJob, Frames, History, ReadEvent, Unpacker};
use crate::input::line::last_header;

/// Hands out the decompression jobs of one compressed file, numbered in file order.
pub struct Relay {
    frames: Frames,
    jobs: u64,
    exchange: Arc<Exchange>,
}

pub struct RelayedJob {
    pub job: FrameJob,
    number: u64,
    exchange: Arc<Exchange>,
}

#[derive(Default)]
struct Exchange {
    baton: Mutex<Baton>,
    passed: Condvar,
}

/// The state that each job passes to the next job: the leftover text, and the `History` of the frames read so
/// far.
#[derive(Default)]
struct Baton {
    /// The number of the job whose turn it is to use this state.
    holder: u64,
    stream: Stream,
    history: History,
}

impl Relay {
    pub fn new(frames: Frames) -> Self {
        Self { frames, jobs: 0, exchange: Arc::default() }
    }

    /// Returns the next job, or `None` when the rest of the file must be read
    /// [as a stream](Self::into_stream).
    pub fn next_job(&mut self) -> Option<RelayedJob> {
        let job =
            RelayedJob { job: self.frames.next_job()?, number: self.jobs, exchange: self.exchange.clone() };
        self.jobs += 1;
        Some(job)
    }

    /// Waits until all jobs have been decompressed. Returns a `Stream` that holds their leftover text, and a
    /// source for the rest of the file.
    pub fn into_stream(self, memory: Option<usize>) -> io::Result<(Stream, Box<dyn ChunkSource>)> {
        let Baton { mut stream, history, .. } = std::mem::take(&mut *self.exchange.take_baton(self.jobs));
        stream.is_cut_short = self.frames.is_cut_short;
        Ok((stream, self.frames.into_rest(history, memory)?))
    }
}

impl RelayedJob {
    /// Decompresses the job and fills `buffer` with whole cases: the case that earlier jobs left unfinished,
    /// followed by this job's cases except the last. The last case is left for the next job.
    pub fn unpack(self, unpacker: &mut Unpacker, buffer: &mut Vec<u8>) -> Piece {
        let unpacked = unpacker.unpack(&self.job);
        let text = &unpacker.text[..];
        // Do the copying outside the `Baton` lock, partly before taking it and partly after releasing it, so
        // that other jobs do not wait for the copies.
        let cut = last_header(text, 0).filter(|&header| header > 0);
        buffer.clear();
        buffer.extend_from_slice(&text[cut.unwrap_or(text.len())..]);

        let mut baton = self.exchange.take_baton(self.number);
        let damage = unpacked.and_then(|()| unpacker.record(&self.job, &mut baton.history)).err();
        let exchanged =
            cut.filter(|_| damage.is_none()).and_then(|cut| Some((baton.stream.exchange(buffer)?, cut)));
        let (piece, left) = match exchanged {
            Some((piece, cut)) => (Some(piece), &text[..cut]),
            None => {
                buffer.clear();
                (baton.stream.add(text, damage.map_or(ReadEvent::Bytes, ReadEvent::Failure), buffer), &[][..])
            }
        };
        baton.holder += 1;
        drop(baton);
        self.exchange.passed.notify_all();

        buffer.extend_from_slice(left);
        piece.unwrap_or(Piece::EMPTY)
    }
}

/// Unblocks the later jobs if this job's worker panics. They would otherwise wait forever for this job to
/// pass on the `Baton`.
impl Drop for RelayedJob {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.exchange.baton.lock().unwrap_or_else(PoisonError::into_inner).holder = u64::MAX / 2;
            self.exchange.passed.notify_all();
        }
    }
}

impl Exchange {
    fn take_baton(&self, job: u64) -> MutexGuard<'_, Baton> {
        let baton = self.baton.lock().unwrap_or_else(PoisonError::into_inner);
        self.passed.wait_while(baton, |baton| baton.holder < job).unwrap_or_else(PoisonError::into_inner)
    }
}
