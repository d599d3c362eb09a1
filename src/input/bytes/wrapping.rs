//! Detects a dataset's "wrapping", an encoding that must be removed before parsing: gzip, zstd or UTF-16.

use std::io::{self, Read};

pub type Bytes = Box<dyn Read + Send>;

/// The compression or text encoding of a file, as detected from its first four bytes.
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
}

/// Returns true for NUL and whitespace, which are ignored between the members of a compressed file and after
/// the last member. Tapes, disk images and editors add such bytes.
pub fn is_filler(byte: u8) -> bool {
    byte == 0 || byte.is_ascii_whitespace()
}

/// Returns true if zstd rejected a frame because the frame needs a dictionary. This checks the message,
/// because zstd's errors cannot be told apart in any other way.
pub fn needs_dictionary(error: &io::Error) -> bool {
    error.to_string().contains("Dictionary mismatch")
}
