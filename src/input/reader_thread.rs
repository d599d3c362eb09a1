//! Brings the bytes of whatever is not mapped: plain files, pipes, archives and UTF-16.
//!
//! Pipes and archives without [frames](super::frames) get a thread of their own, so that unpacking runs beside solving, and so that a
//! silent pipe can be told from a busy one.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use super::fault::Cause;
use super::wrapping::{self, Bytes, Wrapping};

const CHUNK: usize = 256 << 10;
const CHUNKS_AHEAD: usize = 8;

/// After this much silence, a pipe's writer is taken to be waiting for answers.
const SILENCE: Duration = Duration::from_millis(50);

pub enum ReadEvent {
    Bytes,
    Silence,
    End,
    Failure(Cause),
}

/// Where a stream's text comes from.
pub trait ChunkSource: Send {
    /// Appends to `text` whatever comes next.
    fn more(&mut self, text: &mut Vec<u8>) -> ReadEvent;

    /// How many bytes have been taken from the file, before any unpacking.
    fn consumed(&self) -> u64;
}

/// A plain file, read straight into the workers' buffers.
pub struct PlainFile {
    pub file: File,
    pub length: u64,
    pub consumed: u64,
}

impl ChunkSource for PlainFile {
    fn more(&mut self, text: &mut Vec<u8>) -> ReadEvent {
        text.reserve(CHUNK);
        match (&self.file).take(CHUNK as u64).read_to_end(text) {
            Ok(0) if self.consumed < self.length => ReadEvent::Failure(Cause::Truncated),
            Ok(0) => ReadEvent::End,
            Ok(length) => {
                self.consumed += length as u64;
                ReadEvent::Bytes
            }
            Err(error) => ReadEvent::Failure(Cause::Unreadable(error.to_string())),
        }
    }

    fn consumed(&self) -> u64 {
        self.consumed
    }
}

/// A buffer and how much of it is filled. Nothing filled marks the end.
type Chunk = Result<(Vec<u8>, usize), Cause>;

pub struct ReaderThread {
    chunks: Receiver<Chunk>,
    empties: SyncSender<Vec<u8>>,
    consumed: Arc<AtomicU64>,
}

impl ReaderThread {
    /// The thread ends with the input, or at its first read after this is dropped. The bytes are the rest of an
    /// `archive`, or else tell what they are.
    pub fn start(bytes: Bytes, mut archive: Option<Wrapping>, memory: Option<usize>) -> io::Result<Self> {
        let (filled, chunks) = mpsc::sync_channel(CHUNKS_AHEAD);
        let (empties, reusable) = mpsc::sync_channel(2 * CHUNKS_AHEAD);
        let consumed = Arc::new(AtomicU64::new(0));
        let counted = Box::new(Counted { bytes, count: consumed.clone() });
        std::thread::Builder::new()
            .name("input".into())
            .spawn(move || {
                let text = match archive {
                    Some(archive) => archive.unwrap(counted, memory),
                    None => wrapping::unwrap_all(counted, &mut archive, memory),
                };
                if let Err(error) = text.and_then(|text| read_chunks(text, &filled, &reusable)) {
                    let _ = filled.send(Err(wrapping::cause_of(error, archive)));
                }
            })
            .map_err(|error| io::Error::new(error.kind(), format!("no thread to read it on: {error}")))?;
        Ok(Self { chunks, empties, consumed })
    }
}

impl ChunkSource for ReaderThread {
    fn more(&mut self, text: &mut Vec<u8>) -> ReadEvent {
        match self.chunks.recv_timeout(SILENCE) {
            Ok(Ok((_, 0))) => ReadEvent::End,
            Ok(Ok((buffer, length))) => {
                text.extend_from_slice(&buffer[..length]);
                let _ = self.empties.try_send(buffer);
                ReadEvent::Bytes
            }
            Ok(Err(cause)) => ReadEvent::Failure(cause),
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

fn read_chunks(mut bytes: Bytes, filled: &SyncSender<Chunk>, reusable: &Receiver<Vec<u8>>) -> io::Result<()> {
    loop {
        let mut buffer = reusable.try_recv().unwrap_or_else(|_| vec![0; CHUNK]);
        let length = bytes.read(&mut buffer)?;
        if filled.send(Ok((buffer, length))).is_err() || length == 0 {
            return Ok(());
        }
    }
}

/// A stream without so many bytes at its start.
pub struct Skipping {
    pub chunks: Box<dyn ChunkSource>,
    pub left: u64,
}

impl ChunkSource for Skipping {
    fn more(&mut self, text: &mut Vec<u8>) -> ReadEvent {
        let before = text.len();
        let event = self.chunks.more(text);
        let skipped = self.left.min((text.len() - before) as u64);
        text.drain(before..before + skipped as usize);
        self.left -= skipped;
        event
    }

    fn consumed(&self) -> u64 {
        self.chunks.consumed()
    }
}

/// Counts the bytes, and reads again after a signal, so that no decoder has to.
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
