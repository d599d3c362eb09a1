//! Joins the cases that straddle two jobs of an archive.
//!
//! Frames need not end where cases do, so the workers pass the text after their last header on, in order:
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

/// Hands out the jobs of one archive.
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

/// What each job passes on to the next.
#[derive(Default)]
struct Baton {
    /// The job that may take it.
    holder: u64,
    stream: Stream,
    history: History,
}

impl Relay {
    pub fn new(frames: Frames) -> Self {
        Self { frames, jobs: 0, exchange: Arc::default() }
    }

    /// The next job, or `None` once the rest must be read [as a stream](Self::into_stream).
    pub fn next_job(&mut self) -> Option<RelayedJob> {
        let job =
            RelayedJob { job: self.frames.next_job()?, number: self.jobs, exchange: self.exchange.clone() };
        self.jobs += 1;
        Some(job)
    }

    /// Waits for the jobs to be unpacked, and gives the text that they have left over, with the rest of the file.
    pub fn into_stream(self, memory: Option<usize>) -> io::Result<(Stream, Box<dyn ChunkSource>)> {
        let Baton { mut stream, history, .. } = std::mem::take(&mut *self.exchange.take_baton(self.jobs));
        stream.is_cut_short = self.frames.is_cut_short;
        Ok((stream, self.frames.into_rest(history, memory)?))
    }
}

impl RelayedJob {
    /// Puts whole cases into `buffer`: the one that the jobs before have begun, and all but the last of its own.
    pub fn unpack(self, unpacker: &mut Unpacker, buffer: &mut Vec<u8>) -> Piece {
        let unpacked = unpacker.unpack(&self.job);
        let text = &unpacker.text[..];
        // The text is copied before and after this job has the baton, so that the others do not wait for that.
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

/// A worker that panics never passes the baton on, and the others must not wait for it.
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
