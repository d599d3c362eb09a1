//! Brings the bytes of whatever is not mapped: plain files, pipes, archives and UTF-16.
//!
//! Pipes and archives without [frames](super::frames) get a thread of their own, so that unpacking runs beside solving, and so that a
//! silent pipe can be told from a busy one.

use std::fs::File;
use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use super::fault::Cause;

pub type Bytes = Box<dyn Read + Send>;

const CHUNK: usize = 256 << 10;
const CHUNKS_AHEAD: usize = 8;

/// After this much silence, a pipe's writer is taken to be waiting for answers.
const SILENCE: Duration = Duration::from_millis(50);

/// How a file's text is wrapped, known by its first four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapping {
    Gzip,
    Zstd,
    Utf16,
}

impl Wrapping {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Some(Self::Utf16),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Utf16 => "UTF-16",
        }
    }

    pub fn unwrap<'a>(self, bytes: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
        let bytes = BufReader::with_capacity(CHUNK, bytes);
        Ok(match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(bytes)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(bytes)?),
            Self::Utf16 => Box::new(
                encoding_rs_io::DecodeReaderBytesBuilder::new().build_with_buffer(bytes, vec![0; CHUNK])?,
            ),
        })
    }
}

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
    pub fn start(bytes: Bytes, mut archive: Option<Wrapping>) -> io::Result<Self> {
        let (filled, chunks) = mpsc::sync_channel(CHUNKS_AHEAD);
        let (empties, reusable) = mpsc::sync_channel(2 * CHUNKS_AHEAD);
        let consumed = Arc::new(AtomicU64::new(0));
        let counted = Box::new(Counted { bytes, count: consumed.clone() });
        std::thread::Builder::new()
            .name("input".into())
            .spawn(move || {
                if let Err(error) = read_chunks(counted, &mut archive, &filled, &reusable) {
                    let _ = filled.send(Err(
                        match archive.map(Wrapping::name).filter(|_| error.raw_os_error().is_none()) {
                            Some(format) if error.kind() == ErrorKind::UnexpectedEof => {
                                Cause::ArchiveCutOff(format)
                            }
                            Some(format) => Cause::ArchiveDamaged { format, detail: error.to_string() },
                            None => Cause::Unreadable(error.to_string()),
                        },
                    ));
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

fn read_chunks(
    mut bytes: Bytes,
    archive: &mut Option<Wrapping>,
    filled: &SyncSender<Chunk>,
    reusable: &Receiver<Vec<u8>>,
) -> io::Result<()> {
    bytes = match *archive {
        Some(archive) => archive.unwrap(bytes)?,
        None => unwrap_all(bytes, archive)?,
    };
    loop {
        let mut buffer = reusable.try_recv().unwrap_or_else(|_| vec![0; CHUNK]);
        let length = match bytes.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            read => read?,
        };
        if filled.send(Ok((buffer, length))).is_err() || length == 0 {
            return Ok(());
        }
    }
}

/// Takes off the wrappings that the bytes' beginning shows, and notes an `archive` among them.
fn unwrap_all(mut bytes: Bytes, archive: &mut Option<Wrapping>) -> io::Result<Bytes> {
    // Twice, since an archive may hold UTF-16.
    for _ in 0..2 {
        let mut head = Vec::new();
        bytes.by_ref().take(4).read_to_end(&mut head)?;
        let wrapping = Wrapping::of(&head);
        // A terminal goes on after an end of file, so it must not be asked again.
        bytes = if head.len() < 4 {
            Box::new(Cursor::new(head))
        } else {
            Box::new(Cursor::new(head).chain(bytes))
        };
        let Some(wrapping) = wrapping else { break };
        *archive = archive.or(Some(wrapping).filter(|&wrapping| wrapping != Wrapping::Utf16));
        bytes = wrapping.unwrap(bytes)?;
    }
    Ok(bytes)
}

struct Counted {
    bytes: Bytes,
    count: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        self.count.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}
