//! Decompresses a stream of bytes and converts it from UTF-16, where either is needed.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};

use super::history::{BgzfEnd, History};
use super::members::Members;
use super::wrapping::{Bytes, Wrapping};
use crate::input::errors::Cause;

const BUFFER: usize = 256 << 10;

/// A reader that yields a stream's plain text, after decompression and conversion from UTF-16.
pub struct Unwrapped {
    text: Bytes,
    /// The outermost compression, if there is any.
    archive: Option<Wrapping>,
    bgzf_end: BgzfEnd,
    pub is_utf16: bool,
}

impl Unwrapped {
    /// Detects compression and UTF-16 from the first bytes of the stream, and sets up the decoders. `memory`
    /// is the budget in bytes that limits the size of a zstd window.
    pub fn open(bytes: Bytes, memory: Option<usize>) -> Result<Self, Cause> {
        let mut stream = Self { text: bytes, archive: None, bgzf_end: BgzfEnd::default(), is_utf16: false };
        // Detect the encoding twice, because a compressed file may contain UTF-16.
        for _ in 0..2 {
            let mut head = Vec::new();
            stream.by_ref().take(4).read_to_end(&mut head).map_err(|error| stream.cause_of(error))?;
            let wrapping = Wrapping::of(&head);
            // Fewer than four bytes means that the stream has ended. Do not read it again, because a terminal
            // would wait for more input after an end-of-file.
            let bytes: Bytes = match head.len() {
                4 => Box::new(Cursor::new(head).chain(stream.text)),
                _ => Box::new(Cursor::new(head)),
            };
            stream.text = match wrapping {
                None => return Ok(Self { text: bytes, ..stream }),
                Some(Wrapping::Utf16) => {
                    stream.is_utf16 = true;
                    from_utf16(bytes)?
                }
                Some(archive) => {
                    stream.archive.get_or_insert(archive);
                    let history = History::with_bgzf_end(stream.bgzf_end.clone());
                    Box::new(Members::new(BufReader::with_capacity(BUFFER, bytes), history, memory))
                }
            };
        }
        Ok(stream)
    }

    /// Creates a reader for `bytes`, the remainder of a partly read compressed file. `archive` is the file's
    /// format, and `history` describes the frames that were already read.
    pub fn rest_of(archive: Wrapping, bytes: Bytes, history: History, memory: Option<usize>) -> Self {
        let bgzf_end = history.bgzf_end.clone();
        let members = Members::new(BufReader::with_capacity(BUFFER, bytes), history, memory);
        Self { text: Box::new(members), archive: Some(archive), bgzf_end, is_utf16: false }
    }

    /// Converts an error from [`Read::read`] into the `Cause` to report.
    pub fn cause_of(&self, error: io::Error) -> Cause {
        error.downcast().unwrap_or_else(|error| {
            match self.archive.map(Wrapping::name).filter(|_| error.raw_os_error().is_none()) {
                Some(format) if error.kind() == ErrorKind::UnexpectedEof => Cause::ArchiveCutOff(format),
                Some(format) => Cause::ArchiveDamaged { format, detail: error.to_string() },
                None => Cause::Unreadable(error.to_string()),
            }
        })
    }

    pub fn is_archive(&self) -> bool {
        self.archive.is_some()
    }

    /// Returns a warning if the text may be incomplete. Call this after reading to the end.
    pub fn warning(&self) -> Option<&'static str> {
        self.bgzf_end.warning()
    }
}

impl Read for Unwrapped {
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        self.text.read(text)
    }
}

fn from_utf16(bytes: Bytes) -> Result<Bytes, Cause> {
    let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new().build_with_buffer(bytes, vec![0; BUFFER]);
    Ok(Box::new(decoder.map_err(|error| Cause::Unreadable(error.to_string()))?))
}
