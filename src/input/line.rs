//! Splits text into lines, and parses the two kinds of line that contain numbers. A header gives a case's
//! numbers of rows and columns, and a count line promises that at least that many cases follow.
//!
//! A line ends at LF, CRLF or CR. Padding (spaces and the other bytes in `PADDING`) at either end of a line
//! is ignored. A row of a board never parses as a header, so a worker can find the next case from any offset.

use std::hint::select_unpredictable;

use memchr::{memchr2, memrchr2};

/// The byte sequences that are ignored at either end of a line: space, tab, a no-break space in UTF-8 and in
/// Latin-1, a byte-order mark, and the Ctrl-Z that ends a DOS file. The last two can appear in the middle of
/// a file that was concatenated with `cat`.
const PADDING: [&[u8]; 6] = [b" ", b"\t", b"\xC2\xA0", b"\xA0", b"\xEF\xBB\xBF", b"\x1A"];

/// The separators that are allowed between the two numbers of a header, in addition to padding.
const SEPARATORS: [&[u8]; 5] = [b",", b";", b"x", b"X", "×".as_bytes()];

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The line without its padding.
    pub content: &'a [u8],
    /// The offset of `content` in the text.
    pub start: usize,
    /// The offset of the next line.
    pub next: usize,
}

impl<'a> Line<'a> {
    /// Returns the part of a line that runs from offset `at` to the end of that line.
    pub fn at(text: &'a [u8], at: usize) -> Self {
        let start = skip_padding(text, at);
        let end = memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |length| start + length);
        let mut content = &text[start..end];
        while let Some(shorter) = PADDING.iter().find_map(|padding| content.strip_suffix(*padding)) {
            content = shorter;
        }
        Self { content, start, next: after_line_end(text, end).unwrap_or(end) }
    }

    /// Parses the line as a count of cases. Returns `None` for two or more digits that start with `0`,
    /// because they may be a row of a maze, where `0` is the start.
    pub fn count(&self) -> Option<u64> {
        let (count, end) = number(self.content, 0)?;
        (end == self.content.len() && (end == 1 || self.content[0] != b'0')).then_some(count)
    }

    /// Returns true if the line is a Markdown code fence.
    pub fn is_fence(&self) -> bool {
        self.content.starts_with(b"```") || self.content.starts_with(b"~~~")
    }

    /// Returns the numbers on the line (at most 16), if the line consists of three or more numbers.
    pub fn many_numbers(&self) -> Option<Vec<u64>> {
        const MOST: usize = 16;
        let mut numbers = Vec::new();
        let mut at = 0;
        while at < self.content.len() && numbers.len() < MOST {
            let (value, end) = number(self.content, at)?;
            numbers.push(value);
            at = skip_separator(self.content, end);
        }
        (numbers.len() >= 3).then_some(numbers)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub rows: u64,
    pub cols: u64,
    /// The offset of the line after the header.
    pub body: usize,
}

impl Header {
    /// Parses the text from offset `at` to the end of the line as a header.
    #[inline(always)]
    pub fn at(text: &[u8], at: usize) -> Option<Self> {
        Self::short_at(text, at).or_else(|| Self::of_any_spelling_at(text, at))
    }

    /// A fast path that parses only the most common form of header: two numbers of one or two digits,
    /// separated by one space and followed by LF. Tiny cases have such headers. The code avoids branching on
    /// the number of digits, because that branch would be mispredicted for half of these headers.
    #[inline(always)]
    pub fn short_at(text: &[u8], at: usize) -> Option<Self> {
        let line: &[u8; 6] = text.get(at..)?.first_chunk()?;
        let (rows, rows_end) = short_number(line, 0);
        let (cols, cols_end) = short_number(line, rows_end + 1);
        let is_header = (rows.max(cols) < 100) & (line[rows_end] == b' ') & (line[cols_end] == b'\n');
        is_header.then_some(Self { rows, cols, body: at + cols_end + 1 })
    }

    fn of_any_spelling_at(text: &[u8], at: usize) -> Option<Self> {
        let (rows, rows_end) = number(text, at).or_else(|| number(text, skip_padding(text, at)))?;
        let (cols, end) = match text.get(rows_end..rows_end + 2)? {
            [b' ', b'0'..=b'9'] => number(text, rows_end + 1)?,
            _ => number(text, skip_separator(text, rows_end))?,
        };
        let body = after_line_end(text, end).or_else(|| after_line_end(text, skip_padding(text, end)))?;
        Some(Self { rows, cols, body })
    }

    /// Returns true for the header `0 0`, which some online judges use to mark the end of a file.
    #[inline]
    pub fn is_terminator(&self) -> bool {
        self.rows == 0 && self.cols == 0
    }

    /// Returns `(rows, cols)` if the board has at least one cell and at most `max_cells` cells.
    #[inline]
    pub fn size_within(&self, max_cells: usize) -> Option<(usize, usize)> {
        let cells = self.rows.checked_mul(self.cols)?;
        (1..=max_cells as u64).contains(&cells).then_some((self.rows as usize, self.cols as usize))
    }
}

/// Returns true if the line that starts at `at` is the header of a case, so that the text may be split there.
///
/// The terminator `0 0` does not count. It ends the input only if it follows a case, so it must not be
/// separated from the text before it.
#[inline]
pub fn starts_case(text: &[u8], at: usize) -> bool {
    Header::at(text, at).is_some_and(|header| !header.is_terminator())
}

/// Returns the offset of the first header line, other than `0 0`, that starts in `from..to`.
pub fn next_header(text: &[u8], from: usize, to: usize) -> Option<usize> {
    let mut at = from;
    while at < to {
        if is_line_start(text, at) && starts_case(text, at) {
            return Some(at);
        }
        at += memchr2(b'\n', b'\r', &text[at..to])? + 1;
    }
    None
}

/// Returns the offset of the last header line, other than `0 0`, that ends at or after `from`. An
/// unterminated last line is ignored, because more text could show that it is not a header.
pub fn last_header(text: &[u8], from: usize) -> Option<usize> {
    let mut end = from + memrchr2(b'\n', b'\r', &text[from..])?;
    loop {
        let start = line_start(text, end);
        if starts_case(text, start) {
            return Some(start);
        }
        end = start.checked_sub(1).filter(|&end| end >= from)?;
    }
}

/// Returns the offset of the start of the line that contains offset `at`.
pub fn line_start(text: &[u8], at: usize) -> usize {
    memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1)
}

#[inline]
pub fn is_line_start(text: &[u8], at: usize) -> bool {
    at == 0 || matches!(text[at - 1], b'\n' | b'\r')
}

/// If there is a line ending at offset `at`, returns the offset after it. The end of the text counts as a
/// line ending.
#[inline]
pub fn after_line_end(text: &[u8], at: usize) -> Option<usize> {
    match text.get(at..)? {
        [b'\n', ..] => Some(at + 1),
        [b'\r', b'\n', ..] => Some(at + 2),
        [b'\r', ..] => Some(at + 1),
        [] => Some(at),
        _ => None,
    }
}

/// Parses the decimal number at offset `at`, saturating on overflow. Returns the number and the offset after
/// it.
#[inline]
fn number(text: &[u8], at: usize) -> Option<(u64, usize)> {
    let mut value = 0u64;
    let mut end = at;
    while let Some(digit @ b'0'..=b'9') = text.get(end) {
        value = value.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
        end += 1;
    }
    (end > at).then_some((value, end))
}

/// Parses a number of one or two digits at offset `at`. Returns the number and the offset after it. If there
/// is no digit at `at`, the returned number is at least 100.
#[inline(always)]
fn short_number(line: &[u8], at: usize) -> (u64, usize) {
    let digit = |byte: u8| u64::from(byte.wrapping_sub(b'0'));
    let first = select_unpredictable(digit(line[at]) < 10, digit(line[at]), 100);
    let second = digit(line[at + 1]);
    (select_unpredictable(second < 10, 10 * first + second, first), at + 1 + usize::from(second < 10))
}

fn skip_padding(text: &[u8], mut at: usize) -> usize {
    while let Some(padding) = PADDING.iter().find(|padding| text[at..].starts_with(padding)) {
        at += padding.len();
    }
    at
}

fn skip_separator(text: &[u8], at: usize) -> usize {
    let at = skip_padding(text, at);
    let separator = SEPARATORS.iter().find(|separator| text[at..].starts_with(separator));
    skip_padding(text, at + separator.map_or(0, |separator| separator.len()))
}
