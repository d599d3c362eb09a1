//! Reads a pipe, or a compressed file without independent [frames](super::frames), on a background thread.
//! This lets decompression run in parallel with solving, and lets a timeout detect that a pipe has paused.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use super::chunks::{CHUNK, ChunkSource, ReadEvent};
use super::unwrapped::Unwrapped;
use super::wrapping::Bytes;
use crate::input::errors::Cause;

const CHUNKS_AHEAD: usize = 8;

/// If no data arrives for this long, the process that writes to the pipe is assumed to be waiting for
/// answers.
const SILENCE: Duration = Duration::from_millis(50);

enum Message {
    Chunk { buffer: Vec<u8>, filled: usize },
    Last(ReadEvent),
}

pub struct ReaderThread {
    messages: Receiver<Message>,
    empties: SyncSender<Vec<u8>>,
    consumed: Arc<AtomicU64>,
}

impl ReaderThread {
    /// Starts the background thread, which calls `unwrap` to decode `bytes` and then reads the resulting
    /// text. The thread exits at the end of the input or on an error. If the `ReaderThread` is dropped, the
    /// thread exits when its current read returns.
    pub fn start(
        bytes: Bytes,
        unwrap: impl FnOnce(Bytes) -> Result<Unwrapped, Cause> + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, messages) = mpsc::sync_channel(CHUNKS_AHEAD);
        let (empties, reusable) = mpsc::sync_channel(2 * CHUNKS_AHEAD);
        let consumed = Arc::new(AtomicU64::new(0));
        let counted = Box::new(Counted { bytes, count: consumed.clone() });
        std::thread::Builder::new()
            .name("input".into())
            .spawn(move || {
                let last = unwrap(counted).and_then(|text| send_chunks(text, &sender, &reusable));
                _ = sender.send(Message::Last(last.unwrap_or_else(ReadEvent::Failure)));
            })
            .map_err(|error| io::Error::new(error.kind(), format!("no thread to read it on: {error}")))?;
        Ok(Self { messages, empties, consumed })
    }
}

impl ChunkSource for ReaderThread {
    fn more(&mut self, text: &mut Vec<u8>) -> ReadEvent {
        match self.messages.recv_timeout(SILENCE) {
            Ok(Message::Chunk { buffer, filled }) => {
                text.extend_from_slice(&buffer[..filled]);
                _ = self.empties.try_send(buffer);
                ReadEvent::Bytes
            }
            Ok(Message::Last(event)) => event,
            Err(RecvTimeoutError::Timeout) => ReadEvent::Silence,
            Err(RecvTimeoutError::Disconnected) => {
                ReadEvent::Failure(Cause::Unreadable("the reader panicked".into()))
            }
        }
    }

    fn consumed(&self) -> u64 {
        self.consumed.load(Ordering::Relaxed)
    }
}

/// Sends `text` in chunks until the text ends or the receiver is dropped.
fn send_chunks(
    mut text: Unwrapped,
    sender: &SyncSender<Message>,
    reusable: &Receiver<Vec<u8>>,
) -> Result<ReadEvent, Cause> {
    loop {
        let mut buffer = reusable.try_recv().unwrap_or_else(|_| vec![0; CHUNK]);
        let filled = text.read(&mut buffer).map_err(|error| text.cause_of(error))?;
        if filled == 0 || sender.send(Message::Chunk { buffer, filled }).is_err() {
            return Ok(ReadEvent::End { warning: text.warning() });
        }
    }
}

/// A reader that counts the bytes read. It also retries reads that a signal interrupts, so that the decoders
/// do not have to.
struct Counted {
    bytes: Bytes,
    count: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = loop {
            match self.bytes.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                read => break read?,
            }
        };
        self.count.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}
