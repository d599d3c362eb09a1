//! The wrappings that a dataset may come in: compression and UTF-16.

use std::io::{self, Read};

pub type Bytes = Box<dyn Read + Send>;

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
}

/// Whether a byte may stand between an archive's members and after the last. Tapes, disk images and editors leave these.
pub fn is_filler(byte: u8) -> bool {
    byte == 0 || byte.is_ascii_whitespace()
}

/// Whether zstd has refused a frame because it names a dictionary. Its errors differ only in their words.
pub fn needs_dictionary(error: &io::Error) -> bool {
    error.to_string().contains("Dictionary mismatch")
}
