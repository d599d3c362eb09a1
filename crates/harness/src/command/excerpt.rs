//! Extracts the first and last lines of a program's standard error, as text that is safe to print.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

/// The maximum number of bytes to keep from the start of the file, and also from its end.
const END_BYTES: u64 = 2000;
const END_LINES: usize = 10;
/// A line of more than this many bytes is shortened by removing its middle.
const LONGEST_LINE: usize = 300;

/// The marker that replaces the omitted lines.
const GAP: &str = "  …";

pub fn of(file: &File) -> io::Result<Vec<String>> {
    let length = file.metadata()?.len();
    let is_whole = length <= 2 * END_BYTES;
    let mut first = lines(file, 0, if is_whole { length } else { END_BYTES })?;
    if is_whole && first.len() <= 2 * END_LINES {
        return Ok(first);
    }
    let mut last = if is_whole { first.clone() } else { lines(file, length - END_BYTES, END_BYTES)? };
    // Keep at most `END_LINES` lines of `last`. Skip its first line unless that is the only one, because the
    // read may have begun in mid-line.
    let skipped = last.len().saturating_sub(END_LINES).max(usize::from(last.len() > 1));
    first.truncate(END_LINES);
    first.push(GAP.into());
    first.extend(last.drain(skipped..));
    Ok(first)
}

/// Returns the non-blank lines among the `length` bytes at `offset`, with long lines shortened and control
/// characters replaced by spaces.
fn lines(mut file: &File, offset: u64, length: u64) -> io::Result<Vec<String>> {
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = Vec::new();
    file.take(length).read_to_end(&mut bytes)?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(char::is_control, " ");
    let shortened = |line: &[u8]| match line.len() {
        ..=LONGEST_LINE => text(line),
        length => format!("{}…{}", text(&line[..LONGEST_LINE / 2]), text(&line[length - LONGEST_LINE / 2..])),
    };
    let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    Ok(lines.filter(|line| !line.is_empty()).map(shortened).collect())
}
