//! Decompresses a gzip or zstd stream sequentially, on one thread.

use std::io::{self, BufRead, ErrorKind, Read};

use flate2::bufread::GzDecoder;
use zstd::stream::raw::{DParameter, Decoder, Operation};

use super::history::History;
use super::seek_table::FrameMeter;
use super::wrapping::{is_filler, needs_dictionary};
use crate::input::errors::Cause;
use crate::memory_limit;

/// The memory budget limits the size of a zstd window (the decoder's history buffer), but never to less than
/// this. It is the size that `zstd -19` uses.
const USUAL_WINDOW: usize = 8 << 20;
/// If the user sets no memory budget, the limit on a zstd window is this size or the default budget,
/// whichever is larger. This size is the limit of the `zstd` tool when run without flags.
const DEFAULT_WINDOW: usize = 128 << 20;
const LARGEST_WINDOW_LOG: u32 = if usize::BITS == 32 { 30 } else { 31 };

/// A reader that decompresses a sequence of gzip members and zstd frames. The two formats may be mixed, and
/// may have [filler](is_filler) bytes between them.
pub struct Members<R> {
    /// This is `None` only after an error.
    state: Option<ArchiveState<R>>,
    /// The decoder for all zstd frames. It is created when the first zstd frame is reached.
    zstd: Option<ZstdDecoder>,
    history: History,
    memory: Option<usize>,
}

enum ArchiveState<R> {
    Between(R),
    Gzip { member: Box<GzDecoder<R>>, has_text: bool },
    Zstd(R, FrameMeter),
}

impl<R: BufRead> Members<R> {
    /// Creates a reader that decompresses `bytes`. `memory` is the budget in bytes that limits the size of a
    /// zstd window.
    pub fn new(bytes: R, history: History, memory: Option<usize>) -> Self {
        Self { state: Some(ArchiveState::Between(bytes)), zstd: None, history, memory }
    }

    /// Decompresses part of a gzip member into `text`. Returns the next state and the number of bytes
    /// written.
    fn read_gzip(
        &self,
        mut member: Box<GzDecoder<R>>,
        has_text: bool,
        text: &mut [u8],
    ) -> io::Result<(ArchiveState<R>, usize)> {
        let length = member.read(text)?;
        if length > 0 {
            return Ok((ArchiveState::Gzip { member, has_text: true }, length));
        }
        if member
            .header()
            .and_then(|header| header.extra())
            .is_some_and(|extra| extra.starts_with(b"BC\x02\0"))
        {
            self.history.bgzf_end.add_block(has_text);
        }
        Ok((ArchiveState::Between(member.into_inner()), 0))
    }

    /// Decompresses part of a zstd frame into `text`. Returns the next state and the number of bytes written.
    fn read_zstd(
        &mut self,
        mut bytes: R,
        mut meter: FrameMeter,
        text: &mut [u8],
    ) -> io::Result<(ArchiveState<R>, usize)> {
        let zstd = match &mut self.zstd {
            Some(made) => made,
            none => none.insert(ZstdDecoder::new(self.memory)?),
        };
        // Drain the decoder's buffered output before reading more input, because reading a pipe may block for
        // a long time.
        let mut status = zstd.decoder.run_on_buffers(&[], text)?;
        if status.bytes_written == 0 && status.remaining > 0 {
            let packed = Some(bytes.fill_buf()?)
                .filter(|packed| !packed.is_empty())
                .ok_or(ErrorKind::UnexpectedEof)?;
            status = zstd.decoder.run_on_buffers(packed, text).map_err(|error| zstd.explain(error))?;
            meter.add_packed(&packed[..status.bytes_read]);
            bytes.consume(status.bytes_read);
        }
        meter.add_text(&text[..status.bytes_written]);
        if status.remaining > 0 {
            return Ok((ArchiveState::Zstd(bytes, meter), status.bytes_written));
        }
        self.history.add_frame(meter.finish());
        Ok((ArchiveState::Between(bytes), status.bytes_written))
    }
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        loop {
            let (state, length) = match self.state.take().ok_or(ErrorKind::InvalidData)? {
                ArchiveState::Between(mut bytes) => match first_byte(&mut bytes)? {
                    None => {
                        self.state = Some(ArchiveState::Between(bytes));
                        return Ok(0);
                    }
                    Some(0x1f) => {
                        (ArchiveState::Gzip { member: Box::new(GzDecoder::new(bytes)), has_text: false }, 0)
                    }
                    Some(0x28) => (ArchiveState::Zstd(bytes, FrameMeter::default()), 0),
                    Some(0x50..=0x5f) => {
                        self.history.read_skippable(&mut bytes)?;
                        (ArchiveState::Between(bytes), 0)
                    }
                    Some(_) => return Err(io::Error::other("other bytes follow its end")),
                },
                ArchiveState::Gzip { member, has_text } => self.read_gzip(member, has_text, text)?,
                ArchiveState::Zstd(bytes, meter) => self.read_zstd(bytes, meter, text)?,
            };
            self.state = Some(state);
            if length > 0 {
                return Ok(length);
            }
        }
    }
}

struct ZstdDecoder {
    decoder: Decoder<'static>,
    largest_window: usize,
}

impl ZstdDecoder {
    fn new(memory: Option<usize>) -> io::Result<Self> {
        let largest_window =
            memory.unwrap_or_else(|| memory_limit::default_budget().max(DEFAULT_WINDOW)).max(USUAL_WINDOW);
        let mut decoder = Decoder::new()?;
        decoder.set_parameter(DParameter::WindowLogMax(largest_window.ilog2().min(LARGEST_WINDOW_LOG)))?;
        Ok(Self { decoder, largest_window })
    }

    /// Converts the zstd errors that do not mean corruption (a missing dictionary, or too large a window)
    /// into a [`Cause`]. Returns other errors unchanged.
    fn explain(&self, error: io::Error) -> io::Error {
        if needs_dictionary(&error) {
            io::Error::other(Cause::NeedsDictionary)
        } else if error.to_string().contains("too much memory") {
            io::Error::other(Cause::WindowTooLarge { mebibytes: self.largest_window >> 20 })
        } else {
            error
        }
    }
}

/// Skips any filler bytes, and returns the next byte without consuming it.
fn first_byte(bytes: &mut impl BufRead) -> io::Result<Option<u8>> {
    loop {
        let buffered = bytes.fill_buf()?;
        let filler = buffered.iter().take_while(|&&byte| is_filler(byte)).count();
        let first = buffered.get(filler).copied();
        bytes.consume(filler);
        if first.is_some() || filler == 0 {
            return Ok(first);
        }
    }
}
