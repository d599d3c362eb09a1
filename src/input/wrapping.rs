//! Takes compression and UTF-16 off a stream of bytes.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use flate2::bufread::GzDecoder;
use zstd::stream::raw::{DParameter, Decoder, Operation};

use super::fault::Cause;
use crate::memory_limit;

pub type Bytes = Box<dyn Read + Send>;

const BUFFER: usize = 256 << 10;

/// Under any budget, a window may be as large as `zstd -19` makes it.
const USUAL_WINDOW: usize = 8 << 20;
/// Without a stated budget, it may be as large as `zstd` itself takes without a flag.
const DEFAULT_WINDOW: usize = 128 << 20;
const LARGEST_WINDOW_LOG: u32 = if usize::BITS == 32 { 30 } else { 31 };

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

    /// A zstd window must fit the `memory` budget.
    pub fn unwrap<'a>(
        self,
        bytes: impl Read + Send + 'a,
        memory: Option<usize>,
    ) -> io::Result<Box<dyn Read + Send + 'a>> {
        let bytes = BufReader::with_capacity(BUFFER, bytes);
        Ok(match self {
            Self::Gzip | Self::Zstd => {
                Box::new(Members { state: Some(State::Between(bytes)), zstd: None, memory })
            }
            Self::Utf16 => Box::new(
                encoding_rs_io::DecodeReaderBytesBuilder::new().build_with_buffer(bytes, vec![0; BUFFER])?,
            ),
        })
    }
}

/// Takes off the wrappings that the bytes' beginning shows, and notes an `archive` among them.
pub fn unwrap_all(
    mut bytes: Bytes,
    archive: &mut Option<Wrapping>,
    memory: Option<usize>,
) -> io::Result<Bytes> {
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
        bytes = wrapping.unwrap(bytes, memory)?;
    }
    Ok(bytes)
}

/// What an error means that came of reading a file, which may be an `archive`.
pub fn cause_of(error: io::Error, archive: Option<Wrapping>) -> Cause {
    error.downcast().unwrap_or_else(|error| {
        match archive.map(Wrapping::name).filter(|_| error.raw_os_error().is_none()) {
            Some(format) if error.kind() == ErrorKind::UnexpectedEof => Cause::ArchiveCutOff(format),
            Some(format) => Cause::ArchiveDamaged { format, detail: error.to_string() },
            None => Cause::Unreadable(error.to_string()),
        }
    })
}

/// The text of gzip members and zstd frames that follow each other, in any mix. Zeros and white space may stand between
/// them and after the last, as tapes, disk images and editors leave them.
struct Members<R> {
    /// This is `None` only after an error.
    state: Option<State<R>>,
    /// The decoder of all zstd frames, and the largest window that it takes.
    zstd: Option<(Decoder<'static>, usize)>,
    memory: Option<usize>,
}

enum State<R> {
    Between(R),
    Gzip(Box<GzDecoder<R>>),
    Zstd(R),
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        loop {
            let (state, length) = match self.state.take().ok_or(ErrorKind::InvalidData)? {
                State::Between(mut bytes) => match first_byte(&mut bytes)? {
                    None => {
                        self.state = Some(State::Between(bytes));
                        return Ok(0);
                    }
                    Some(0x1f) => (State::Gzip(Box::new(GzDecoder::new(bytes))), 0),
                    Some(0x28 | 0x50..=0x5f) => (State::Zstd(bytes), 0),
                    Some(_) => return Err(io::Error::other("other bytes follow its end")),
                },
                State::Gzip(mut member) => match member.read(text)? {
                    0 => (State::Between(member.into_inner()), 0),
                    length => (State::Gzip(member), length),
                },
                State::Zstd(bytes) => self.read_zstd(bytes, text)?,
            };
            self.state = Some(state);
            if length > 0 {
                return Ok(length);
            }
        }
    }
}

impl<R: BufRead> Members<R> {
    fn read_zstd(&mut self, mut bytes: R, text: &mut [u8]) -> io::Result<(State<R>, usize)> {
        let (decoder, window) = match &mut self.zstd {
            Some(made) => made,
            none => none.insert(zstd_decoder(self.memory)?),
        };
        // What the decoder holds comes first, since a pipe may have nothing more for a long time.
        let mut status = decoder.run_on_buffers(&[], text)?;
        if status.bytes_written == 0 && status.remaining > 0 {
            let packed = Some(bytes.fill_buf()?)
                .filter(|packed| !packed.is_empty())
                .ok_or(ErrorKind::UnexpectedEof)?;
            status = decoder.run_on_buffers(packed, text).map_err(|error| {
                match error.to_string().contains("too much memory") {
                    true => io::Error::other(Cause::WindowTooLarge { mebibytes: *window >> 20 }),
                    false => error,
                }
            })?;
            bytes.consume(status.bytes_read);
        }
        Ok((
            if status.remaining == 0 { State::Between(bytes) } else { State::Zstd(bytes) },
            status.bytes_written,
        ))
    }
}

fn zstd_decoder(memory: Option<usize>) -> io::Result<(Decoder<'static>, usize)> {
    let window =
        memory.unwrap_or_else(|| memory_limit::default_budget().max(DEFAULT_WINDOW)).max(USUAL_WINDOW);
    let mut decoder = Decoder::new()?;
    decoder.set_parameter(DParameter::WindowLogMax(window.ilog2().min(LARGEST_WINDOW_LOG)))?;
    Ok((decoder, window))
}

/// Passes zeros and white space, and looks at the byte after them.
fn first_byte(bytes: &mut impl BufRead) -> io::Result<Option<u8>> {
    loop {
        let buffered = bytes.fill_buf()?;
        let filler = buffered.iter().take_while(|&&byte| byte == 0 || byte.is_ascii_whitespace()).count();
        let first = buffered.get(filler).copied();
        bytes.consume(filler);
        if first.is_some() || filler == 0 {
            return Ok(first);
        }
    }
}
