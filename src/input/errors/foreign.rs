//! Recognises archive formats that gridrush cannot read, so that the error message can suggest a command to
//! unpack them.

#[derive(Debug, PartialEq, Eq)]
pub struct Foreign {
    pub name: &'static str,
    /// The command that writes such a file's contents to standard output.
    pub unpacker: &'static str,
    /// The offset and the value of the magic bytes that identify the format.
    magic: (usize, &'static [u8]),
}

const FORMATS: [Foreign; 7] = [
    Foreign { name: "xz", unpacker: "xz -dc", magic: (0, b"\xfd7zXZ\0") },
    // A bzip2 file starts with letters that could also start a dataset's title line, so match the magic bytes
    // of its first block instead.
    Foreign { name: "bzip2", unpacker: "bzip2 -dc", magic: (4, b"1AY&SY") },
    Foreign { name: "zip", unpacker: "unzip -p", magic: (0, b"PK\x03\x04") },
    Foreign { name: "tar", unpacker: "tar -xOf", magic: (257, b"ustar\0") },
    Foreign { name: "tar", unpacker: "tar -xOf", magic: (257, b"ustar  \0") },
    Foreign { name: "7z", unpacker: "7z e -so", magic: (0, b"7z\xbc\xaf\x27\x1c") },
    Foreign { name: "lz4", unpacker: "lz4 -dc", magic: (0, b"\x04\x22\x4d\x18") },
];

impl Foreign {
    /// Returns the unsupported archive format, if any, of a file that starts with `head`.
    pub fn of(head: &[u8]) -> Option<&'static Self> {
        FORMATS
            .iter()
            .find(|Self { magic: (at, magic), .. }| head.get(*at..).is_some_and(|it| it.starts_with(magic)))
    }
}
