//! Lines, and the two kinds that hold numbers: headers and counts.
//!
//! A line ends at LF, CRLF or CR. Padding at either end does not count. No row can be read as a header,
//! so any worker can find the next case from any offset.

use std::hint::select_unpredictable;

use memchr::{memchr2, memrchr2};

/// Space, tab, a no-break space in UTF-8 and in Latin-1, a byte-order mark and the Ctrl-Z that ends a DOS file. `cat`
/// leaves the last two anywhere.
const PADDING: [&[u8]; 6] = [b" ", b"\t", b"\xC2\xA0", b"\xA0", b"\xEF\xBB\xBF", b"\x1A"];

/// What may stand between a header's two sizes, besides padding.
const SEPARATORS: [&[u8]; 5] = [b",", b";", b"x", b"X", "×".as_bytes()];

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The line without its padding.
    pub content: &'a [u8],
    /// Where `content` starts.
    pub start: usize,
    /// Where the next line starts.
    pub next: usize,
}

impl<'a> Line<'a> {
    /// The rest of the line from `at`.
    pub fn at(text: &'a [u8], at: usize) -> Self {
        let start = skip_padding(text, at);
        let end = memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |length| start + length);
        let mut content = &text[start..end];
        while let Some(shorter) = PADDING.iter().find_map(|padding| content.strip_suffix(*padding)) {
            content = shorter;
        }
        Self { content, start, next: after_line_end(text, end).unwrap_or(end) }
    }

    /// The number on a count line. A leading zero makes it a maze's row instead.
    pub fn count(&self) -> Option<u64> {
        let (count, end) = number(self.content, 0)?;
        (end == self.content.len() && (end == 1 || self.content[0] != b'0')).then_some(count)
    }

    /// Whether it opens or closes a block of code in Markdown.
    pub fn is_fence(&self) -> bool {
        self.content.starts_with(b"```") || self.content.starts_with(b"~~~")
    }

    /// Its numbers, if it holds three or more and nothing else.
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
    /// Where the next line starts.
    pub body: usize,
}

impl Header {
    /// The header that fills the rest of the line from `at`, if one does.
    #[inline(always)]
    pub fn at(text: &[u8], at: usize) -> Option<Self> {
        Self::short_at(text, at).or_else(|| Self::of_any_spelling_at(text, at))
    }

    /// The header at `at`, if it is two numbers of one or two digits, with one space and a line feed. Tiny cases have these, and a
    /// branch on the number of digits would be mispredicted for half of them.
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

    /// Whether it is the `0 0` with which some judges end a file.
    #[inline]
    pub fn is_terminator(&self) -> bool {
        self.rows == 0 && self.cols == 0
    }

    /// The rows and columns, if there are between one and `max_cells` cells.
    #[inline]
    pub fn size_within(&self, max_cells: usize) -> Option<(usize, usize)> {
        let cells = self.rows.checked_mul(self.cols)?;
        (1..=max_cells as u64).contains(&cells).then_some((self.rows as usize, self.cols as usize))
    }
}

/// Whether text may be cut at `at`, which is a line's start. A `0 0` stays with the text before it, which decides what
/// it means.
#[inline]
pub fn starts_case(text: &[u8], at: usize) -> bool {
    Header::at(text, at).is_some_and(|header| !header.is_terminator())
}

/// The first header line that starts in `from..to`.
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

/// The last header line that ends at or after `from`. A line that has not ended may yet turn out otherwise.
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

/// Where the line around `at` starts.
pub fn line_start(text: &[u8], at: usize) -> usize {
    memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1)
}

#[inline]
pub fn is_line_start(text: &[u8], at: usize) -> bool {
    at == 0 || matches!(text[at - 1], b'\n' | b'\r')
}

/// Where the next line starts, if a line or the text ends at `at`.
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

/// The number at `at`, saturated, and where it ends.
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

/// The number of one or two digits at `at`, and where it ends. It is at least 100 if there is no digit.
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
